#pragma once

#include <mpi.h>

#include <cstdint>
#include <list>
#include <vector>

#include "sanitizer/one_sided/touch.h"

namespace mpisan {

// What travels with the touches. In an exchange, each rank learns what any rank has set.
using News = std::uint64_t;
namespace news {
inline constexpr News incomplete = 1 << 0;  // Some touches were dropped.
inline constexpr News completes = 1 << 1;   // The phase ends with nothing left pending.
inline constexpr News no_check = 1 << 2;
inline constexpr News no_precede = 1 << 3;
inline constexpr News may_precede = 1 << 4;
inline constexpr News no_succeed = 1 << 5;
inline constexpr News may_succeed = 1 << 6;
inline constexpr News may_lead = 1 << 7;  // See may_lead_by_message().
inline constexpr News may_follow = 1 << 8;
inline constexpr News unnoted_contacts = 1 << 9;
}  // namespace news

// Carries touches to their targets, among one window's ranks. It uses messages alone, on a
// communicator that all windows share, since MPICH has few to give.
class Courier {
 public:
  // Whether all of `group` runs in this job's world, and may be spoken to.
  static bool can_reach(MPI_Group group);
  // A tag for a new window, which its first rank chooses.
  static int fresh_tag();

  // `group` stays the caller's.
  Courier(MPI_Group group, int tag);

  // Collective, and a barrier: replaces `touches` by those that are meant for this rank. They hop
  // there in log P rounds, so no rank talks to more than 2 log P others.
  News exchange(std::vector<Touch>& touches, News news);

  // Collective: adds all other ranks' to `ends`, some of them twice.
  void share(std::vector<MessageEnd>& ends);

  // Between two ranks: a target's to the origins that it posts to, and an origin's when it
  // completes.
  enum class Letter : std::uint8_t { post = 1, complete };
  void send(Letter letter, int rank, std::vector<Touch> touches, News news);
  bool has_sent(Letter letter, int rank) const;
  News receive(Letter letter, int rank, std::vector<Touch>& touches);
  void finish_sends();

 private:
  struct Round {
    int to;
    int from;
  };
  struct Sending {
    MPI_Request request = MPI_REQUEST_NULL;
    std::vector<std::byte> message;
  };

  int world_rank(int rank) const;
  int tag_of(Letter letter) const { return tag_ + static_cast<int>(letter); }

  MPI_Group group_;
  int tag_;
  int rank_ = 0;
  int size_ = 1;
  std::vector<Round> rounds_;
  Sending round_;
  std::vector<std::byte> arrived_;
  std::list<Sending> sendings_;
};

}  // namespace mpisan
