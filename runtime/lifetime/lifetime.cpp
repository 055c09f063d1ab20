#include "runtime/lifetime/lifetime.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/job/job.h"
#include "runtime/lifetime/leaks.h"
#include "runtime/operations/request.h"
#include "runtime/peers/peers.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/exchange/undefined.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/interposers/allocator.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/options/options.h"
#include "sanitizer/process/preload.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/backends.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

int (*postponed_finalize)() = nullptr;

std::vector<int>& self_attributes() {
  static Immortal<std::vector<int>> keyvals;
  return *keyvals;
}

bool is_in_job() { return job.process == getpid(); }

void flush_programs_output() {
  std::fflush(nullptr);
  if (void* flush_units = dlsym(RTLD_DEFAULT, "_gfortran_flush_i4")) {
    reinterpret_cast<void (*)(const int*)>(flush_units)(nullptr);
  }
}

void abort_job(int status) {
  std::fflush(stdout);
  // Other ranks often have the same fault to report, and launchers drop what they have not read.
  constexpr useconds_t grace = 300'000;
  usleep(grace);
  finish_reporting();
  int is_initialized = 0;
  int is_finalized = 0;
  PMPI_Initialized(&is_initialized);
  PMPI_Finalized(&is_finalized);
  if (is_initialized != 0 && is_finalized == 0) PMPI_Abort(MPI_COMM_WORLD, status);
}

// A child has none of the other threads, which may hold our locks, and may not call MPI.
void forget_job_in_child() {
  if (this_thread.depth++ == 0) shadow().mute();
  heap::on_lent_block_freed = [](Range, const Frame&, bool) { return false; };
}

void prepare_job() {
  verify_linkage();
  stop_preloading_children();
  job.counts_calls = options().verbosity > 0;
  if (std::exchange(job.process, getpid()) == 0)
    pthread_atfork(nullptr, nullptr, forget_job_in_child);
  set_job_ender(abort_job);
}

void finish_postponed_finalize();

void join_world(const Origin& origin) {
  job.initialized_by = origin;
  job.main_thread = pthread_self();
  PMPI_Query_thread(&job.thread_level);
  PMPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &job.size);
  int* largest_tag = nullptr;
  int is_set = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &is_set);
  if (is_set != 0) job.largest_tag = *largest_tag;
  set_job_size(job.size);
  set_reporting_rank(job.rank);
  peers::start();
  if (job.has_peers) PMPI_Comm_dup(MPI_COMM_WORLD, &job.window_peers);
  job.phase = Job::Phase::running;
  // Newer MPICH takes leave of its launcher in an exit handler, and only if it is finalized by
  // then. Otherwise the launcher kills the other ranks, and their exit status is lost.
  if (!is_open_mpi) std::atexit(finish_postponed_finalize);
}

// As MPI_Finalize would. An attribute may be gone already, and its keyval too.
void delete_self_attributes() {
  if (self_attributes().empty()) return;
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  while (!self_attributes().empty()) {
    const int keyval = self_attributes().back();
    self_attributes().pop_back();
    PMPI_Comm_delete_attr(MPI_COMM_SELF, keyval);
  }
}

bool any_rank(bool is_true_here) {
  int is_true = is_true_here ? 1 : 0;
  if (!job.has_peers) return false;
  PMPI_Allreduce(MPI_IN_PLACE, &is_true, 1, MPI_INT, MPI_MAX, job.peers);
  return is_true != 0;
}

// After the program's exit handlers, and before the MPI library's own.
[[gnu::destructor]] void finish_postponed_finalize() {
  if (postponed_finalize == nullptr || !is_in_job()) return;
  const OutsideProgram outside;
  flush_programs_output();
  MPI_Request everyone = MPI_REQUEST_NULL;
  PMPI_Ibarrier(job.peers, &everyone);
  while (!has_completed(everyone)) usleep(1000);
  PMPI_Comm_free(&job.peers);
  std::exchange(postponed_finalize, nullptr)();
}

// Registered before the C library's own handler, so it runs after every destructor: some programs
// call MPI_Finalize from one.
void at_last_exit(int status, void* /*data*/) {
  if (!is_in_job()) return;
  {
    const OutsideProgram outside;
    report_logged_accesses(MPISAN_CALLER_FRAME());
    name_senders_of_undefined();
    if (job.phase == Job::Phase::running && status == 0) {
      report({Kind::missing_finalize,
              Severity::error,
              "the process ends without MPI_Finalize",
              {{"cause",
                fmt::format(
                    "the stack shows its {}; a return from main, exit or stop skips MPI_Finalize",
                    job.initialized_by.function)},
               {"fix", "call MPI_Finalize on every way out, or MPI_Abort to give up"}}},
             {job.initialized_by.site});
    }
    finish_reporting();
    const FindingCounts found = finding_counts();
    inform(1, fmt::format("{} mode, {}: {} calls checked, {} errors, {} warnings", shadow().mode(),
                          library_name, job.calls_checked.load(), found.errors, found.warnings));
    if (found.errors == 0 || options().exitcode == 0) return;
  }
  shadow().before_exit();
  std::fflush(nullptr);
  // Peers that are past the barrier need only a moment more.
  constexpr useconds_t grace = 200'000;
  if (job.size > 1) usleep(grace);
  _exit(options().exitcode);
}

[[gnu::constructor]] void start_runtime() {
  choose_shadow();
  const OutsideProgram outside;
  start_loans();
  start_allocator_interposer();
  verify_linkage();
  on_exit(at_last_exit, nullptr);
}

}  // namespace

int initialize(Call& call, FunctionRef<int()> forward) {
  prepare_job();
  if (job.phase != Job::Phase::before_init) {
    Objection objection = other_objection("is called a second time", "ask MPI_Initialized first");
    objection.notes.insert(objection.notes.begin(),
                           {"cause", "MPI was initialized", "", job.initialized_by.site});
    call.object(objection);
  }
  const int result = forward();
  if (result == MPI_SUCCESS && job.phase == Job::Phase::before_init) join_world(call.origin());
  return result;
}

int open_session(FunctionRef<int()> forward) {
  prepare_job();
  // A session has a thread level of its own, which is not checked.
  job.thread_level = MPI_THREAD_MULTIPLE;
  const int result = forward();
  if (result == MPI_SUCCESS) ++job.open_sessions;
  return result;
}

int finalize(Call& call, int (*forward)()) {
  if (job.phase != Job::Phase::running) return forward();
  call.check_thread();
  report_logged_accesses(call.caller().frame);
  // Libraries communicate, complete and free in callbacks on MPI_COMM_SELF, so what is left can
  // be judged only after those.
  if (job.has_peers) delete_self_attributes();
  peers::finish(call);
  requests::free_stand_ins();
  int result = MPI_SUCCESS;
  if (any_rank(finding_counts().errors > 0 || has_unfinished_work())) {
    postponed_finalize = forward;
  } else {
    if (std::exchange(job.has_peers, false)) PMPI_Comm_free(&job.peers);
    result = forward();
  }
  if (job.open_sessions == 0) report_leaks();
  job.finalized_by = call.origin();
  job.phase = Job::Phase::finalized;
  return result;
}

void note_self_attribute(int keyval) {
  static constinit Lock lock;
  const Guard guard(lock);
  std::erase(self_attributes(), keyval);
  self_attributes().push_back(keyval);
}

}  // namespace mpisan
