#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/base/lock.h"
#include "sanitizer/debuginfo/die.h"
#include "sanitizer/process/module.h"

namespace mpisan {

// libdw is not thread-safe: each entry into this package holds this lock.
inline Lock debuginfo_lock;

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
  struct Static {
    Die die;
    Die common_block;
  };

  std::vector<Function> functions;
  std::vector<Static> statics;  // Variables at fixed addresses, and declarations of external ones.
};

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
  std::vector<UnitIndex::Function> unit_ranges_;
  std::map<const void*, UnitIndex> indexes_;
  std::optional<std::map<std::string_view, Range>> data_symbols_;
};

}  // namespace mpisan
