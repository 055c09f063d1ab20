#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <span>
#include <string_view>

#include "sanitizer/base/address.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

// A DWARF expression. libdw keeps its operations for as long as the file is open.
struct Expression {
  std::span<const Dwarf_Op> operations;
  Dwarf_Attribute attribute{};  // Some operations have their operands elsewhere in the file.

  explicit operator bool() const { return !operations.empty(); }
};

// A debugging information entry. Whatever is missing or damaged reads as absent, and attributes
// are inherited from the entry's declaration or abstract origin.
class Die {
 public:
  Die() = default;
  explicit Die(const Dwarf_Die& die) : die_(die) {}

  explicit operator bool() const { return die_.addr != nullptr; }
  const void* identity() const { return die_.addr; }
  Dwarf_Die* raw() const { return &die_; }

  int tag() const { return *this ? dwarf_tag(&die_) : DW_TAG_invalid; }
  std::string_view name() const { return text(DW_AT_name); }
  std::string_view linkage_name() const;
  Die type() const { return reference(DW_AT_type); }
  Die unit() const;
  Language language() const;

  std::optional<Dwarf_Attribute> attribute(unsigned name) const;
  bool has(unsigned name) const { return attribute(name).has_value(); }
  bool has_own(unsigned name) const { return *this && dwarf_hasattr(&die_, name) != 0; }
  bool flag(unsigned name) const;
  std::string_view text(unsigned name) const;
  Die reference(unsigned name) const;
  std::optional<Offset> constant(unsigned name) const;
  // The attribute's only expression, or the one that its list has for the code at `file_address`.
  Expression expression(unsigned name, std::optional<Address> file_address = std::nullopt) const;

  bool covers(Address file_address) const { return dwarf_haspc(&die_, file_address) == 1; }

  template <class Visitor>
  void for_each_code_range(const Visitor& visit) const {
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die_, next, &base, &begin, &end)) > 0;)
      // The linker moves the code that it discards to address 0.
      if (begin != 0) visit(Range{static_cast<Address>(begin), static_cast<Address>(end)});
  }

  Die first_child() const;
  Die next_sibling() const;

  // `for (const Die& child : die)` visits the children.
  class Iterator;
  Iterator begin() const;
  static std::default_sentinel_t end() { return {}; }

 private:
  mutable Dwarf_Die die_{};  // libdw caches the abbreviation in it.
};

class Die::Iterator {
 public:
  explicit Iterator(const Die& first) : current_(first) {}
  const Die& operator*() const { return current_; }
  void operator++() { current_ = current_.next_sibling(); }
  bool operator==(std::default_sentinel_t /*end*/) const { return !current_; }

 private:
  Die current_;
};

inline Die::Iterator Die::begin() const { return Iterator(first_child()); }

// Deeper nesting of entries than this is taken for damage.
inline constexpr int max_die_depth = 128;

}  // namespace mpisan
