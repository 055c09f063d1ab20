#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/base/kept_errno.h"
#include "sanitizer/base/lock.h"
#include "sanitizer/debuginfo/die.h"
#include "sanitizer/process/module.h"

namespace mpisan {

// Each entry into this package holds one: libdw is not thread-safe, and opening files sets errno.
class DebuginfoGuard {
  static inline Lock lock_;
  Guard guard_{lock_};
  KeptErrno kept_errno_;
};

struct Symbol {
  std::string_view name;
  Range bytes;
};

// What one compilation unit defines.
struct UnitIndex {
  struct Function {
    Range code;
    Die die;
  };

  std::vector<Function> functions;
  std::vector<Die> statics;  // Variables at fixed addresses, and declarations of external ones.
  std::vector<Die> common_blocks;
};

bool has_fixed_address(const Die& variable);

// The unit itself or, after -gsplit-dwarf, its other half in a file beside the object file.
Die entries_of(const Die& unit);

// An ELF file's symbols and debug information, read as they are needed. Addresses are the file's.
// A separate debug file is looked for on the local disk only.
class Image {
 public:
  // `elf` may be null, and is never closed.
  Image(Elf* elf, std::string path) : elf_(elf), path_(std::move(path)) {}

  static Image& of(const Module& module);

  std::optional<Symbol> symbol_at(Address address);
  std::optional<Symbol> data_symbol_named(std::string_view name);

  struct Unit {
    Die die;
    Offset size = 0;  // Of its debug information.
    bool is_fortran = false;
    std::vector<Range> code;
  };
  const std::vector<Unit>& units();
  Die unit_at(Address code);
  const UnitIndex& index_of(const Die& unit);

  // The function at `code`, then its blocks and inlined calls that hold `code`, outermost first.
  std::vector<Die> scopes_at(Address code);

 private:
  Elf* debug_elf();
  template <class Visitor>
  void for_each_symbol(const Visitor& visit);

  Elf* elf_;
  std::string path_;
  std::optional<Elf*> debug_elf_;
  std::optional<std::vector<Unit>> units_;
  std::map<const void*, UnitIndex> indexes_;
  std::optional<std::map<std::string_view, Range>> data_symbols_;
};

}  // namespace mpisan
