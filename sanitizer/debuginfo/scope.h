#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/base/site.h"
#include "sanitizer/debuginfo/image.h"
#include "sanitizer/debuginfo/source_line.h"
#include "sanitizer/debuginfo/type_reader.h"

// The variables that code can see, read once for each site and each compilation unit.
namespace mpisan {

struct Local {
  std::string_view name;
  const Type* type = nullptr;
  Expression location;  // At the site.
  Language language = Language::unknown;
  bool is_parameter = false;
  // Otherwise it belongs to another block or is declared further down: it may share a stack slot.
  bool is_in_scope = true;

  // `location` only has a copy of its value, which may well be part of another variable.
  bool is_tracked_value = false;

  bool is_dummy_argument() const { return is_parameter && language == Language::fortran; }
};

// What one frame holds while it is at a site.
class Scope {
 public:
  static const Scope& at(Site site);

  // Whether a statement that is being executed here has this name. Empty without its source file.
  std::optional<bool> mentions(std::string_view name) const;

  // The statement that makes the call. Empty without its source file.
  std::string_view statement() const;

  const Module* module = nullptr;
  Die unit;  // Absent without debug information.
  Language language = Language::unknown;
  bool is_optimized = false;
  Expression frame_base;
  std::vector<Local> locals;

 private:
  Scope(const Module* owner, Site site);

  void read_source() const;

  std::vector<SourceLine> lines_;  // One for each inlined function, too.
  mutable bool has_read_source_ = false;
  mutable std::optional<std::string> statements_;
  mutable std::string innermost_statement_;
};

struct Static {
  std::string_view name;
  const Type* type = nullptr;
  Address address = 0;
  Language language = Language::unknown;
  bool is_in_common = false;
};

const std::vector<Static>& statics_of(const Module& module, const Die& unit);

// The units to search for a global that no frame's unit declares: in a large program, only some.
std::vector<Die> searchable_units(const Module& module);

}  // namespace mpisan
