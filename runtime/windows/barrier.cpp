#include "runtime/windows/barrier.h"

#include "runtime/windows/life.h"
#include "runtime/windows/window.h"

namespace mpisan {

int run_barrier_of_windows(Call& call, MPI_Comm comm, FunctionRef<int()> barrier) {
  const std::vector<std::shared_ptr<Window>> windows = windows_of(comm);
  if (windows.empty()) return barrier();
  const auto bit_of = [](std::size_t index) { return std::uint64_t{1} << index % 64; };

  const Moment end = contacts.now();
  std::uint64_t in_use = 0;
  for (std::size_t index = 0; index < windows.size(); ++index) {
    windows[index]->expects_touches = true;
    if (!windows[index]->involved.empty()) in_use |= bit_of(index);
  }
  const int result = barrier();
  // A program may keep hundreds of windows, of which few are in use between two barriers.
  if (result == MPI_SUCCESS && windows.size() > 1)
    PMPI_Allreduce(MPI_IN_PLACE, &in_use, 1, MPI_UINT64_T, MPI_BOR, comm);
  for (std::size_t index = 0; index < windows.size(); ++index) {
    Window& window = *windows[index];
    if (result == MPI_SUCCESS) {
      window.end_phase(end, 0, windows.size() == 1 || (in_use & bit_of(index)) != 0, call.caller());
      window.begin_phase();
    }
    window.expects_touches = static_cast<bool>(window.epochs.post);
  }
  return result;
}

}  // namespace mpisan
