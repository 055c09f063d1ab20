#include "runtime/call/call.h"

#include <fmt/core.h>

#include "sanitizer/base/thread_state.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/bindings.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

constinit std::atomic<int> serialized_callers{0};
constinit thread_local int own_serialized_calls = 0;  // A callback may call MPI again.

bool file_returns_errors(std::uint64_t key) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_File_get_errhandler(handle_from_key<MPI_File>(key), &handler);
  return returns_errors(handler);
}

}  // namespace

bool returns_errors(MPI_Errhandler handler) {
  bool ends_job = handler == MPI_ERRORS_ARE_FATAL || handler == job.fatal_stand_in;
#ifdef MPI_ERRORS_ABORT
  ends_job = ends_job || handler == MPI_ERRORS_ABORT;
#endif
  if (handler != MPI_ERRHANDLER_NULL) PMPI_Errhandler_free(&handler);
  return !ends_job;
}

bool Call::communicator_returns_errors(std::uint64_t key) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Comm_get_errhandler(handle_from_key<MPI_Comm>(key), &handler);
  return returns_errors(handler);
}

Call::Call(const char* function, const Frame& frame)
    : caller_{function, {frame.site, frame.stack_pointer, frame.frame_pointer}} {
  this_thread.calls_mpi = true;
  if (job.counts_calls) job.calls_checked.fetch_add(1, std::memory_order_relaxed);
  const Binding* known = known_bindings.find(frame.site.return_address);
  if (known == nullptr || *known != Binding::none) {
    leave_binding();
  } else {
    check_returned_frames(caller_);
  }
}

[[gnu::noinline]] void Call::leave_binding() {
  const UserFrame user = user_frame(caller_.frame);
  caller_.frame = user.frame;
  is_through_binding_ = user.through_binding;
  check_returned_frames(caller_);
}

void Call::clean_up() {
  delete held_;
  if (is_counted_as_inside_ && --own_serialized_calls == 0) --serialized_callers;
}

bool Call::check_other_phase() {
  if (job.open_sessions > 0) return true;
  if (job.phase == Job::Phase::finalized)
    return object(called_after_finalize(job.finalized_by.site));
  // Something that we do not intercept may have started MPI.
  int is_initialized = 0;
  PMPI_Initialized(&is_initialized);
  return is_initialized != 0 || object(called_before_init());
}

void Call::check_thread_level() {
  if (job.thread_level == MPI_THREAD_MULTIPLE) return;
  const auto is_new = [&] { return !was_reported(Kind::invalid_argument, caller_.frame.site); };
  if (job.thread_level == MPI_THREAD_SERIALIZED) {
    if (std::exchange(is_counted_as_inside_, true) || own_serialized_calls++ > 0) return;
    if (serialized_callers++ > 0 && is_new()) object(called_concurrently(job.initialized_by));
  } else if (pthread_equal(pthread_self(), job.main_thread) == 0 && is_new()) {
    const bool is_single = job.thread_level == MPI_THREAD_SINGLE;
    object(called_from_other_thread(is_single ? "MPI_THREAD_SINGLE" : "MPI_THREAD_FUNNELED",
                                    job.initialized_by));
  }
}

bool Call::object_to_negative(Count value, const char* argument) {
  return object(negative(argument, value));
}

bool Call::object_to_range(Count value, Count lowest, Count highest, const char* argument) {
  return object(out_of_range(argument, value, lowest, highest));
}

void Call::errors_go_to(MPI_File file) { set_errors_return(file_returns_errors, key_of(file)); }

FileState* Call::file(MPI_File file) {
  contacts.exchange();
  errors_go_to(Files::table.find_live(file) != nullptr ? file : MPI_FILE_NULL);
  auto* entry = handle<Files>(file);
  return entry == nullptr ? nullptr : &entry->state;
}

DatatypeEntry* Call::datatype(MPI_Datatype datatype, const char* argument) {
  DatatypeEntry* entry = datatype_table().find(datatype);
  if (entry != nullptr && entry->is_live()) [[likely]]
    return entry;
  // A freed datatype lives on for a pending reduction's callback, or until its parent's end.
  if (entry != nullptr && is_in_callback()) return nullptr;
  return admit<Datatypes>(datatype, entry, argument) ? &find_datatype(datatype) : nullptr;
}

const DatatypeState* Call::doubtful_datatype(MPI_Datatype datatype, const char* argument) {
  const DatatypeEntry* entry = this->datatype(datatype, argument);
  if (entry == nullptr) return nullptr;
  if (entry->state.committed) return &entry->state;
  object(uncommitted_datatype(argument, entry->state.typemap.get(), *entry));
  return nullptr;
}

[[gnu::noinline]] bool Call::use(const Region& region, Access access, const char* argument,
                                 Transfer* checked) {
  if (region.count <= 0) return true;
  if (region.origin == 0) return object(null_pointer(argument));
  const Transfer transfer = check_argument(region, access, argument, caller_);
  if (checked != nullptr) *checked = transfer;
  return transfer.placement.kind != Placement::Kind::unsound;
}

bool Call::check_result(Address begin, Offset size, const char* argument) {
  if (own_key_ != nullptr) *own_key_ = 0;
  return use({begin, size, &plain_byte()}, Access::write, argument);
}

bool Call::errors_return() const {
  if (errors_return_ != nullptr) return errors_return_(error_handle_);
  if (job.phase != Job::Phase::running) return true;
  // MPI 4 moved the errors that belong to no object from the world's handler to MPI_COMM_SELF's.
  return communicator_returns_errors(key_of(MPI_COMM_WORLD)) ||
         communicator_returns_errors(key_of(MPI_COMM_SELF));
}

bool Call::object(Objection objection) {
  is_refused_ = is_refused_ || objection.is_fatal;
  if (!objection.library_may_refuse || !errors_return()) {
    report_now(objection);
  } else if (held_ == nullptr) {
    held_ = new Objection(tolerated(std::move(objection)));
  }
  return false;
}

void Call::report_now(const Objection& objection) const {
  if (!objection.is_fatal && was_reported(objection.kind, caller_.frame.site)) return;
  report({objection.kind, objection.is_fatal ? Severity::fatal : Severity::error,
          fmt::format("{} {}", caller_.function, objection.problem), objection.notes},
         backtrace(caller_.frame));
}

void Call::report_held() { report_now(*held_); }

}  // namespace mpisan
