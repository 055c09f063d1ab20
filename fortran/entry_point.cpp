#include "fortran/entry_point.h"

#include "runtime/lifetime/lifetime.h"
#include "sanitizer/base/kept_errno.h"

namespace mpisan::fortran {

void inspect(Interface interface, const Arguments& arguments) {
  if (this_thread.depth > 0) return;
  if (interface == Interface::f08_descriptors) return check_sections(arguments);
  const OutsideProgram outside;
  const KeptErrno kept_errno;
  if (interface == Interface::implicit) check_implicit_interface(arguments);
  check_lengths(arguments);
}

void note_attribute(const Address* words) {
  if (job.phase == Job::Phase::running &&
      MPI_Comm_f2c(*pointer_to<MPI_Fint>(words[0])) == MPI_COMM_SELF)
    note_self_attribute(*pointer_to<MPI_Fint>(words[1]));
}

}  // namespace mpisan::fortran
