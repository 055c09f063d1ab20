#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/intrusive/set_hook.hpp>

#include "runtime/peers/blocks.h"
#include "runtime/peers/needs.h"
#include "runtime/peers/schedule.h"

// Before each collective, its ranks pass tokens by recursive doubling. Each compares the tokens
// that it gets with its own call, and holds back its next one until it has. So no rank has its last
// token before any two that disagree have reported it.
namespace mpisan::peers {

struct Token {
  static constexpr Topic topic = Topic::token;
  CollectiveName name;
  Balance balance;  // Void too if a rank has sent its tokens without waiting for the others'.
  Count count;      // Of an even collective's block.
  Terms terms;
  std::uint8_t step;
  Introduction call;
};

struct Heard {
  int from;
  Token token;
  DescriptionPtr call;
};

struct Agreement
    : boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  // What the library cannot finish the collective without.
  enum class Reliance : std::uint8_t { nobody, source, everyone };

  CollectiveName name{};
  ContextPtr context;  // Null until this rank has entered.
  Origin origin;
  Terms terms;
  std::string_view operation;
  Count count = 0;
  TypemapPtr type;
  std::uint64_t gist = 0;  // Once a token has been sent.
  std::optional<int> source;
  Reliance reliance = Reliance::nobody;
  bool is_empty = false;  // Its blocks are all of no elements.
  bool is_duplication = false;

  Schedule schedule;
  int step = 0;        // The one whose token is awaited.
  int steps_told = 0;  // Ahead of `step` once this rank has stopped waiting.
  boost::container::small_vector<Heard, 2> heard;
  Balance balance;
  std::unique_ptr<Blocks> blocks;
  bool has_source_arrived = false;
  bool is_in_use = false;

  bool is_reached() const { return step > schedule.last_step(); }
  Blocks& kept_blocks() {
    return *(blocks == nullptr ? blocks = std::make_unique<Blocks>() : blocks);
  }
};

// Never waits: from here it goes on whenever this rank polls. `check_buffers` runs while the first
// token is on its way.
Agreement& enter(Context& context, const Origin& origin, Collective&& collective,
                 FunctionRef<Definedness()> check_buffers);

// The others must not be kept waiting by a rank that has gone into the library.
void stop_waiting(Agreement& agreement);
// This rank is the source of the data, and goes into the library before all tokens have met.
void announce_source(const Agreement& agreement);
// In MPI_Finalize: answers the tokens of the collectives that this rank will never enter.
void refuse_others(const Origin& origin);

Needs needs_of_token(const Agreement& agreement);
// What the library's own collective cannot finish without.
Needs needs_of(const Agreement& agreement);

// The last use. `has_received` says that the data is in place.
void leave(Agreement& agreement, bool has_received);

// Follows a missing token back to a rank that has not entered the collective.
struct Absence {
  bool is_this_rank = false;
  std::optional<int> rank{};  // Whose token this rank lacks in turn, from an earlier step.
  int step = 0;
};
Absence find_absentee(ContextId context, std::uint64_t position, int step);

void start_tokens();

}  // namespace mpisan::peers
