#pragma once

#include <gelf.h>

#include <string_view>

#include "sanitizer/base/function_ref.h"

// An ELF file's sections and symbols. A null or damaged file reads as one without them.
namespace mpisan {

// The first section that matches, or null.
Elf_Scn* find_section(Elf* elf, FunctionRef<bool(Elf_Scn*, const GElf_Shdr&)> matches);

Elf_Scn* section_of_type(Elf* elf, GElf_Word type);

std::string_view section_name(Elf* elf, const GElf_Shdr& header);

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset);

struct ElfSymbol : GElf_Sym {
  Elf* elf = nullptr;
  std::size_t strings = 0;

  // Looked up only on demand, so that a search by address reads no page of the strings.
  std::string_view name() const { return string_at(elf, strings, st_name); }
  bool is_defined() const { return st_shndx != SHN_UNDEF; }
  int type() const { return GELF_ST_TYPE(st_info); }
};

class SymbolTable {
 public:
  // `section` may be null.
  SymbolTable(Elf* elf, Elf_Scn* section);
  // Of type SHT_SYMTAB or SHT_DYNSYM.
  SymbolTable(Elf* elf, GElf_Word type) : SymbolTable(elf, section_of_type(elf, type)) {}

  bool exists() const { return symbols_ != nullptr; }

  // Undefined and nameless if there is none.
  ElfSymbol operator[](int index) const {
    ElfSymbol symbol = blank_;
    gelf_getsym(symbols_, index, &symbol);
    return symbol;
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    ElfSymbol symbol = blank_;
    for (int index = 0; gelf_getsym(symbols_, index, &symbol) != nullptr; ++index) visit(symbol);
  }

 private:
  Elf_Data* symbols_ = nullptr;
  ElfSymbol blank_{};
};

}  // namespace mpisan
