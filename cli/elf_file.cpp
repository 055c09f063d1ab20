#include "cli/elf_file.h"

#include <gelf.h>

#include <cstring>
#include <filesystem>

#include "cli/process.h"
#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/text.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

bool any_section(Elf* elf, FunctionRef<bool(Elf_Scn*, const GElf_Shdr&)> matches) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && matches(section, header)) return true;
  }
  return false;
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

bool any_symbol(Elf* elf, GElf_Word table,
                FunctionRef<bool(std::string_view, const GElf_Sym&)> matches) {
  return any_section(elf, [&](Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* symbols = header.sh_type == table ? elf_getdata(section, nullptr) : nullptr;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; ++i) {
      if (matches(string_at(elf, header.sh_link, symbol.st_name), symbol)) return true;
    }
    return false;
  });
}

}  // namespace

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
  return any_section(elf_, [&](Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* entries = header.sh_type == SHT_DYNAMIC ? elf_getdata(section, nullptr) : nullptr;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) != nullptr; ++i) {
      if (entry.d_tag == DT_NEEDED &&
          string_at(elf_, header.sh_link, entry.d_un.d_val) == library) {
        return true;
      }
    }
    return false;
  });
}

bool ElfFile::has_section(std::string_view name) const {
  std::size_t names = 0;
  return elf_getshdrstrndx(elf_, &names) == 0 &&
         any_section(elf_, [&](Elf_Scn* /*section*/, const GElf_Shdr& header) {
           return string_at(elf_, names, header.sh_name) == name;
         });
}

bool ElfFile::defines_function(std::string_view name) const {
  const auto is_it = [&](std::string_view candidate, const GElf_Sym& symbol) {
    return candidate == name && symbol.st_shndx != SHN_UNDEF &&
           GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
  };
  return any_symbol(elf_, SHT_DYNSYM, is_it) || any_symbol(elf_, SHT_SYMTAB, is_it);
}

std::vector<std::string> ElfFile::imports() const {
  std::vector<std::string> names;
  any_symbol(elf_, SHT_DYNSYM, [&](std::string_view name, const GElf_Sym& symbol) {
    if (symbol.st_shndx == SHN_UNDEF) names.emplace_back(name);
    return false;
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
