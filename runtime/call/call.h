#pragma once

#include <mpi.h>

#include <array>
#include <type_traits>

#include "runtime/call/objections.h"
#include "runtime/datatypes/datatypes.h"
#include "runtime/handles/handles.h"
#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "sanitizer/base/thread_state.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/one_sided/contacts.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/transfer/plain_types.h"

namespace mpisan {

// One call from the program into MPI: who made it, and the checks of its handles and arguments.
// Each check returns null or false for an argument that is not to be used any further.
class Call {
 public:
  // `frame` called the interceptor.
  Call(const char* function, const Frame& frame);
  ~Call() {
    if (held_ != nullptr || is_counted_as_inside_) [[unlikely]]
      clean_up();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Caller& caller() const { return caller_; }
  Origin origin() const { return caller_.origin(); }
  // Pointer arguments other than buffers may then be the binding's temporaries.
  bool is_through_binding() const { return is_through_binding_; }

  // That MPI is running. Only a few functions work without.
  bool check_phase() {
    return job.phase.load(std::memory_order_acquire) == Job::Phase::running || check_other_phase();
  }
  // That the thread level lets this thread communicate now.
  void check_thread() {
    if (program_has_threads.load(std::memory_order_relaxed)) check_thread_level();
  }

  template <class Class>
  typename Class::Table::Entry* handle(typename Class::Handle handle,
                                       const char* argument = Class::noun) {
    auto* entry = Class::table.find_live(handle);
    return entry != nullptr ? entry : unknown_handle<Class>(handle, argument);
  }

  // The first communicator, file or window also decides who handles the call's errors.
  CommunicatorState* communicator(MPI_Comm comm, const char* argument = "communicator") {
    contacts.exchange();
    return local_communicator(comm, argument);
  }
  // For a call that can tell no other rank anything, and so orders no one-sided accesses.
  CommunicatorState* local_communicator(MPI_Comm comm, const char* argument = "communicator") {
    auto* entry = handle<Communicators>(comm, argument);
    if (entry == nullptr) return nullptr;
    set_errors_return(communicator_returns_errors, key_of(comm));
    return &entry->state;
  }
  FileState* file(MPI_File file);
  void errors_go_to(MPI_File file);
  void set_errors_return(bool (*errors_return)(std::uint64_t handle), std::uint64_t handle) {
    if (errors_return_ != nullptr) return;
    errors_return_ = errors_return;
    error_handle_ = handle;
  }

  DatatypeEntry* datatype(MPI_Datatype datatype, const char* argument = "datatype");
  const DatatypeState* committed_datatype(MPI_Datatype datatype,
                                          const char* argument = "datatype") {
    const DatatypeEntry* entry = datatype_table().find_live(datatype);
    return entry != nullptr && entry->state.committed ? &entry->state
                                                      : doubtful_datatype(datatype, argument);
  }

  bool count(Count value, const char* argument = "count") {
    return value >= 0 || object_to_negative(value, argument);
  }
  bool within(Count value, Count lowest, Count highest, const char* argument) {
    return (value >= lowest && value <= highest) ||
           object_to_range(value, lowest, highest, argument);
  }

  // For a call that programs spin on, with all the arguments that bear on its results. Their checks
  // are skipped if the same call has passed them, and this thread has freed nothing since.
  void expect_repeats(int count, const auto*... pointers) {
    if (shadow().has_memory()) return;
    const std::uint64_t key =
        fingerprint(caller_.frame.site.return_address, caller_.frame.stack_pointer, heap::removals,
                    count, address_of(pointers)...);
    own_key_ = &passed_calls_[key >> (64 - passed_call_bits)];
    is_repeat_ = std::exchange(*own_key_, key) == key;
  }

  // `length` values that the library reads or writes through a pointer argument.
  template <class Value>
  bool reads(const Value* values, Count length, const char* argument) {
    return use(region_of(values, length), Access::read, argument);
  }
  template <class Value>
  bool writes(Value* values, Count length, const char* argument) {
    if (is_repeat_ || length <= 0) return true;
    const Offset size = length * Offset{sizeof(Value)};
    return is_proven_result(address_of(values), size, argument, caller_) ||
           check_result(address_of(values), size, argument);
  }
  bool writes_statuses(MPI_Status* statuses, Count length, const char* argument = "status") {
    return is_ignored(statuses) || writes(statuses, length, argument);
  }
  bool use(const Region& region, Access access, const char* argument, Transfer* checked = nullptr);

  template <class Value>
  static Region region_of(const Value* values, Count length) {
    if constexpr (std::is_integral_v<Value> && sizeof(Value) > 1) {
      return {address_of(values), length, &plain_integer<Value>()};
    } else {
      return {address_of(values), length * Offset{sizeof(Value)}, &plain_byte()};
    }
  }

  // Reports it now, or where errors return to the program, once the library has not refused the
  // call. Always false.
  [[gnu::cold, gnu::noinline]] bool object(Objection objection);
  // The library is expected to refuse the call.
  bool is_refused() const { return is_refused_; }
  // Whether the program, rather than the end of the job, gets this call's errors.
  bool errors_return() const;

  // Takes the library's result, and gives it back.
  int finish(int result) {
    if (held_ != nullptr && result == MPI_SUCCESS) [[unlikely]]
      report_held();
    return result;
  }

  // Whether a handle that has no live entry is valid all the same.
  template <class Class>
  [[gnu::noinline]] bool admit(typename Class::Handle handle, const HandleLife* life,
                               const char* argument) {
    if (handle == Class::null()) return object(null_handle(argument, Class::null_name));
    // The library hands callbacks its own copies, and objects whose end it has put off.
    const bool is_stale =
        life != nullptr && life->freed.site && !is_in_callback() && !handles_may_be_made_unseen();
    if (!is_stale && is_plausible_handle(handle, Class::null())) return true;
    Objection objection = is_stale ? stale_handle(argument, Class::noun, *life)
                                   : garbage_handle(argument, Class::noun);
    objection.library_may_refuse =
        library_detects_stale<typename Class::Handle> || key_of(handle) == 0;
    return object(std::move(objection));
  }

 private:
  // What is rare stays out of line, so that the checks above need no stack frame.
  template <class Class>
  [[gnu::cold, gnu::noinline]] typename Class::Table::Entry* unknown_handle(
      typename Class::Handle handle, const char* argument) {
    return admit<Class>(handle, Class::table.find(handle), argument) ? &Class::discover(handle)
                                                                     : nullptr;
  }
  [[gnu::cold]] const DatatypeState* doubtful_datatype(MPI_Datatype datatype, const char* argument);
  [[gnu::cold]] bool object_to_negative(Count value, const char* argument);
  [[gnu::cold]] bool object_to_range(Count value, Count lowest, Count highest,
                                     const char* argument);
  bool check_result(Address begin, Offset size, const char* argument);
  static bool is_in_callback() { return this_thread.depth > 1 || this_thread.in_reduction; }
  bool check_other_phase();
  void check_thread_level();
  void leave_binding();
  void clean_up();

  static bool communicator_returns_errors(std::uint64_t key);
  void report_now(const Objection& objection) const;
  void report_held();

  static constexpr int passed_call_bits = 4;
  static inline constinit thread_local std::array<std::uint64_t, 1 << passed_call_bits>
      passed_calls_{};

  Caller caller_;
  // Owned, but by hand: a smart pointer's destructor would be inlined into each interceptor.
  Objection* held_ = nullptr;
  bool (*errors_return_)(std::uint64_t handle) = nullptr;
  std::uint64_t error_handle_ = 0;
  std::uint64_t* own_key_ = nullptr;  // Among the passed calls, until a result is in doubt.
  bool is_repeat_ = false;
  bool is_through_binding_ = false;
  bool is_refused_ = false;
  bool is_counted_as_inside_ = false;
};

// Whether errors that go to this handler come back to the program. It frees the handle.
bool returns_errors(MPI_Errhandler handler);

template <class Handle>
Handle handle_from_key(std::uint64_t key) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<Handle>(key);
  } else {
    return static_cast<Handle>(key);
  }
}

}  // namespace mpisan
