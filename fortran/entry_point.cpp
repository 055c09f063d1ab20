#include "fortran/entry_point.h"

#include "sanitizer/base/kept_errno.h"

namespace mpisan::fortran {

void inspect(Binding binding, const Arguments& arguments) {
  if (this_thread.depth > 0) return;
  if (binding == Binding::f08_descriptors) return check_sections(arguments);
  const OutsideProgram outside;
  const KeptErrno kept_errno;
  if (binding == Binding::implicit) check_implicit_interface(arguments);
  check_lengths(arguments);
}

}  // namespace mpisan::fortran
