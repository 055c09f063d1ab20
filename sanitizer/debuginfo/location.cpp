#include "sanitizer/debuginfo/location.h"

#include "sanitizer/process/peek.h"

namespace mpisan {
namespace {

using Word = std::uint64_t;
using Operations = std::span<const Dwarf_Op>;

constexpr Offset word_size = sizeof(Address);
constexpr int max_operations = 1000;
// Stands for the address of a descriptor that the optimiser has taken apart.
constexpr Range scattered_object{-0x10000, -0x8000};

std::optional<Word> binary_result(unsigned atom, Word left, Word right) {
  const auto signed_left = static_cast<Offset>(left);
  const auto signed_right = static_cast<Offset>(right);
  // clang-format off
  switch (atom) {
    case DW_OP_plus: return left + right;
    case DW_OP_minus: return left - right;
    case DW_OP_mul: return left * right;
    case DW_OP_div: return signed_right > 0 ? std::optional<Word>(signed_left / signed_right) : std::nullopt;
    case DW_OP_and: return left & right;
    case DW_OP_or: return left | right;
    case DW_OP_xor: return left ^ right;
    case DW_OP_shl: return left << (right % 64);
    case DW_OP_shr: return left >> (right % 64);
    case DW_OP_shra: return signed_left >> (right % 64);
    case DW_OP_eq: return left == right;
    case DW_OP_ne: return left != right;
    case DW_OP_lt: return signed_left < signed_right;
    case DW_OP_le: return signed_left <= signed_right;
    case DW_OP_gt: return signed_left > signed_right;
    case DW_OP_ge: return signed_left >= signed_right;
    default: return std::nullopt;
  }
  // clang-format on
}

// DWARF's stack machine. Anything unknown, such as a register that calls overwrite, fails it.
class Machine {
 public:
  Machine(const Evaluator& context, const Expression& expression, const Location& object)
      : context_(context), attribute_(expression.attribute), object_(object) {}

  std::optional<Address> run(Operations operations) {
    std::size_t next = 0;
    for (int done = 0; next < operations.size() && !failed_; ++done) {
      const Dwarf_Op& operation = operations[next++];
      if (done == max_operations) return std::nullopt;
      if (operation.atom != DW_OP_skip && operation.atom != DW_OP_bra) {
        execute(operation);
      } else if (operation.atom == DW_OP_skip || pop() != 0) {
        constexpr Word jump_size = 3;
        const Word target =
            operation.offset + jump_size + static_cast<std::int16_t>(operation.number);
        for (next = 0; next < operations.size() && operations[next].offset < target;) ++next;
      }
    }
    const Word result = pop();
    return failed_ ? std::nullopt : std::optional<Address>(result);
  }

 private:
  Word pop() {
    failed_ = failed_ || size_ == 0;
    return size_ == 0 ? 0 : stack_[--size_];
  }

  void push(std::optional<Word> value, Word addend = 0) {
    failed_ = failed_ || !value || size_ == stack_.size();
    if (!failed_) stack_[size_++] = *value + addend;
  }

  std::optional<Word> register_value(Word number) const {
    return context_.activation ? context_.activation->register_value(number) : std::nullopt;
  }

  std::optional<Word> load(Address address, Offset size) const {
    if (scattered_object.contains(address) && size == word_size)
      return object_.word_at(address - scattered_object.begin, *context_.memory);
    return context_.memory->read(address, size);
  }

  std::optional<Word> indexed_address(const Dwarf_Op& operation) {
    Dwarf_Attribute entry;
    Dwarf_Addr address = 0;
    if (dwarf_getlocation_attr(&attribute_, &operation, &entry) != 0 ||
        dwarf_formaddr(&entry, &address) != 0)
      return std::nullopt;
    return address;
  }

