#include "runtime/peers/fatal_errors.h"

#include <unistd.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <string>

#include "runtime/job/job.h"
#include "sanitizer/options/options.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"

#ifdef OPEN_MPI
extern "C" void ompi_mpi_errors_are_fatal_comm_handler(MPI_Comm* comm, int* code, ...);
#endif

namespace mpisan::peers {
namespace {

std::string error_text(int code) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  PMPI_Error_string(code, text.data(), &length);
  return text.data();
}

void end_job_as_library_would(MPI_Comm comm, int code, [[maybe_unused]] const char* function) {
  // The library's error most likely follows from ours, whose status the job should end with.
  if (finding_counts().errors > 0 && options().exitcode != 0) {
    inform(0, "the MPI library ends the job: " + error_text(code));
    end_job();
  }
#ifdef OPEN_MPI
  // The portable way would blame MPI_Comm_call_errhandler, where MPICH's code names the culprit.
  ompi_mpi_errors_are_fatal_comm_handler(&comm, &code, function, nullptr);
#else
  if (job.thread_level == MPI_THREAD_MULTIPLE) {
    // MPICH holds its lock around the handler, so not even MPI_Abort may be called.
    std::fflush(stdout);
    std::fprintf(stderr, "Fatal error in MPI on rank %d: %s\n", job.rank, error_text(code).c_str());
    _exit(code);
  }
  PMPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  PMPI_Comm_call_errhandler(comm, code);
#endif
}

}  // namespace

void DeferredErrors::handle(MPI_Comm* comm, int* code, ...) {  // NOLINT(cert-dcl50-cpp)
  const char* function = nullptr;
#ifdef OPEN_MPI
  va_list arguments;
  va_start(arguments, code);
  function = va_arg(arguments, const char*);
  va_end(arguments);
#endif
  const OutsideProgram outside;
  const int kind = class_of_error(*code);
  if (innermost == nullptr || (kind != MPI_ERR_TRUNCATE && kind != MPI_ERR_IN_STATUS))
    return end_job_as_library_would(*comm, *code, function);
  innermost->code_ = innermost->unreturned_ = *code;
  innermost->function_ = function;
}

// The error's own communicator may have gone with its last request.
void DeferredErrors::raise() { end_job_as_library_would(MPI_COMM_WORLD, code_, function_); }

int class_of_error(int code) {
  int kind = MPI_SUCCESS;
  PMPI_Error_class(code, &kind);
  return kind;
}

void install_stand_in() {
  PMPI_Comm_create_errhandler(DeferredErrors::handle, &job.fatal_stand_in);
  for (const MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF}) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    PMPI_Comm_get_errhandler(comm, &handler);
    if (handler == MPI_ERRORS_ARE_FATAL) PMPI_Comm_set_errhandler(comm, job.fatal_stand_in);
    if (handler != MPI_ERRHANDLER_NULL) PMPI_Errhandler_free(&handler);
  }
}

MPI_Errhandler handler_for_library(MPI_Errhandler handler) {
  return job.has_peers && handler == MPI_ERRORS_ARE_FATAL ? job.fatal_stand_in : handler;
}

// The program will free what it gets, so it needs a counted reference: the channel has the handler.
void reveal_handler(MPI_Errhandler* handler) {
  if (!job.has_peers || *handler != job.fatal_stand_in) return;
  PMPI_Errhandler_free(handler);
  PMPI_Comm_get_errhandler(job.peers, handler);
}

}  // namespace mpisan::peers
