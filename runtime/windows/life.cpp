#include "runtime/windows/life.h"

#include <algorithm>
#include <array>

#include "runtime/call/forms.h"
#include "runtime/job/job.h"
#include "runtime/peers/agreement.h"
#include "runtime/windows/handle.h"
#include "runtime/windows/synchronization.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/process/peek.h"

namespace mpisan {
namespace {

struct Listed {
  std::shared_ptr<Window> window;
  MPI_Comm comm;
  std::uint32_t comm_generation;  // 0 if the communicator cannot be told from a later one.
  // With MPI_THREAD_MULTIPLE, ranks may differ in which windows they have at a barrier.
  bool meets_at_barriers;
};

constinit Lock list_lock;

// In the order of their making.
std::vector<Listed>& live_windows() {
  static Immortal<std::vector<Listed>> windows;
  return *windows;
}

// A passive target takes no part in an access, so it learns what was written only when the phase
// ends. If it may hear of it sooner, all of the window must count as written.
void take_windows_for_written() {
  const Guard guard(list_lock);
  for (const Listed& listed : live_windows()) {
    Window& window = *listed.window;
    if (!window.expects_touches && !window.is_taken_for_written.exchange(true))
      window.memory.define_all();
  }
}

// The accesses that it has logged must be dated before the contact.
void keep_up_with_memcheck(bool is_hearing) {
  report_logged_accesses(MPISAN_CALLER_FRAME());
  if (is_hearing) take_windows_for_written();
}

// Memory for gets alone may be read-only. Some programs expose all there is, from MPI_BOTTOM on.
Transfer check_memory(Call& call, const void* base, Offset size) {
  constexpr Offset whole_address_space = Offset{1} << 40;
  if (size == 0 || (base == MPI_BOTTOM && size >= whole_address_space)) return {};
  if (base == nullptr) {
    call.object(null_pointer("base"));
    return {};
  }
  Transfer space{{address_of(base), size, &plain_byte()}, address_of(base), "base"};
  space.role = Transfer::Role::argument;
  space.may_be_partial = true;
  check_transfer(space, call.caller());
  return space;
}

// Each window may be a new mapping, so asking for its place would read the whole table of them
// anew.
Transfer allocated_memory(Range bytes) {
  Transfer space{{bytes.begin, bytes.size(), &plain_byte()}, bytes.begin, "baseptr"};
  char first = 0;
  const bool is_host_memory = !bytes.empty() && peek_bytes(bytes.begin, &first, 1);
  if (is_host_memory) space.placement = {.kind = Placement::Kind::foreign, .span = bytes};
  return space;
}

void expose(Call& call, Window& window, const Transfer& space) {
  if (space.placement.kind == Placement::Kind::unsound) return;
  const Frame& frame = call.caller().frame;
  const Range bytes = window.own_bytes;
  Buffer buffer{space.argument, bytes.begin, {}, {}};
  if (window.flavor == Flavor::created) {
    buffer = identify_buffer(space.argument, bytes.begin, frame);
  } else {
    buffer.variable = find_variable(bytes.begin, bytes, frame);
    if (window.flavor == Flavor::allocated) buffer.object = {bytes, Storage::mapped};
  }
  window.memory.add(space, buffer.object ? buffer.object->bytes : Range{}, call.caller());
  window.memory.identify(std::move(buffer), window.own_extent.unit);
}

// Collective. Whether no rank lets several threads call MPI at once.
bool agree(Window& window, MPI_Comm comm) {
  if (window.flavor == Flavor::dynamic)
    window.attachments = std::make_unique<Attachments>(comm, window.rank);
  const auto [size, unit] = window.own_extent;
  std::array<std::int64_t, 6> largest{size,
                                      -size,
                                      unit,
                                      -unit,
                                      window.rank == 0 ? Courier::fresh_tag() : 0,
                                      job.thread_level == MPI_THREAD_MULTIPLE ? 1 : 0};
  PMPI_Allreduce(MPI_IN_PLACE, largest.data(), largest.size(), MPI_INT64_T, MPI_MAX, comm);
  const auto [most_bytes, fewest_bytes, widest_unit, narrowest_unit, tag, has_threads] = largest;
  if (most_bytes != -fewest_bytes || widest_unit != -narrowest_unit) {
    window.extents.resize(window.size);
    PMPI_Allgather(&window.own_extent, 2, MPI_INT64_T, window.extents.data(), 2, MPI_INT64_T, comm);
  }
  window.courier.emplace(window.group, static_cast<int>(tag));
  return has_threads == 0;
}

void enlist(const std::shared_ptr<Window>& window, MPI_Comm comm) {
  PMPI_Comm_group(comm, &window->group);
  const bool meets_at_barriers = Courier::can_reach(window->group) && agree(*window, comm);
  const HandleLife& life = *Communicators::table.find(comm);
  if (window->flavor == Flavor::shared && window->size > 1) ++shared_windows;
  if (shadow().tracks_definedness()) contacts.before_contact = keep_up_with_memcheck;
  const Guard guard(list_lock);
  live_windows().push_back({window, comm, life.made.site ? life.generation : 0, meets_at_barriers});
}

void delist(Window& window) {
  if (window.flavor == Flavor::shared && window.size > 1) --shared_windows;
  window.memory.own.stop();
  const Guard guard(list_lock);
  std::erase_if(live_windows(), [&](const Listed& each) { return each.window.get() == &window; });
}

// Everything but the library's own call.
void close(Call& call, Window& window) {
  Fetched fetched;
  window.memory.check_scope(call.caller());
  {
    const Guard guard(window.lock);
    if (check_no_access_epoch(call, window.epochs)) check_no_exposure_epoch(call, window.epochs);
    for (Target* target : window.involved) target->give_back(call.caller(), fetched);
  }
  peers::agree(call, window.context.get(), peers::Synchrony::all);
  window.end_phase(contacts.now(), news::completes, true, call.caller());
  delist(window);
  window.begin_phase();
  contacts.exchange();
  if (window.courier) window.courier->finish_sends();
  if (window.attachments != nullptr) window.attachments->close();
  PMPI_Group_free(&window.group);
}

bool check_dynamic(Call& call, const Window& window) {
  return window.flavor == Flavor::dynamic ||
         call.object(other_objection("is given a window that is not dynamic",
                                     "make it with MPI_Win_create_dynamic"));
}

}  // namespace

int create_window(Call& call, const WindowArguments& arguments, FunctionRef<int()> forward) {
  const auto [flavor, base, size, unit, info, comm, handle] = arguments;
  const bool is_allocated = flavor == Flavor::allocated || flavor == Flavor::shared;
  const CommunicatorState* members = call.communicator(comm);
  if (members != nullptr && members->is_inter())
    call.object(other_objection("is given an intercommunicator"));
  call.check_thread();
  role::Hints().before(call, info);
  call.writes(handle, 1, "win");
  call.within(unit, 1, INT64_MAX, "disp_unit");
  if (is_allocated) call.writes(static_cast<void**>(base), 1, "baseptr");
  Transfer space;
  if (call.count(size, "size") && flavor == Flavor::created) space = check_memory(call, base, size);

  peers::ContextPtr context = peers::agree_on_offspring(call, members);
  const int result = forward();
  if (result != MPI_SUCCESS || members == nullptr) return result;
  const Address address = address_of(is_allocated ? *static_cast<void**>(base) : base);
  const auto window =
      std::make_shared<Window>(call.origin(), flavor, members->rank, members->size, address);
  window->context = std::move(context);
  window->own_extent = {size, unit};
  window->own_bytes = Range::sized(address, std::min(size, INT64_MAX - address));
  expose(call, *window, is_allocated ? allocated_memory(window->own_bytes) : space);
  enlist(window, comm);
  Windows::table.add(*handle, call.origin(), window);
  return result;
}

int free_window(Call& call, MPI_Win* handle, FunctionRef<int()> forward) {
  if (!call.writes(handle, 1, "win")) return forward();
  Window* window = find_window(call, *handle);
  auto* entry = Windows::table.find_live(*handle);
  if (entry == nullptr) return forward();
  const std::uint32_t generation = entry->generation;
  call.check_thread();
  if (window != nullptr) close(call, *window);
  // The library's delete callbacks, and a program whose call fails, go on with it unchecked.
  entry->state.reset();
  const int result = forward();
  if (result == MPI_SUCCESS) Windows::table.release(*entry, call.origin(), generation);
  return result;
}

int attach(WindowCall& attaching, MPI_Win /*handle*/, void* base, MPI_Aint size) {
  auto& [call, window, forward] = attaching;
  if (!check_dynamic(call, window) || !call.count(size, "size")) return forward();
  const Transfer space = check_memory(call, base, size);
  const int result = forward();
  if (result != MPI_SUCCESS || size == 0) return result;
  window.memory.add(space, heap::find(address_of(base)).value_or(Range{}), call.caller());
  window.is_taken_for_written = false;
  const Guard guard(window.lock);
  if (window.attachments != nullptr)
    window.attachments->attach(Range::sized(address_of(base), size));
  return result;
}

int detach(WindowCall& detaching, MPI_Win /*handle*/, const void* base) {
  auto& [call, window, forward] = detaching;
  if (!check_dynamic(call, window)) return forward();
  const int result = forward();
  if (result != MPI_SUCCESS) return result;
  window.memory.remove(address_of(base), call.caller());
  const Guard guard(window.lock);
  if (window.attachments != nullptr) window.attachments->detach(address_of(base));
  return result;
}

std::vector<std::shared_ptr<Window>> windows_of(MPI_Comm comm) {
  std::vector<std::shared_ptr<Window>> windows;
  const HandleLife* life = Communicators::table.find_live(comm);
  const Guard guard(list_lock);
  for (const Listed& listed : live_windows()) {
    const bool has_its_ranks = comm == MPI_COMM_WORLD
                                   ? listed.window->size == job.size
                                   : comm == listed.comm && life != nullptr && life->made.site &&
                                         life->generation == listed.comm_generation;
    if (has_its_ranks && listed.meets_at_barriers) windows.push_back(listed.window);
  }
  return windows;
}

void abandon_windows() {
  Windows::table.for_each_live([](Windows::Table::Entry& entry) {
    if (entry.state == nullptr) return;
    delist(*entry.state);
    entry.state.reset();
  });
}

}  // namespace mpisan
