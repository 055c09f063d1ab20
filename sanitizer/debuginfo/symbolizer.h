#pragma once

#include <string>
#include <vector>

#include "sanitizer/base/site.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

struct SourceLocation {
  std::string function;  // Demangled, without parameters; "??" if unknown.
  std::string file;      // Empty without debug information.
  int line = 0;
  std::string module;  // The path of the program or library.
  Offset module_offset = 0;
  Language language = Language::unknown;
  // False in MPI, its bindings, mpisan, the compilers' run-time libraries and system headers.
  bool is_users = true;
};

// The source lines of a site, innermost inlined function first. Never empty. Slow.
std::vector<SourceLocation> symbolize(Site site);

// The same by a module's file, which need not be loaded. `module` must live as long as the process.
struct Module;
std::vector<SourceLocation> symbolize(const Module& module, Offset return_offset);

}  // namespace mpisan
