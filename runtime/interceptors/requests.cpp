// Waits and tests, and the other functions on requests and statuses.

#include <boost/container/small_vector.hpp>

#include "runtime/library/profilers.h"
#include "runtime/operations/completion.h"
#include "runtime/operations/forms.h"

namespace mpisan {
namespace {

// A wait is a test whose flag is always true, so it has none.
bool is_done(int result, const int* flag) {
  return result == MPI_SUCCESS && (flag == nullptr || *flag != 0);
}

using Forward = FunctionRef<int(MPI_Status*)>;

int complete_all(Call& call, int count, MPI_Request* handles, int* flag, MPI_Status* statuses,
                 Forward forward) {
  Completion completion(call, count, handles);
  statuses = completion.statuses(statuses, count);
  flag == nullptr ? completion.await_all() : peers::poll_now_and_then();
  const int result = peers::DeferredErrors::result_of(forward(statuses));
  if (result != MPI_SUCCESS) {
    for (int index = 0; index < count; ++index) completion.blame(result, index, index);
    completion.failed();
  }
  for (int index = 0; index < count && is_done(result, flag); ++index)
    completion.completed(index, index);
  if (flag == nullptr) completion.await_receives();
  return result;
}

int complete_any(Call& call, int count, MPI_Request* handles, int* index, int* flag,
                 MPI_Status* status, Forward forward) {
  Completion completion(call, count, handles);
  const bool has_index = call.writes(index, 1, "index");
  status = completion.statuses(status, 1);
  int result = MPI_SUCCESS;
  if (flag == nullptr && has_index && completion.can_poll() && !has_profiler_below()) {
    completion.await_any([&] {
      int is_over = 0;
      result = peers::DeferredErrors::result_of(
          MPISAN_DIRECT(PMPI_Testany)(count, handles, index, &is_over, status));
      return result != MPI_SUCCESS || is_over != 0;
    });
  } else {
    peers::poll_now_and_then();
    result = peers::DeferredErrors::result_of(forward(status));
  }
  if (result != MPI_SUCCESS) {
    if (has_index) completion.blame(result, *index, 0);
    completion.failed();
  }
  if (is_done(result, flag)) completion.completed(*index, 0);
  return result;
}

struct Wait {
  static int run(Call& call, auto* next, MPI_Request* handle, MPI_Status* status) {
    return complete_all(call, 1, handle, nullptr, status,
                        [=](MPI_Status* used) { return next(handle, used); });
  }
  static int run(Call& call, auto* next, int count, MPI_Request* handles, MPI_Status* statuses) {
    return complete_all(call, count, handles, nullptr, statuses,
                        [=](MPI_Status* used) { return next(count, handles, used); });
  }
  static int run(Call& call, auto* next, int count, MPI_Request* handles, int* index,
                 MPI_Status* status) {
    return complete_any(call, count, handles, index, nullptr, status,
                        [=](MPI_Status* used) { return next(count, handles, index, used); });
  }
};

struct Test {
  static int run(Call& call, auto* next, MPI_Request* handle, int* flag, MPI_Status* status) {
    call.expect_repeats(1, handle, flag, status);
    call.writes(flag, 1, "flag");
    return complete_all(call, 1, handle, flag, status,
                        [=](MPI_Status* used) { return next(handle, flag, used); });
  }
  static int run(Call& call, auto* next, int count, MPI_Request* handles, int* flag,
                 MPI_Status* statuses) {
    call.expect_repeats(count, handles, flag, statuses);
    call.writes(flag, 1, "flag");
    return complete_all(call, count, handles, flag, statuses,
                        [=](MPI_Status* used) { return next(count, handles, flag, used); });
  }
  static int run(Call& call, auto* next, int count, MPI_Request* handles, int* index, int* flag,
                 MPI_Status* status) {
    call.expect_repeats(count, handles, index, flag, status);
    call.writes(flag, 1, "flag");
    return complete_any(call, count, handles, index, flag, status,
                        [=](MPI_Status* used) { return next(count, handles, index, flag, used); });
  }
};

template <bool is_wait>
struct Some {
  static int run(Call& call, auto* next, int count, MPI_Request* handles, int* done, int* indices,
                 MPI_Status* statuses) {
    call.expect_repeats(count, handles, done, indices, statuses);
    Completion completion(call, count, handles);
    const bool has_results =
        call.writes(done, 1, "outcount") && call.writes(indices, count, "array_of_indices");
    statuses = completion.statuses(statuses, count);
    int result = MPI_SUCCESS;
    if (is_wait && has_results && completion.can_poll() && !has_profiler_below()) {
      completion.await_any([&] {
        result = peers::DeferredErrors::result_of(
            MPISAN_DIRECT(PMPI_Testsome)(count, handles, done, indices, statuses));
        return result != MPI_SUCCESS || *done != 0;
      });
    } else {
      peers::poll_now_and_then();
      result = peers::DeferredErrors::result_of(next(count, handles, done, indices, statuses));
    }
    if (result == MPI_SUCCESS) {
      for (int index = 0; index < *done; ++index) completion.completed(indices[index], index);
      return result;
    }
    const bool is_in_status = has_results && peers::class_of_error(result) == MPI_ERR_IN_STATUS;
    for (int index = 0; is_in_status && index < *done; ++index)
      completion.blame(result, indices[index], index);
    completion.failed();
    return result;
  }
};

// MPI_Request_get_status and its kin are tests that end the loans, but leave the requests.
struct GetStatus {
  static int run(Call& call, auto* next, MPI_Request handle, int* flag, MPI_Status* status) {
    Request* request = requests::find(call, handle);
    MPI_Status own_status;
    call.expect_repeats(1, flag, status);
    call.writes(flag, 1, "flag");
    call.writes_statuses(status, 1);
    if (request != nullptr) request->loans.check_scope(call.caller());
    if (status == MPI_STATUS_IGNORE) status = &own_status;
    peers::poll_now_and_then();
    const int result = next(handle, flag, status);
    if (request != nullptr && is_done(result, flag)) complete(call, *request, status);
    return result;
  }

