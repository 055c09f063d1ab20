#include "sanitizer/debuginfo/symbolizer.h"

#include <array>

#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/demangle.h"
#include "sanitizer/debuginfo/image.h"
#include "sanitizer/debuginfo/source_line.h"
#include "sanitizer/stack/python.h"

namespace mpisan {
namespace {

bool is_system_header(std::string_view file) {
  if (base_name(file) == "mpisan.h" || base_name(file) == "mpisan.f90") return true;
  constexpr std::array folders{"/usr/include/", "/include/c++/",  "/lib/gcc/", "/lib/clang/",
                               "/boost/mpi/",   "/ompi/mpi/cxx/", "/mpicxx.h"};
  return std::any_of(folders.begin(), folders.end(),
                     [&](const char* folder) { return file.find(folder) != file.npos; });
}

// What is linked into the user's own program without being the user's.
bool is_support_function(std::string_view function) {
  constexpr std::array prefixes{"mpisan::", "__asan", "__sanitizer", "__interceptor_", "__libc_"};
  return function == "_start" ||
         std::any_of(prefixes.begin(), prefixes.end(),
                     [&](const char* prefix) { return function.starts_with(prefix); });
}

// gfortran makes a C main function that calls the main program.
bool is_fortran_launcher(const Die& function) {
  return function.language() == Language::fortran && function.name() == "main" &&
         !function.flag(DW_AT_main_subprogram);
}

std::string name_of(const Die& function) {
  if (function.name() == "_QQmain") return "MAIN";  // flang drops the main program's name.
  const std::string qualified = demangle(function.linkage_name());
  const bool says_more = function.language() == Language::fortran
                             ? qualified.find("::") != std::string::npos
                             : !qualified.empty();
  return says_more ? qualified : std::string(function.name());
}

void set_line(SourceLocation& location, const SourceLine& line) {
  location.file = line.file;
  if (!line.file.empty() && !line.file.starts_with('/') && line.folder.starts_with('/'))
    location.file = std::string(line.folder) + '/' + location.file;
  location.line = line.number;
}

}  // namespace

std::vector<SourceLocation> symbolize(Site site) {
  const Module* module = module_at(site.return_address - 1);
  if (module != nullptr) return symbolize(*module, site.return_address - module->bias);
  SourceLocation location;
  location.function = "??";
  if (const PythonLine* line = python_line_at(site)) {
    location.function = line->function;
    set_line(location, {line->file, "", line->number});
  }
  return {location};
}

std::vector<SourceLocation> symbolize(const Module& module, Offset return_offset) {
  SourceLocation location;
  location.function = "??";
  location.module = module.path;
  location.module_offset = return_offset;
  const Address code = location.module_offset - 1;

  const DebuginfoGuard guard;
  Image& image = Image::of(module);
  std::vector<SourceLocation> locations;
  // Other libraries' lines are of no use to the user, and take long to unpack.
  const bool in_users_module = module.owner == Module::Owner::user;
  if (in_users_module) {
    set_line(location, line_of_code(image.unit_at(code), code));
    std::vector<Die> scopes = image.scopes_at(code);
    std::reverse(scopes.begin(), scopes.end());
    for (const Die& scope : scopes) {
      // With the main program inlined into it, the launcher's frame is the user's.
      if (scope.tag() == DW_TAG_lexical_block || (is_fortran_launcher(scope) && !locations.empty()))
        continue;
      SourceLocation& added = locations.emplace_back(location);
      if (std::string name = name_of(scope); !name.empty()) added.function = std::move(name);
      added.language = scope.language();
      added.is_users = !is_fortran_launcher(scope);
      set_line(location, line_of_call(scope));
    }
  }
  if (locations.empty()) locations.push_back(location);
  if (locations.back().function == "??")
    if (const auto symbol = image.symbol_at(code))
      locations.back().function = demangle(symbol->name);
  for (SourceLocation& each : locations)
    each.is_users = each.is_users && in_users_module && !is_system_header(each.file) &&
                    !is_support_function(each.function);
  return locations;
}

}  // namespace mpisan
