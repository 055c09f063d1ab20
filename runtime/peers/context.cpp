#include "runtime/peers/context.h"

#include <array>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "runtime/peers/channel.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/interposers/threads.h"

namespace mpisan::peers {
namespace {

struct Registry {
  std::unordered_map<ContextId, Context*> contexts;
  std::unordered_set<ContextId> uncounted;  // Outlives the contexts, as their messages do.
  std::uint64_t names_proposed = 0;
};

Registry& registry() {
  static Immortal<Registry> instance;
  return *instance;
}

// Asks the library about a rank only when it is needed.
class Group {
 public:
  Group() = default;
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() {
    if (handle_ != MPI_GROUP_NULL && channel::is_open) PMPI_Group_free(&handle_);
  }

  void take(int (*get)(MPI_Comm, MPI_Group*), MPI_Comm comm) {
    get(comm, &handle_);
    PMPI_Group_size(handle_, &size);
  }

  int world_rank(int rank) {
    const auto [entry, is_new] = known_.try_emplace(rank);
    if (is_new) PMPI_Group_translate_ranks(handle_, 1, &rank, world_group(), &entry->second);
    return entry->second;
  }

  bool is_within_world() const { return size == 0 || mpisan::is_within_world(handle_); }

  int size = 0;

 private:
  MPI_Group handle_ = MPI_GROUP_NULL;
  std::unordered_map<int, int> known_;
};

}  // namespace

struct Context::Members {
  explicit Members(MPI_Comm comm) : is_like_world(comm == MPI_COMM_WORLD) {
    int is_inter = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_test_inter(comm, &is_inter);
    local.take(PMPI_Comm_group, comm);
    if (is_inter == 0) return;
    remote.take(PMPI_Comm_remote_group, comm);
    is_remote_first = remote.world_rank(0) < local.world_rank(0);
  }

  Group local;
  Group remote;
  int rank = 0;
  bool is_like_world;
  bool is_remote_first = false;
};

bool may_have_other_callers() {
  return live_program_threads.load(std::memory_order_relaxed) > 0 &&
         (job.thread_level == MPI_THREAD_MULTIPLE || job.open_sessions > 0);
}

Context::Context(ContextId id, std::shared_ptr<Members> members)
    : id(id),
      members_(std::move(members)),
      size_(members_->local.size + members_->remote.size),
      own_index_(members_->rank + (members_->is_remote_first ? members_->remote.size : 0)),
      first_peer_(members_->remote.size == 0 || members_->is_remote_first ? 0
                                                                          : members_->local.size),
      peer_count_(members_->remote.size == 0 ? size_ : members_->remote.size),
      is_like_world_(members_->is_like_world) {
  const Exclusive exclusive;
  registry().contexts[id] = this;
}

Context::~Context() {
  const Exclusive exclusive;
  registry().contexts.erase(id);
}

Context* Context::find(ContextId id) {
  const auto found = registry().contexts.find(id);
  return found == registry().contexts.end() ? nullptr : found->second;
}

ContextPtr Context::make(ContextId id, MPI_Comm comm) {
  const Exclusive exclusive;
  return std::make_shared<Context>(id, std::make_shared<Members>(comm));
}

ContextPtr Context::duplicate(ContextId copy_id) const {
  ContextPtr copy = std::make_shared<Context>(copy_id, members_);
  copy->is_ordered = is_ordered;
  return copy;
}

// The parts of a split share a name, which is harmless: no two ranks meet in more than one.
ContextId Context::name_offspring() const { return mix(id, collectives); }

ContextId Context::agree_on_name(MPI_Comm comm) {
  std::uint64_t proposal = 0;
  bool is_inter = false;
  {
    const Exclusive exclusive;
    const Members members(comm);
    if (!members.local.is_within_world() || !members.remote.is_within_world()) return 0;
    is_inter = members.remote.size != 0;
    proposal = mix(mix(0, job.rank), ++registry().names_proposed);
  }
  // Across groups, each gets the other's result: a second round brings back its own.
  std::uint64_t theirs = 0;
  std::uint64_t ours = 0;
  PMPI_Allreduce(&proposal, &theirs, 1, MPI_UINT64_T, MPI_MAX, comm);
  if (is_inter) PMPI_Allreduce(&theirs, &ours, 1, MPI_UINT64_T, MPI_MAX, comm);
  return mix(0, theirs ^ ours);
}

int Context::translate(int index) const {
  Group& first = members_->is_remote_first ? members_->remote : members_->local;
  Group& second = members_->is_remote_first ? members_->local : members_->remote;
  return index < first.size ? first.world_rank(index) : second.world_rank(index - first.size);
}

bool Context::expects(int source, int tag) const {
  return std::any_of(posted.begin(), posted.end(),
                     [&](const Receive& receive) { return receive.accepts(source, tag); });
}

void Context::read_hints(MPI_Info info) {
  if (info == MPI_INFO_NULL) return;
  std::array<char, 16> value{};
  int is_set = 0;
  PMPI_Info_get(info, "mpi_assert_allow_overtaking", value.size() - 1, value.data(), &is_set);
  const Exclusive exclusive;
  if (is_set != 0 && std::string_view(value.data()) != "false") is_ordered = false;
}

void Context::stop_counting() {
  is_ordered = false;
  registry().uncounted.insert(id);
}

bool Context::is_counted(ContextId id) {
  return registry().uncounted.empty() || !registry().uncounted.contains(id);
}

void adopt_communicator(MPI_Comm comm, ContextId id) {
  auto* entry = Communicators::table.find_live(comm);
  if (id == 0 || entry == nullptr) return;
  entry->state.context = Context::make(id, comm);
  // Hints may be given to the call, or be inherited.
  MPI_Info info = MPI_INFO_NULL;
  PMPI_Comm_get_info(comm, &info);
  entry->state.context->read_hints(info);
  if (info != MPI_INFO_NULL) PMPI_Info_free(&info);
}

}  // namespace mpisan::peers
