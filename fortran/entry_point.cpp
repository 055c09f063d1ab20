#include "fortran/entry_point.h"

#include <cerrno>

namespace mpisan::fortran {

void inspect(Binding binding, const Arguments& arguments) {
  if (this_thread.depth > 0) return;
  if (binding == Binding::f08_descriptors) return check_sections(arguments);
  const OutsideProgram outside;
  const int programs_errno = errno;
  if (binding == Binding::implicit) check_implicit_interface(arguments);
  check_lengths(arguments);
  errno = programs_errno;
}

}  // namespace mpisan::fortran
