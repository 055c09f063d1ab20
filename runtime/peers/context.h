#pragma once

#include <mpi.h>

#include <boost/intrusive/list.hpp>
#include <memory>
#include <vector>

#include "runtime/handles/handles.h"
#include "runtime/peers/channel.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan::peers {

using ContextId = std::uint64_t;
class Context;
using ContextPtr = std::shared_ptr<Context>;

// A hash of two numbers that is never 0.
inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  std::uint64_t value = left * 0x9e3779b97f4a7c15 + right + 1;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return (value ^ (value >> 31)) | 1;
}

// Whether another thread may be calling MPI now, or may while this one waits.
bool may_have_other_callers();

// One call's buffer, as far as signatures go.
struct Receipt {
  Origin origin;
  Count count = 0;
  TypemapPtr type;  // Null if unknown.
};

// A receive, from its posting until its place among the sender's messages is known.
struct Receive
    : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  ContextPtr context;
  int source = MPI_ANY_SOURCE;  // Once it has arrived, the message's source and tag.
  int tag = MPI_ANY_TAG;
  Receipt receipt;
  Offset bytes = 0;
  bool has_arrived = false;
  bool is_finished = false;  // The program has been told, and no request points here.
  bool may_be_cancelled = false;

  bool accepts(int from, int with_tag) const {
    return (source == from || source == MPI_ANY_SOURCE) && (tag == with_tag || tag == MPI_ANY_TAG);
  }
};

// Notices when more than one thread has done something, so that the order of it is unknown.
class OneThread {
 public:
  bool holds() {
    if (first_ == nullptr) first_ = &marker_;
    if (first_ != &marker_ && may_have_other_callers()) is_broken_ = true;
    return !is_broken_;
  }

 private:
  static inline constinit thread_local char marker_ = 0;
  const char* first_ = nullptr;
  bool is_broken_ = false;
};

// A communicator whose members are all in this world, under a name that they all know it by.
// Communicators without one go unchecked.
class Context : public std::enable_shared_from_this<Context> {
 public:
  // Null if this rank has none of that name, or not yet.
  static Context* find(ContextId id);

  // For a new communicator. `id` comes from name_offspring() or agree_on_name().
  static ContextPtr make(ContextId id, MPI_Comm comm);
  // For a new communicator or window that has the same members.
  ContextPtr duplicate(ContextId copy_id) const;

  // The name of what the next collective on this one will make. It needs no communication.
  ContextId name_offspring() const;
  // For a communicator that is not made by all ranks of one parent. Collective. 0 if it has
  // members from another world.
  static ContextId agree_on_name(MPI_Comm comm);

  struct Members;
  Context(ContextId id, std::shared_ptr<Members> members);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // The members are numbered from 0: both groups of an intercommunicator, one after the other.
  int size() const { return size_; }
  int own_index() const { return own_index_; }
  bool is_inter() const { return peer_count_ != size_; }
  int world_rank(int index) const { return is_like_world_ ? index : translate(index); }
  // The ranks that messages name.
  int peer_count() const { return peer_count_; }
  int world_rank_of_peer(int peer) const { return world_rank(first_peer_ + peer); }

  // Whether some posted receive could take such a message.
  bool expects(int source, int tag) const;

  // Takes note of a hint that lets messages overtake each other.
  void read_hints(MPI_Info info);

  // After an error or a freed receive, this rank cannot tell which messages it has received.
  void stop_counting();
  static bool is_counted(ContextId id);

  const ContextId id;
  std::uint64_t collectives = 0;  // How many this rank has entered.

  // In the order of posting.
  boost::intrusive::list<Receive, boost::intrusive::constant_time_size<false>> posted;
  int held = 0;            // Of those, the finished ones.
  bool is_ordered = true;  // Whether messages are known to match in order.
  OneThread sender;
  OneThread receiver;

 private:
  int translate(int index) const;

  std::shared_ptr<Members> members_;
  int size_;
  int own_index_;
  int first_peer_;
  int peer_count_;
  bool is_like_world_;
};

// Null for a communicator that goes unchecked.
inline Context* context_of(const CommunicatorState* comm) {
  return comm != nullptr && channel::is_open ? comm->context.get() : nullptr;
}

// Gives the state of a new communicator its context, if `id` is not 0.
void adopt_communicator(MPI_Comm comm, ContextId id);

}  // namespace mpisan::peers
