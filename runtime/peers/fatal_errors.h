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

// The function to give the library, for one that the program makes a handler of.
MPI_Comm_errhandler_function* relay_for(MPI_Comm_errhandler_function* function);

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

  // Makes a call that the program did not. No handler hears of its error: a later call brings it
  // up again.
  int quietly(const auto& call) {
    is_quiet_ = true;
    const int result = result_of(call());
    is_quiet_ = false;
    return result;
  }
  // For handlers: whether the error is of such a call, and has been taken note of.
  static bool absorbs(int code);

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
  bool is_quiet_ = false;
};

int class_of_error(int code);

}  // namespace mpisan::peers
