#pragma once

#include <mpi.h>

#include <utility>

// Only the library knows for sure that a message did not fit, and it says so by ending the job. So
// communicators have a stand-in for MPI_ERRORS_ARE_FATAL, which lets mpisan speak first. The
// program never sees it.
namespace mpisan::peers {

void install_stand_in();

// The handler to give the library, for one that the program sets.
MPI_Errhandler handler_for_library(MPI_Errhandler handler);
// Replaces the stand-in, in what the library has handed out.
void reveal_handler(MPI_Errhandler* handler);

// While this lives, a truncation returns from the library on this thread. If it was meant to end
// the job, it does so at the end of the scope.
class DeferredErrors {
 public:
  DeferredErrors() : outer_(innermost) { innermost = this; }
  ~DeferredErrors() {
    innermost = outer_;
    if (has_fatal()) raise();
  }
  DeferredErrors(const DeferredErrors&) = delete;
  DeferredErrors& operator=(const DeferredErrors&) = delete;

  bool has_fatal() const { return code_ != MPI_SUCCESS; }
  // For an error that another call will bring up again.
  void dismiss() { code_ = MPI_SUCCESS; }

  // The result of a call made while one lives: MPICH 5 returns success once a handler has run.
  static int result_of(int returned) {
    const int handled = std::exchange(innermost->unreturned_, MPI_SUCCESS);
    return returned == MPI_SUCCESS ? handled : returned;
  }

  static void handle(MPI_Comm* comm, int* code, ...);

 private:
  void raise();

  static inline constinit thread_local DeferredErrors* innermost = nullptr;
  DeferredErrors* outer_;
  int code_ = MPI_SUCCESS;
  int unreturned_ = MPI_SUCCESS;
  const char* function_ = nullptr;
};

int class_of_error(int code);

}  // namespace mpisan::peers
