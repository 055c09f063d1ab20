#include "runtime/peers/fatal_errors.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <string>

#include "runtime/job/job.h"
#include "runtime/library/library.h"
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

// MPI gives a handler no pointer of its own, so each relay is a function apart. Further handlers go
// without, and may hear of an error twice.
constexpr std::size_t most_relays = 32;
constinit std::array<std::atomic<MPI_Comm_errhandler_function*>, most_relays> relayed{};

// Open MPI adds a function's name and a null pointer, and MPICH a zero.
template <std::size_t index>
void relay(MPI_Comm* comm, int* code, ...) {  // NOLINT(cert-dcl50-cpp)
  va_list arguments;
  va_start(arguments, code);
  const char* name = is_open_mpi ? va_arg(arguments, const char*) : nullptr;
  va_end(arguments);
  if (!DeferredErrors::absorbs(*code)) relayed[index].load()(comm, code, name, nullptr);
}

constexpr auto relays = []<std::size_t... index>(std::index_sequence<index...>) {
  return std::array{&relay<index>...};
}
(std::make_index_sequence<most_relays>());

}  // namespace

MPI_Comm_errhandler_function* relay_for(MPI_Comm_errhandler_function* function) {
  for (std::size_t index = 0; index < most_relays && function != nullptr; ++index) {
    MPI_Comm_errhandler_function* holder = nullptr;
    if (relayed[index].compare_exchange_strong(holder, function) || holder == function)
      return relays[index];
  }
  return function;
}

bool DeferredErrors::absorbs(int code) {
  if (innermost == nullptr || !innermost->is_quiet_) return false;
  innermost->unreturned_ = code;
  return true;
}

void DeferredErrors::handle(MPI_Comm* comm, int* code, ...) {  // NOLINT(cert-dcl50-cpp)
  if (absorbs(*code)) return;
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