  void execute(const Dwarf_Op& operation) {
    const unsigned atom = operation.atom;
    const Word operand = operation.number;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) return push(atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts) return push(operand);
    if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31) return push(register_value(atom - DW_OP_reg0));
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
      return push(register_value(atom - DW_OP_breg0), operand);
    // clang-format off
    switch (atom) {
      case DW_OP_addr: return push(operand, context_.bias);
      case DW_OP_addrx:
      case DW_OP_GNU_addr_index: return push(indexed_address(operation), context_.bias);
      case DW_OP_fbreg: return push(context_.frame_base, operand);
      case DW_OP_call_frame_cfa: return push(context_.activation ? context_.activation->cfa : std::nullopt);
      case DW_OP_push_object_address: return push(object_.address.value_or(scattered_object.begin));
      case DW_OP_deref: return push(load(static_cast<Address>(pop()), word_size));
      case DW_OP_deref_size: return push(load(static_cast<Address>(pop()), static_cast<Offset>(operand)));
      case DW_OP_plus_uconst: return push(pop(), operand);
      case DW_OP_neg: return push(-pop());
      case DW_OP_not: return push(~pop());
      case DW_OP_dup: return push(size_ >= 1 ? std::optional(stack_[size_ - 1]) : std::nullopt);
      case DW_OP_over: return push(size_ >= 2 ? std::optional(stack_[size_ - 2]) : std::nullopt);
      case DW_OP_drop: pop(); return;
      case DW_OP_stack_value: return;
      default: break;
    }
    // clang-format on
    const Word right = pop();
    const Word left = pop();
    if (atom != DW_OP_swap) return push(binary_result(atom, left, right));
    push(right);
    push(left);
  }

  const Evaluator& context_;
  Dwarf_Attribute attribute_;
  const Location& object_;
  std::array<Word, 16> stack_{};
  std::size_t size_ = 0;
  bool failed_ = false;
};

Location locate_piece(const Evaluator& context, const Expression& whole, Operations piece) {
  const Location no_object;
  const std::optional<Address> result = Machine(context, whole, no_object).run(piece);
  if (!result) return {};
  const unsigned last = piece.back().atom;
  const bool is_value = last == DW_OP_stack_value || (last >= DW_OP_reg0 && last <= DW_OP_reg31);
  return is_value ? Location{std::nullopt, {{0, *result}}} : Location{result};
}

}  // namespace

const MemoryReader::Chunk* MemoryReader::chunk_at(Address start) {
  auto entry = chunks_.find(start);
  if (entry == chunks_.end()) {
    if (chunks_.size() == max_chunks) return nullptr;
    entry = chunks_.emplace(start, Chunk{}).first;
    if (!peek_bytes(start, entry->second->data(), chunk_size)) entry->second.reset();
  }
  return entry->second ? &*entry->second : nullptr;
}

std::optional<Address> MemoryReader::read(Address address, Offset size) {
  constexpr Range plausible{4096, Address{1} << 57};
  if (!plausible.contains(address) || size < 1 || size > word_size) return std::nullopt;
  if (size == word_size && live_stack().contains(Range::sized(address, size)))
    return load_word(address);
  Word value = 0;
  for (Address byte = address + size; byte-- > address;) {  // Little-endian.
    const Chunk* chunk = chunk_at(byte - byte % chunk_size);
    if (chunk == nullptr) return std::nullopt;
    value = value << 8 | (*chunk)[byte % chunk_size];
  }
  return value;
}

Location Location::part_at(Offset offset) const {
  if (address) return {wrapping_sum(*address, offset)};
  Location part;
  for (const Word& word : words)
    if (word.offset >= offset) part.words.push_back({word.offset - offset, word.value});
  return part;
}

std::optional<Address> Location::word_at(Offset offset, MemoryReader& memory) const {
  if (address) return memory.read(wrapping_sum(*address, offset));
  for (const Word& word : words)
    if (word.offset == offset) return word.value;
  return std::nullopt;
}

Location Evaluator::locate(const Expression& expression) const {
  const Operations all = expression.operations;
  if (all.empty() || all.back().atom != DW_OP_piece) return locate_piece(*this, expression, all);
  Location whole;
  Offset offset = 0;
  for (std::size_t start = 0, end = 0; end < all.size(); ++end) {
    if (all[end].atom != DW_OP_piece) continue;
    const Location piece = locate_piece(*this, expression, all.subspan(start, end - start));
    if (const auto value = piece.word_at(0, *memory); value && all[end].number == word_size)
      whole.words.push_back({offset, *value});
    offset = wrapping_sum(offset, static_cast<Offset>(all[end].number));
    start = end + 1;
  }
  return whole;
}

std::optional<Offset> Evaluator::value_of(const Die& die, unsigned attribute,
                                          const Location& object) const {
  if (const std::optional<Offset> constant = die.constant(attribute)) return constant;
  if (const Expression expression = die.expression(attribute))
    return Machine(*this, expression, object).run(expression.operations);
  const Die variable = die.reference(attribute);
  if (!variable || activation == nullptr) return std::nullopt;
  Dwarf_Word size = 0;
  if (dwarf_aggregate_size(variable.type().raw(), &size) != 0 || size != word_size)
    return std::nullopt;
  const Address code = activation->frame.site.return_address - 1 - bias;
  return locate(variable.expression(DW_AT_location, code)).word_at(0, *memory);
}

}  // namespace mpisan
