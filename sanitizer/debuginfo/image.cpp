#include "sanitizer/debuginfo/image.h"

#include <elfutils/libdwelf.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include "sanitizer/base/immortal.h"
#include "sanitizer/process/elf_tables.h"

namespace mpisan {
namespace {

bool has_dwarf(Elf* elf) {
  const auto holds_entries = [&](Elf_Scn* /*section*/, const GElf_Shdr& header) {
    const std::string_view name = section_name(elf, header);
    return header.sh_type != SHT_NOBITS && (name == ".debug_info" || name == ".zdebug_info");
  };
  return find_section(elf, holds_entries) != nullptr;
}

std::string build_id_of(Elf* elf) {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
  std::string digits;
  for (ssize_t index = 0; index < size; ++index)
    digits += fmt::format("{:02x}", static_cast<const unsigned char*>(bytes)[index]);
  return digits;
}

// The places that debuggers search. Only the build ID proves that a file belongs to this build.
Elf* separate_debug_file(Elf* elf, const std::string& path) {
  const std::string id = build_id_of(elf);
  if (id.empty()) return nullptr;
  std::vector<std::string> candidates{
      fmt::format("/usr/lib/debug/.build-id/{}/{}.debug", id.substr(0, 2), id.substr(2))};
  GElf_Word checksum = 0;
  if (const char* link = dwelf_elf_gnu_debuglink(elf, &checksum)) {
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    for (const std::string& place : {folder, folder + ".debug/", "/usr/lib/debug" + folder})
      candidates.push_back(place + link);
  }
  for (const std::string& candidate : candidates) {
    Elf* debug = map_elf(candidate);
    if (has_dwarf(debug) && build_id_of(debug) == id) return debug;
    elf_end(debug);
  }
  return nullptr;
}

bool is_static(const Die& variable) {
  return variable.has_own(DW_AT_declaration) ? variable.flag(DW_AT_external)
                                             : has_fixed_address(variable);
}

void add_to_index(const Die& scope, bool in_function, int depth, UnitIndex& index) {
  if (depth > max_die_depth) return;
  for (const Die& child : scope) {
    switch (child.tag()) {
      case DW_TAG_variable:
        if (is_static(child)) index.statics.push_back(child);
        break;
      case DW_TAG_common_block:
        index.common_blocks.push_back(child);
        break;
      case DW_TAG_subprogram:
        if (child.has_own(DW_AT_declaration) && !in_function) break;
        child.for_each_code_range([&](Range code) { index.functions.push_back({code, child}); });
        add_to_index(child, true, depth + 1, index);
        break;
      case DW_TAG_structure_type:
      case DW_TAG_class_type:  // Only a local class, such as a lambda's, holds its functions' code.
        if (!in_function) break;
        [[fallthrough]];
      case DW_TAG_namespace:
      case DW_TAG_module:
      case DW_TAG_lexical_block:
        add_to_index(child, in_function, depth + 1, index);
        break;
      default:
        break;
    }
  }
}

// Each inline function has a range of its own, most of them right after the one before.
std::vector<Range> code_of(const Die& unit) {
  constexpr Offset function_alignment = 16;
  std::vector<Range> ranges;
  unit.for_each_code_range([&](Range next) {
    if (!ranges.empty() && Range::sized(ranges.back().end, function_alignment).contains(next.begin))
      ranges.back().end = next.end;
    else
      ranges.push_back(next);
  });
  ranges.shrink_to_fit();
  return ranges;
}

// The kernel maps many pages around each that is read, so reading all the units' headers would make
// the whole file resident. The mapping is read-only: its pages come back when they are needed.
void release_pages(Elf* elf) {
  std::size_t size = 0;
  char* file = elf_rawfile(elf, &size);
  madvise(file, size, MADV_DONTNEED);
}

Die function_at(const UnitIndex& index, Address code) {
  for (const UnitIndex::Function& function : index.functions)
    if (function.code.contains(code)) return function.die;
  return {};
}

Die inner_scope_at(const Die& scope, Address code) {
  for (const Die& child : scope)
    if ((child.tag() == DW_TAG_lexical_block || child.tag() == DW_TAG_inlined_subroutine) &&
        child.covers(code))
      return child;
  return {};
}

Range bytes_of(const GElf_Sym& symbol) {
  return Range::sized(static_cast<Address>(symbol.st_value), static_cast<Offset>(symbol.st_size));
}

}  // namespace

bool has_fixed_address(const Die& variable) {
  const Expression location = variable.expression(DW_AT_location);
  // An optimised pointer or dummy argument may have a constant address as its value.
  if (!location || variable.tag() != DW_TAG_variable ||
      location.operations.back().atom == DW_OP_stack_value)
    return false;
  const unsigned first = location.operations[0].atom;
  return first == DW_OP_addr || first == DW_OP_addrx || first == DW_OP_GNU_addr_index;
}

Die entries_of(const Die& unit) {
  Dwarf_Die split{};
  dwarf_cu_info(unit.raw()->cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return Die(split) ? Die(split) : unit;
}

Image& Image::of(const Module& module) {
  static Immortal<std::map<const Module*, Image>> images;
  const auto known = images->find(&module);
  if (known != images->end()) return known->second;
  return images->try_emplace(&module, map_elf(module), module.path).first->second;
}

Elf* Image::debug_elf() {
  if (!debug_elf_)
    debug_elf_ = elf_ == nullptr || has_dwarf(elf_) ? elf_ : separate_debug_file(elf_, path_);
  return *debug_elf_;
}

// `visit` gets each defined function and object.
template <class Visitor>
void Image::for_each_symbol(const Visitor& visit) {
  SymbolTable symbols(elf_, SHT_SYMTAB);
  if (!symbols.exists()) symbols = {debug_elf(), SHT_SYMTAB};
  if (!symbols.exists()) symbols = {elf_, SHT_DYNSYM};
  symbols.for_each([&](const ElfSymbol& symbol) {
    if (symbol.is_defined() && (symbol.type() == STT_FUNC || symbol.type() == STT_OBJECT))
      visit(symbol);
  });
}

std::optional<Symbol> Image::symbol_at(Address address) {
  std::optional<Symbol> largest;
  for_each_symbol([&](const ElfSymbol& symbol) {
    const Range bytes = bytes_of(symbol);
    if (bytes.contains(address) && (!largest || bytes.size() > largest->bytes.size()))
      largest = Symbol{symbol.name(), bytes};
  });
  return largest;
}

std::optional<Symbol> Image::data_symbol_named(std::string_view name) {
  if (!data_symbols_) {
    data_symbols_.emplace();
    for_each_symbol([&](const ElfSymbol& symbol) {
      if (symbol.type() == STT_OBJECT && GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
        data_symbols_->emplace(symbol.name(), bytes_of(symbol));
    });
  }
  const auto found = data_symbols_->find(name);
  if (found == data_symbols_->end()) return std::nullopt;
  return Symbol{found->first, found->second};
}

const std::vector<Image::Unit>& Image::units() {
  if (units_) return *units_;
  units_.emplace();
  Dwarf* dwarf = debug_elf() ? dwarf_begin_elf(debug_elf(), DWARF_C_READ, nullptr) : nullptr;
  Dwarf_CU* unit = nullptr;
  std::uint8_t type = 0;
  Dwarf_Die root;
  constexpr Dwarf_Off release_interval = 8 << 20;
  Dwarf_Off released_at = 0;
  // Clang writes no .debug_aranges, so each unit is asked for its ranges.
  while (dwarf_get_units(dwarf, unit, &unit, nullptr, &type, &root, nullptr) == 0) {
    if (type != DW_UT_compile && type != DW_UT_skeleton) continue;
    const Dwarf_Off start = dwarf_dieoffset(&root) - dwarf_cuoffset(&root);
    Dwarf_Off end = start;
    dwarf_next_unit(dwarf, start, &end, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                    nullptr);
    units_->push_back({Die(root), static_cast<Offset>(end - start),
                       Die(root).language() == Language::fortran, code_of(Die(root))});
    if (end - released_at < release_interval) continue;
    release_pages(debug_elf());
    released_at = end;
  }
  return *units_;
}

Die Image::unit_at(Address code) {
  for (const Unit& unit : units())
    for (const Range range : unit.code)
      if (range.contains(code)) return unit.die;
  return {};
}

const UnitIndex& Image::index_of(const Die& unit) {
  const auto [entry, is_new] = indexes_.try_emplace(unit.identity());
  if (is_new && unit) add_to_index(entries_of(unit), false, 0, entry->second);
  return entry->second;
}

std::vector<Die> Image::scopes_at(Address code) {
  std::vector<Die> scopes;
  for (Die scope = function_at(index_of(unit_at(code)), code);
       scope && std::ssize(scopes) < max_die_depth; scope = inner_scope_at(scope, code))
    scopes.push_back(scope);
  return scopes;
}

}  // namespace mpisan
