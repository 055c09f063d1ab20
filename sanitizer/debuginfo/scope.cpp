#include "sanitizer/debuginfo/scope.h"

#include <map>
#include <utility>

#include "sanitizer/base/immortal.h"
#include "sanitizer/debuginfo/location.h"

namespace mpisan {
namespace {

// Keeps the first look-up in a large program short.
constexpr Offset max_searched_bytes = 4 << 20;

// Macros can give one function thousands of blocks, each with a call that would read them all.
constexpr std::size_t max_locals_with_bystanders = 256;

// GCC records its flags. Of other compilers the worst is assumed.
bool is_optimized_unit(const Die& unit) {
  const std::string_view producer = unit.text(DW_AT_producer);
  const std::size_t last_level = producer.rfind(" -O");
  if (last_level != producer.npos) return !producer.substr(last_level).starts_with(" -O0");
  return producer.find(" -g") == producer.npos;
}

class LocalCollector {
 public:
  LocalCollector(const std::vector<Die>& open_scopes, Address code, Scope& scope)
      : open_scopes_(open_scopes),
        code_(code),
        is_optimized_(scope.is_optimized),
        locals_(scope.locals) {}

  // `lines` has the line that each function is at, outermost first.
  void collect(const Die& scope, std::span<const SourceLine> lines, bool is_open, int depth) {
    if (depth > max_die_depth) return;
    for (const Die& child : scope) {
      const int tag = child.tag();
      if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
        add(child, is_open && !is_declared_after(child, lines.front()));
      } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
        const bool enters = is_open && depth + 1 < std::ssize(open_scopes_) &&
                            open_scopes_[depth + 1].identity() == child.identity();
        // Only an optimiser moves code out of its block, so that another block's variable is live.
        if (!enters && !is_optimized_ && locals_.size() > max_locals_with_bystanders) continue;
        const bool is_call = enters && tag == DW_TAG_inlined_subroutine;
        collect(child, lines.subspan(is_call ? 1 : 0), enters, depth + 1);
      }
    }
  }

 private:
  // Its storage still holds whatever an earlier call left there.
  static bool is_declared_after(const Die& variable, const SourceLine& line) {
    return line.number > 0 && variable.tag() == DW_TAG_variable &&
           variable.language() != Language::fortran &&
           variable.constant(DW_AT_decl_line).value_or(0) > line.number;
  }

  void add(const Die& variable, bool is_in_scope) {
    if (variable.name().empty() || variable.has_own(DW_AT_declaration)) return;
    const Expression location = is_in_scope ? variable.expression(DW_AT_location, code_)
                                            : variable.expression(DW_AT_location);
    if (has_fixed_address(variable) || (!is_in_scope && !location)) return;
    const Type& type = type_of(variable.type());
    // GCC gives a variable whose address is taken one location, and any other a list.
    const bool is_tracked = type.kind != DeclaredType::Kind::array &&
                            !variable.expression(DW_AT_location) &&
                            variable.unit().text(DW_AT_producer).starts_with("GNU");
    locals_.push_back({variable.name(), &type, location, variable.language(),
                       variable.tag() == DW_TAG_formal_parameter, is_in_scope, is_tracked});
  }

  const std::vector<Die>& open_scopes_;
  Address code_;
  bool is_optimized_;
  std::vector<Local>& locals_;
};

std::optional<Address> address_of_static(const Module& module, const Die& variable) {
  if (variable.has_own(DW_AT_declaration)) {
    const std::string_view linkage_name = variable.linkage_name();
    const auto symbol =
        Image::of(module).data_symbol_named(linkage_name.empty() ? variable.name() : linkage_name);
    return symbol ? std::optional(symbol->bytes.begin + module.bias) : std::nullopt;
  }
  MemoryReader memory;
  return Evaluator{&memory, module.bias}.locate(variable.expression(DW_AT_location)).address;
}

