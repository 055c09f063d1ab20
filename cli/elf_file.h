#pragma once

#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace mpisan {

// What the command needs to know of a program or library before it starts one.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path);
  ~ElfFile();
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  // False for a script or an unreadable file, of which the other members then find nothing.
  bool is_elf() const;
  // Whether some of what must be loaded is missing.
  bool is_cut_off() const;
  int machine() const;
  // The dynamic loader that it names: empty if it is linked statically.
  std::string interpreter() const;
  // Whether it asks for this shared library itself.
  bool needs(std::string_view library) const;
  bool has_section(std::string_view name) const;
  bool defines_function(std::string_view name) const;
  // The symbols that it takes from shared libraries.
  std::vector<std::string> imports() const;

 private:
  Elf* elf_;
};

struct SharedLibrary {
  std::string name;  // As it was asked for: "libmpi.so.40".
  std::string path;  // Empty if the loader cannot find it.
};

// The libraries that loading this file brings in, indirect ones too, in the order of lookup.
std::vector<SharedLibrary> shared_libraries(const std::string& path);

}  // namespace mpisan
