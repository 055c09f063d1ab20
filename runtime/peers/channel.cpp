#include "runtime/peers/channel.h"

#include <fmt/core.h>
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <vector>

#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers {

Seconds now() {
  return std::chrono::duration<Seconds>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

namespace channel {
namespace {

// The notes that the library has not finished sending.
class Outbox {
 public:
  // The first byte of a note is its topic plus 1.
  char* draft(std::size_t size) {
    size_ = size + 1;
    if (next_.size() < size_) next_.resize(size_);
    return next_.data() + 1;
  }

  void send(int rank, Topic topic) {
    next_[0] = static_cast<char>(static_cast<int>(topic) + 1);
    MPI_Request request = MPI_REQUEST_NULL;
    MPISAN_DIRECT(PMPI_Isend)
    (next_.data(), static_cast<int>(size_), MPI_BYTE, rank, 0, job.peers, &request);
    if (!is_shared_request(request)) keep(request);
  }

  [[gnu::noinline]] void keep(MPI_Request request) {
    pending_.push_back({request, std::exchange(next_, {})});
    if (pending_.size() >= next_sweep_ && may_make_progress()) sweep();
  }

  void sweep() {
    std::erase_if(pending_, [](Pending& each) { return has_completed(each.request); });
    next_sweep_ = 2 * pending_.size() + 16;
  }

  bool empty() const { return pending_.empty(); }

 private:
  struct Pending {
    MPI_Request request;
    std::vector<char> bytes;
  };

  std::vector<char> next_;
  std::size_t size_ = 0;
  std::vector<Pending> pending_;
  std::size_t next_sweep_ = 0;
};

struct State {
  Outbox outbox;
  std::vector<int> addressees;
  MPI_Request inbox = MPI_REQUEST_NULL;
  std::array<char, longest_tail + 256> note{};  // Its first byte is 0 while the inbox is empty.
  std::atomic<bool> is_polling{false};          // Guards the inbox.
  bool is_listening = false;
};

struct Addressee {
  bool is_listed = false;
};

State* state = nullptr;
std::array<void (*)(int, WireReader), static_cast<int>(Topic::count)> handlers{};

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
  PMPI_Recv_init(state->note.data(), state->note.size(), MPI_BYTE, MPI_ANY_SOURCE, 0, job.peers,
                 &state->inbox);
  job.has_peers = is_open = true;
}

// Handlers never see an empty note. A synchronous send completes once its receiver has read all
// that came before it.
void drain() {
  const Exclusive exclusive;
  std::vector<MPI_Request> farewells(state->addressees.size());
  for (std::size_t index = 0; index < farewells.size(); ++index) {
    PMPI_Issend(nullptr, 0, MPI_BYTE, state->addressees[index], 0, job.peers, &farewells[index]);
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

bool may_make_progress() {
  return !is_open_mpi || open_duplications.load(std::memory_order_relaxed) == 0;
}

char* draft(std::size_t size) { return state->outbox.draft(size); }

void send_draft(int rank, Topic topic) {
  if (!std::exchange(state_for<Addressee>(rank).is_listed, true)) state->addressees.push_back(rank);
  state->outbox.send(rank, topic);
}

void listen_for(Topic topic, void (*handler)(int from, WireReader wire)) {
  handlers[static_cast<int>(topic)] = handler;
}

// The test may yield the processor, so it is made without the lock that other threads need.
bool poll_one() {
  if (!is_open) return false;
  const bool was_polling = program_has_threads.load(std::memory_order_relaxed)
                               ? state->is_polling.exchange(true, std::memory_order_acquire)
                               : state->is_polling.load(std::memory_order_relaxed);
  if (was_polling) {
    if (program_has_threads) sched_yield();
    return false;
  }
  state->is_polling.store(true, std::memory_order_relaxed);
  // Posted only now, when there is time to spare, rather than after the last note.
  if (!std::exchange(state->is_listening, true)) {
    state->note[0] = 0;
    MPISAN_DIRECT(PMPI_Start)(&state->inbox);
  }
  int has_note = 0;
  MPI_Status status;
  MPISAN_DIRECT(PMPI_Test)(&state->inbox, &has_note, &status);
  if (has_note != 0) {
    const Exclusive exclusive;
    state->is_listening = false;
    const auto length = static_cast<std::size_t>(bytes_of_message(status));
    if (const auto handler = length == 0 ? nullptr : handlers[state->note[0] - 1])
      handler(status.MPI_SOURCE, WireReader({state->note.data() + 1, length - 1}));
  }
  state->is_polling.store(false, std::memory_order_release);
  return has_note != 0;
}

// Looking into a pending receive is no more than a hint, and not to be done beside other threads.
void poll_if_delivered() {
  if (is_open && (program_has_threads || !state->is_listening || state->note[0] != 0)) poll();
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
