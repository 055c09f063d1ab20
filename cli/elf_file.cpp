#include "cli/elf_file.h"

#include <cstring>
#include <filesystem>

#include "cli/process.h"
#include "sanitizer/base/text.h"
#include "sanitizer/process/elf_tables.h"
#include "sanitizer/process/module.h"

namespace mpisan {

ElfFile::ElfFile(const std::string& path) : elf_(map_elf(path)) {}

ElfFile::~ElfFile() { elf_end(elf_); }

bool ElfFile::is_elf() const { return elf_kind(elf_) == ELF_K_ELF; }

bool ElfFile::is_cut_off() const {
  std::size_t size = 0;
  elf_rawfile(elf_, &size);
  GElf_Ehdr header{};
  gelf_getehdr(elf_, &header);
  for (int i = 0; i < header.e_phnum; ++i) {
    GElf_Phdr segment;
    if (gelf_getphdr(elf_, i, &segment) == nullptr) return true;
    if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz > size) return true;
  }
  return false;
}

int ElfFile::machine() const {
  GElf_Ehdr header;
  return gelf_getehdr(elf_, &header) == nullptr ? EM_NONE : header.e_machine;
}

std::string ElfFile::interpreter() const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_INTERP && segment.p_offset < size) {
      const char* start = bytes + segment.p_offset;
      return {start, strnlen(start, size - segment.p_offset)};
    }
  }
  return "";
}

bool ElfFile::needs(std::string_view library) const {
  Elf_Scn* section = section_of_type(elf_, SHT_DYNAMIC);
  GElf_Shdr header;
  if (gelf_getshdr(section, &header) == nullptr) return false;
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(elf_getdata(section, nullptr), i, &entry) != nullptr; ++i) {
    if (entry.d_tag == DT_NEEDED && string_at(elf_, header.sh_link, entry.d_un.d_val) == library)
      return true;
  }
  return false;
}

bool ElfFile::has_section(std::string_view name) const {
  const auto is_it = [&](Elf_Scn* /*section*/, const GElf_Shdr& header) {
    return section_name(elf_, header) == name;
  };
  return find_section(elf_, is_it) != nullptr;
}

bool ElfFile::defines_function(std::string_view name) const {
  bool defines_it = false;
  for (const GElf_Word table : {SHT_DYNSYM, SHT_SYMTAB}) {
    SymbolTable(elf_, table).for_each([&](const ElfSymbol& symbol) {
      defines_it |= symbol.is_defined() && symbol.type() == STT_FUNC && symbol.name() == name;
    });
  }
  return defines_it;
}

std::vector<std::string> ElfFile::imports() const {
  std::vector<std::string> names;
  SymbolTable(elf_, SHT_DYNSYM).for_each([&](const ElfSymbol& symbol) {
    if (!symbol.is_defined()) names.emplace_back(symbol.name());
  });
  return names;
}

// Only the loader knows its search rules. This is how ldd asks it, and it runs none of the file.
std::vector<SharedLibrary> shared_libraries(const std::string& path) {
  const Outcome listing =
      run_captured({ElfFile("/proc/self/exe").interpreter(), std::filesystem::canonical(path)},
                   {.environment = {{"LD_TRACE_LOADED_OBJECTS", "1"}, {"LD_PRELOAD", ""}}});
  std::vector<SharedLibrary> libraries;
  for (std::string_view line : split(listing.output, '\n')) {
    if (!line.starts_with('\t')) continue;
    line = trimmed(line.substr(0, line.rfind(" (0x")));
    constexpr std::string_view arrow = " => ";
    const std::size_t name_end = line.find(arrow);
    const auto file = name_end == std::string::npos ? line : line.substr(name_end + arrow.size());
    libraries.push_back({std::string(base_name(line.substr(0, name_end))),
                         file == "not found" ? "" : std::string(file)});
  }
  return libraries;
}

}  // namespace mpisan
