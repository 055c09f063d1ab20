#include "runtime/peers/channel.h"

#include <fmt/core.h>
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <vector>

#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers {

Seconds now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<Seconds>(time.tv_sec) + 1e-9 * static_cast<Seconds>(time.tv_nsec);
}

namespace channel {
namespace {

// The notes that the library has not finished sending.
class Outbox {
 public:
  void send(int rank, Topic topic, std::string_view head, std::string_view tail) {
    next_.assign(head.begin(), head.end());
    next_.insert(next_.end(), tail.begin(), tail.end());
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Isend(next_.data(), static_cast<int>(next_.size()), MPI_BYTE, rank,
               static_cast<int>(topic), job.peers, &request);
    if (is_shared_request(request)) return;
    pending_.push_back({request, std::exchange(next_, {})});
    if (pending_.size() >= next_sweep_) sweep();
  }

  void sweep() {
    std::erase_if(pending_, [](Pending& each) {
      int is_done = 0;
      PMPI_Test(&each.request, &is_done, MPI_STATUS_IGNORE);
      return is_done != 0;
    });
    next_sweep_ = 2 * pending_.size() + 16;
  }

  bool empty() const { return pending_.empty(); }

 private:
  struct Pending {
    MPI_Request request;
    std::vector<char> bytes;
  };

  std::vector<char> next_;
  std::vector<Pending> pending_;
  std::size_t next_sweep_ = 0;
};

struct State {
  Outbox outbox;
  std::vector<int> addressees;
  MPI_Request inbox = MPI_REQUEST_NULL;
  std::array<char, longest_tail + 256> note{};
  std::atomic<bool> is_polling{false};  // Guards the inbox.
  bool is_listening = false;
};

struct Addressee {
  bool is_listed = false;
};

State* state = nullptr;
std::array<void (*)(int, WireReader), static_cast<int>(Topic::farewell) + 1> handlers{};

bool has_completed(MPI_Request& request) {
  int is_done = 0;
  PMPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  return is_done != 0;
}

// MPI_Init ends at about the same time everywhere. A nonblocking collective matches none of the
// blocking ones that a rank without mpisan may be in, so it cannot harm them.
void await_other_ranks(MPI_Request request) {
  const Seconds patience = std::min(8.0 + job.size / 4.0, 120.0);
  const Seconds begin = now();
  while (!has_completed(request)) {
    if (now() - begin > 0.02) usleep(200);
    if (now() - begin < patience) continue;
    refuse_to_run(fmt::format(
        "rank {} has waited {:.0f} s after MPI_Init for ranks that run without mpisan. Start those "
        "with 'mpisan run' too, or set MPISAN_OPTIONS=peers=0 on every rank to do without the "
        "checks across ranks.",
        job.rank, patience));
  }
}

void poll_until_complete(MPI_Request request) {
  while (!has_completed(request)) poll();
}

}  // namespace

void open() {
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Comm_idup(MPI_COMM_WORLD, &job.peers, &request);
  await_other_ranks(request);
  PMPI_Comm_set_errhandler(job.peers, MPI_ERRORS_ARE_FATAL);
  slowness = shadow().tracks_definedness() ? 4 : 1;
  PMPI_Iallreduce(MPI_IN_PLACE, &slowness, 1, MPI_INT, MPI_MAX, job.peers, &request);
  await_other_ranks(request);

  static Immortal<State> storage;
  state = &*storage;
  PMPI_Recv_init(state->note.data(), state->note.size(), MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG,
                 job.peers, &state->inbox);
  job.has_peers = is_open = true;
}

// A synchronous send completes once its receiver has read all that came before it.
void drain() {
  const Exclusive exclusive;
  std::vector<MPI_Request> farewells(state->addressees.size());
  for (std::size_t index = 0; index < farewells.size(); ++index) {
    PMPI_Issend(nullptr, 0, MPI_BYTE, state->addressees[index], static_cast<int>(Topic::farewell),
                job.peers, &farewells[index]);
  }
  for (const MPI_Request farewell : farewells) poll_until_complete(farewell);
  MPI_Request everyone = MPI_REQUEST_NULL;
  PMPI_Ibarrier(job.peers, &everyone);
  poll_until_complete(everyone);
}

void close() {
  const Exclusive exclusive;
  handlers = {};
  drain();
  while (!state->outbox.empty()) state->outbox.sweep();
  if (state->is_listening) {
    PMPI_Cancel(&state->inbox);
    PMPI_Wait(&state->inbox, MPI_STATUS_IGNORE);
  }
  PMPI_Request_free(&state->inbox);
  is_open = false;
}

void send_bytes(int rank, Topic topic, std::string_view head, std::string_view tail) {
  if (!is_open) return;
  if (!std::exchange(state_for<Addressee>(rank).is_listed, true)) state->addressees.push_back(rank);
  state->outbox.send(rank, topic, head, tail.substr(0, longest_tail));
}

void listen_for(Topic topic, void (*handler)(int from, WireReader wire)) {
  handlers[static_cast<int>(topic)] = handler;
}

// The test may yield the processor, so it is made without the lock that other threads need.
bool poll_one() {
  if (!is_open) return false;
  if (state->is_polling.exchange(true, std::memory_order_acquire)) {
    if (program_has_threads) sched_yield();
    return false;
  }
  // Posted only now, when there is time to spare, rather than after the last note.
  if (!std::exchange(state->is_listening, true)) PMPI_Start(&state->inbox);
  int has_note = 0;
  MPI_Status status;
  PMPI_Test(&state->inbox, &has_note, &status);
  if (has_note != 0) {
    const Exclusive exclusive;
    state->is_listening = false;
    int length = 0;
    PMPI_Get_count(&status, MPI_BYTE, &length);
    if (const auto handler = handlers[status.MPI_TAG])
      handler(status.MPI_SOURCE, WireReader({state->note.data(), static_cast<size_t>(length)}));
  }
  state->is_polling.store(false, std::memory_order_release);
  return has_note != 0;
}

void poll() {
  // A flood of notes must not keep this rank from its own work.
  constexpr int most_notes = 4096;
  for (int notes = 0; notes < most_notes && poll_one();) ++notes;
}

bool poll_until(Seconds patience, FunctionRef<bool()> is_done) {
  const Seconds deadline = now() + patience * slowness;
  for (;; poll()) {
    const Exclusive exclusive;
    if (is_done()) return true;
    if (now() > deadline) return false;
  }
}

}  // namespace channel
}  // namespace mpisan::peers