  // The forms for arrays, of MPI 4.1: each request is asked again by itself.
  static int run(Call& call, auto* next, int count, auto* handles, auto*... results) {
    const int result = next(count, handles, results...);
    for (int index = 0; index < count && result == MPI_SUCCESS; ++index) {
      int flag = 0;
      MPI_Status status;
      Request* request = requests::find(call, handles[index]);
      if (request != nullptr &&
          is_done(PMPI_Request_get_status(handles[index], &flag, &status), &flag)) {
        complete(call, *request, &status);
      }
    }
    return result;
  }
};

void start_one(Call& call, MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) call.object(null_handle("request", "MPI_REQUEST_NULL"));
  Request* request = requests::find(call, handle);
  if (request == nullptr) return;
  if (!request->is_persistent) {
    call.object(other_objection("is given a request that is not persistent"));
  } else if (request->is_active) {
    call.object(other_objection("is given a request that is still active",
                                "complete it before starting it again"));
  } else {
    start(call, *request);
  }
}

void start_all(Call& call, int count, MPI_Request* handles) {
  if (!requests::check_array(call, count, handles)) return;
  for (int index = 0; index < count; ++index) start_one(call, handles[index]);
}

// Open MPI may replace a request whose last message is still on its way.
struct Start {
  static int run(Call& call, auto* next, MPI_Request* handle) {
    auto as_array = [&](int /*count*/, MPI_Request* handles) { return next(handles); };
    return run(call, &as_array, 1, handle);
  }
  static int run(Call& call, auto* next, int count, MPI_Request* handles) {
    start_all(call, count, handles);
    if (call.is_refused()) return (*next)(count, handles);
    const boost::container::small_vector<MPI_Request, 32> before(handles, handles + count);
    const int result = (*next)(count, handles);
    for (int index = 0; index < count; ++index) {
      if (handles[index] != before[index]) requests::rename(before[index], &handles[index]);
    }
    return result;
  }
};

// Null if there is nothing to do or to check.
Request* point_to_point_request(Call& call, MPI_Request* handle) {
  if (!call.writes(handle, 1, "request")) return nullptr;
  if (*handle == MPI_REQUEST_NULL) call.object(null_handle("request", "MPI_REQUEST_NULL"));
  Request* request = requests::find(call, *handle);
  if (request != nullptr && request->is_collective && request->is_active) {
    call.object(tolerated(other_objection("is given the request of a pending collective",
                                          "complete it with a wait or a test")));
  }
  return request;
}

struct Free {
  static int run(Call& call, auto* next, MPI_Request* handle) {
    Request* request = point_to_point_request(call, handle);
    if (request == nullptr) return next(handle);
    const MPI_Request freed = *handle;
    request->is_being_completed = true;
    abandon(*request);
    const int result = next(handle);
    request->is_being_completed = result == MPI_SUCCESS;
    if (result != MPI_SUCCESS) return result;
    request->shared_handle = MPI_REQUEST_NULL;  // A stand-in has itself been freed.
    requests::retire(freed, request, call.origin());
    return result;
  }
};

void cancel(Call& call, MPI_Request* handle) {
  if (Request* request = point_to_point_request(call, handle)) request->traffic.cancel();
}

void no_data(Operation& /*operation*/) {}

using namespace role;

}  // namespace

MPISAN_INTERCEPT(Wait, Wait);
MPISAN_INTERCEPT(Waitall, Wait);
MPISAN_INTERCEPT(Waitany, Wait);
MPISAN_INTERCEPT(Waitsome, Some<true>);
MPISAN_INTERCEPT(Test, Test);
MPISAN_INTERCEPT(Testall, Test);
MPISAN_INTERCEPT(Testany, Test);
MPISAN_INTERCEPT(Testsome, Some<false>);
MPISAN_INTERCEPT(Request_get_status, GetStatus);
MPISAN_INTERCEPT(Request_get_status_all, GetStatus);
MPISAN_INTERCEPT(Request_get_status_any, GetStatus);
MPISAN_INTERCEPT(Request_get_status_some, GetStatus);

MPISAN_INTERCEPT(Start, Start);
MPISAN_INTERCEPT(Startall, Start);
MPISAN_INTERCEPT(Request_free, Free);
MPISAN_INTERCEPT(Cancel, Checked<cancel>);

MPISAN_INTERCEPT(Grequest_start, Nonblocking<no_data>);
MPISAN_INTERCEPT(Buffer_iflush, Nonblocking<no_data>);
MPISAN_INTERCEPT(Comm_iflush_buffer, Nonblocking<no_data>);
MPISAN_INTERCEPT(Session_iflush_buffer, Nonblocking<no_data>);

MPISAN_INTERCEPT_LARGE(Get_count, Roles<StatusIn, Datatype, Out>);
MPISAN_INTERCEPT_LARGE(Get_elements, Roles<StatusIn, Datatype, Out>);
MPISAN_INTERCEPT(Get_elements_x, Roles<StatusIn, Datatype, Out>);
MPISAN_INTERCEPT(Test_cancelled, Roles<StatusIn, Out>);
MPISAN_INTERCEPT(Status_set_cancelled, Roles<StatusIn, Any>);
MPISAN_INTERCEPT_LARGE(Status_set_elements, Roles<StatusIn, Datatype, Size>);
MPISAN_INTERCEPT(Status_set_elements_x, Roles<StatusIn, Datatype, Size>);

}  // namespace mpisan