// gfortran gives no locations in a procedure that it has inlined. If the members fill the block's
// symbol exactly then there is no padding, and they lie one after the other.
void add_common_block(const Module& module, const Die& block, std::vector<Static>& statics) {
  Offset total = 0;
  for (const Die& member : block) total += type_of(member.type()).size;
  const auto symbol = Image::of(module).data_symbol_named(block.linkage_name());
  std::optional<Address> next;
  if (symbol && symbol->bytes.size() == total) next = symbol->bytes.begin + module.bias;
  for (const Die& member : block) {
    const Type& type = type_of(member.type());
    if (const auto address = member.has(DW_AT_location) ? address_of_static(module, member) : next)
      statics.push_back({member.name(), &type, *address, Language::fortran, true});
    if (next) *next += type.size;
  }
}

}  // namespace

Scope::Scope(const Module* owner, Site site) : module(owner) {
  if (module == nullptr || module->owner != Module::Owner::user) return;
  Image& image = Image::of(*module);
  const Address code = site.return_address - 1 - module->bias;
  const std::vector<Die> scopes = image.scopes_at(code);
  if (scopes.empty()) return;
  unit = image.unit_at(code);
  language = scopes.back().language();
  is_optimized = is_optimized_unit(scopes.front().unit());
  frame_base = scopes.front().expression(DW_AT_frame_base, code);
  for (const Die& scope : scopes)
    if (scope.tag() == DW_TAG_inlined_subroutine) lines_.push_back(line_of_call(scope));
  lines_.push_back(line_of_code(unit, code));
  LocalCollector(scopes, code, *this).collect(scopes.front(), lines_, true, 0);
}

const Scope& Scope::at(Site site) {
  static Immortal<std::map<std::pair<const Module*, Address>, Scope>> scopes;
  // Another library may have been loaded where one was unloaded.
  const std::pair key{module_at(site.return_address - 1), site.return_address};
  auto known = scopes->find(key);
  if (known == scopes->end()) known = scopes->emplace(key, Scope(key.first, site)).first;
  return known->second;
}

void Scope::read_source() const {
  if (std::exchange(has_read_source_, true)) return;
  for (const SourceLine& line : lines_) {
    const std::optional<std::string> statement = read_statement(line, language);
    if (statement) statements_ = statements_.value_or("") + *statement;
    innermost_statement_ = statement.value_or("");
  }
}

std::optional<bool> Scope::mentions(std::string_view name) const {
  read_source();
  return statements_ ? std::optional(has_identifier(*statements_, name)) : std::nullopt;
}

std::string_view Scope::statement() const {
  read_source();
  return innermost_statement_;
}

const std::vector<Static>& statics_of(const Module& module, const Die& unit) {
  static Immortal<std::map<const void*, std::vector<Static>>> by_unit;
  const auto [entry, is_new] = by_unit->try_emplace(unit.identity());
  std::vector<Static>& statics = entry->second;
  if (!is_new) return statics;
  const UnitIndex& index = Image::of(module).index_of(unit);
  for (const Die& variable : index.statics) {
    if (variable.name().empty() || variable.flag(DW_AT_artificial)) continue;
    const std::optional<Address> address = address_of_static(module, variable);
    // The linker moves the variables that it discards to address 0.
    if (address && *address != module.bias && module.contains(Range::sized(*address, 0)))
      statics.push_back(
          {variable.name(), &type_of(variable.type()), *address, variable.language()});
  }
  for (const Die& block : index.common_blocks) add_common_block(module, block, statics);
  return statics;
}

std::vector<Die> searchable_units(const Module& module) {
  std::vector<Die> chosen;
  Offset budget = max_searched_bytes;
  // Fortran first: a unit does not declare the module variables that it uses.
  for (const bool wants_fortran : {true, false})
    for (const Image::Unit& unit : Image::of(module).units()) {
      if (unit.is_fortran != wants_fortran || unit.size > budget) continue;
      budget -= unit.size;
      chosen.push_back(unit.die);
    }
  return chosen;
}

}  // namespace mpisan
