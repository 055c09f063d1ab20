#include "sanitizer/process/imports.h"

#include "sanitizer/process/elf_tables.h"
#include "sanitizer/process/loaded_files.h"

namespace mpisan {
namespace {

std::string_view dynamic_strings(const LoadedFile& file) {
  const char* strings = nullptr;
  std::size_t size = 0;
  file.for_each_segment(PT_DYNAMIC, [&](Range bytes) {
    for (const auto* entry = pointer_to<ElfW(Dyn)>(bytes.begin); entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
      // The kernel's own module keeps an unrelocated address there.
      const auto address = static_cast<Address>(entry->d_un.d_ptr);
      if (entry->d_tag == DT_STRTAB && address >= file.bias) strings = pointer_to<char>(address);
    }
  });
  return strings == nullptr ? std::string_view{} : std::string_view{strings, size};
}

}  // namespace

bool has_relocation_for(const Module& module, std::string_view symbol) {
  Elf* elf = map_elf(module);
  const auto relocates_it = [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_RELA) return false;
    const SymbolTable symbols(elf, elf_getscn(elf, header.sh_link));
    Elf_Data* entries = elf_getdata(section, nullptr);
    GElf_Rela entry;
    for (int index = 0; gelf_getrela(entries, index, &entry) != nullptr; ++index)
      if (symbols[static_cast<int>(GELF_R_SYM(entry.r_info))].name() == symbol) return true;
    return false;
  };
  const bool has_it = elf == nullptr || find_section(elf, relocates_it) != nullptr;
  elf_end(elf);
  return has_it;
}

bool program_uses_symbol(FunctionRef<bool(std::string_view)> matches) {
  const auto has_match = [&](const LoadedFile& file) {
    if (owner_of_library(file.name) != Module::Owner::user) return false;
    for (std::string_view rest = dynamic_strings(file); !rest.empty();) {
      const std::string_view name = rest.substr(0, rest.find('\0'));
      if (matches(name)) return true;
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    return false;
  };
  return find_loaded_file(has_match).has_value();
}

bool program_has_fibres() {
  static const bool has_fibres = program_uses_symbol(
      [](std::string_view name) { return name == "makecontext" || name == "make_fcontext"; });
  return has_fibres;
}

}  // namespace mpisan
