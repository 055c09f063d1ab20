#include "sanitizer/process/elf_tables.h"

namespace mpisan {

Elf_Scn* find_section(Elf* elf, FunctionRef<bool(Elf_Scn*, const GElf_Shdr&)> matches) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && matches(section, header)) return section;
  }
  return nullptr;
}

Elf_Scn* section_of_type(Elf* elf, GElf_Word type) {
  return find_section(elf,
                      [&](Elf_Scn*, const GElf_Shdr& header) { return header.sh_type == type; });
}

std::string_view section_name(Elf* elf, const GElf_Shdr& header) {
  std::size_t names = 0;
  return elf_getshdrstrndx(elf, &names) == 0 ? string_at(elf, names, header.sh_name) : "";
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

SymbolTable::SymbolTable(Elf* elf, Elf_Scn* section) {
  GElf_Shdr header;
  if (gelf_getshdr(section, &header) == nullptr) return;
  symbols_ = elf_getdata(section, nullptr);
  blank_.elf = elf;
  blank_.strings = header.sh_link;
}

}  // namespace mpisan
