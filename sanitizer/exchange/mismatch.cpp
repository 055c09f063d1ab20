#include "sanitizer/exchange/mismatch.h"

#include <fmt/core.h>

#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

Note call_note(const char* label, const Party& party) {
  return {label, fmt::format("rank {}, {}", party.rank, party.call.call_text())};
}

Note data_note(const char* label, const Party& party) {
  Note note = call_note(label, party);
  note.text += ": " + party.call.data_text(party.count);
  return note;
}

std::optional<Difference> difference_of(const Party& left, const Party& right) {
  return first_difference(left.call.outline, right.call.outline,
                          std::min(left.bytes(), right.bytes()));
}

Note difference_note(const Difference& difference, const char* left, const char* right) {
  return {"first bad",
          fmt::format("element {}, at byte {}: {} {}, {} {}", difference.element + 1,
                      difference.byte, difference.left, left, difference.right, right)};
}

Severity severity_of(const Difference& difference) {
  return difference.is_only_signedness ? Severity::warning : Severity::error;
}

std::string_view without_large_suffix(std::string_view function) {
  if (function.ends_with("_c")) function.remove_suffix(2);
  return function;
}

}  // namespace

std::optional<Finding> check_signatures(const Party& sender, const Party& receiver, int tag) {
  const std::optional<Difference> difference = difference_of(sender, receiver);
  if (!difference) return std::nullopt;
  return Finding{Kind::signature_mismatch,
                 severity_of(*difference),
                 fmt::format("{} takes as {} what rank {} sent as {}", receiver.call.function,
                             difference->right, sender.rank, difference->left),
                 {data_note("sender", sender),
                  data_note("receiver", receiver),
                  {"tag", std::to_string(tag)},
                  difference_note(*difference, "sent", "received"),
                  {"cause", "MPI copies the bytes as they are, and converts nothing"},
                  {"fix",
                   "use the same basic types on both sides; if the message was meant for another "
                   "receive, give it a tag of its own"}}};
}

Finding truncation(const Party* sender, const Party& receiver, int source, int tag, bool is_fatal) {
  Finding finding{
      Kind::message_truncated,
      is_fatal ? Severity::fatal : Severity::error,
      fmt::format("{} has room for {}, but the message from rank {} {}", receiver.call.function,
                  bytes_text(receiver.bytes()), source,
                  sender != nullptr ? fmt::format("has {}", sender->bytes()) : "is longer"),
      {data_note("receiver", receiver), {"tag", std::to_string(tag)}}};
  if (sender != nullptr) {
    finding.notes.insert(finding.notes.begin(), data_note("sender", *sender));
    if (const auto difference = difference_of(*sender, receiver))
      finding.notes.push_back(difference_note(*difference, "sent", "received"));
  }
  finding.notes.push_back({"fix",
                           "receive with the sender's count and datatype, or learn the length "
                           "first with MPI_Probe and MPI_Get_count"});
  return finding;
}

Finding never_received(const Party& sender, int receiver, int tag, Count messages) {
  return {Kind::request_leak,
          Severity::error,
          fmt::format("{} sent {} that rank {} never received", sender.call.function,
                      messages == 1 ? "a message" : fmt::format("{} messages", messages), receiver),
          {{"message", fmt::format("{}, tag {}", sender.call.data_text(sender.count), tag)},
           {"cause", fmt::format("rank {} reached MPI_Finalize without a receive for this "
                                 "communicator, source and tag",
                                 receiver)},
           {"fix", "receive every message that is sent, or do not send it"}}};
}

bool is_same_function(std::string_view left, std::string_view right) {
  return without_large_suffix(left) == without_large_suffix(right);
}

std::optional<Finding> check_terms(const Party& here, Terms own, const Party& there, Terms theirs,
                                   std::uint64_t position) {
  const auto differ = [](int left, int right) {
    return left != right && left != Terms::none && right != Terms::none;
  };
  const auto finding = [&](Severity severity, const std::string& problem, const char* fix) {
    return Finding{Kind::collective_mismatch,
                   severity,
                   fmt::format("{} {}", here.call.function, problem),
                   {call_note("here", here),
                    call_note("there", there),
                    {"position", fmt::format("collective {} on this communicator", position + 1)},
                    {"fix", fix}}};
  };
  if (!is_same_function(here.call.function, there.call.function)) {
    return finding(Severity::fatal,
                   fmt::format("meets {} on rank {}", there.call.function, there.rank),
                   "make every rank of the communicator call the same collectives in the same "
                   "order; look for one under a condition on the rank");
  }
  if (differ(own.root, theirs.root)) {
    return finding(
        Severity::fatal,
        fmt::format("has root {} here, but root {} on rank {}", own.root, theirs.root, there.rank),
        "give every rank the same root");
  }
  if (here.call.operation != there.call.operation) {
    return finding(Severity::error,
                   fmt::format("reduces with {} here, but with {} on rank {}", here.call.operation,
                               there.call.operation, there.rank),
                   "give every rank the same operation, and call reductions in the same order");
  }
  if (differ(own.is_in_place, theirs.is_in_place)) {
    return finding(Severity::error,
                   fmt::format("has MPI_IN_PLACE on rank {}, but not on rank {}",
                               own.is_in_place != 0 ? here.rank : there.rank,
                               own.is_in_place != 0 ? there.rank : here.rank),
                   "use MPI_IN_PLACE on every rank of this collective, or on none");
  }
  return std::nullopt;
}

std::optional<Finding> check_blocks(const Party& here, const Party& there) {
  const std::optional<Difference> difference = difference_of(here, there);
  const bool is_same_amount = here.bytes() == there.bytes();
  if (is_same_amount && !difference) return std::nullopt;
  const std::string where =
      here.rank == there.rank ? "in its own send buffer" : fmt::format("on rank {}", there.rank);
  Finding finding{Kind::collective_mismatch,
                  is_same_amount ? severity_of(*difference) : Severity::fatal,
                  is_same_amount
                      ? fmt::format("{} has {} here, but {} {}", here.call.function,
                                    difference->left, difference->right, where)
                      : fmt::format("{} has a block of {} here, but of {} {}", here.call.function,
                                    bytes_text(here.bytes()), there.bytes(), where),
                  {data_note("here", here), data_note("there", there)}};
  if (difference) finding.notes.push_back(difference_note(*difference, "here", "there"));
  finding.notes.push_back({"fix",
                           "a collective must receive exactly what is sent, in amount and type; "
                           "a count is that of one rank's block, not the total"});
  return finding;
}

}  // namespace mpisan
