#include "runtime/peers/ledger.h"

#include <list>
#include <unordered_map>

#include "runtime/job/job.h"
#include "sanitizer/exchange/mismatch.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::peers::ledger {
namespace {

// Positions count a stream's messages from when it was last in balance.
struct Run {
  std::uint64_t serial;
  Count begin;
  Count end;  // As far as is known, while it is open.
  Count count;
  DescriptionPtr call;
  std::vector<UndefinedPart> undefined;

  Offset bytes() const { return count * call->size; }
};

// Equal receives in a row, of which it is not yet certain which run they took from: the open one,
// or one whose note is still on its way.
struct Claim {
  Count begin;
  Count end;
  Receipt receipt;
  Offset bytes;
  bool is_suspect = false;

  bool continues_with(const Receive& receive) const {
    return receipt.origin.site == receive.receipt.origin.site &&
           receipt.type == receive.receipt.type && bytes == receive.bytes;
  }
};

struct Stream {
  static constexpr std::size_t most_claims = 16;

  std::list<Run> runs;
  std::vector<Claim> claims;
  Count sent = 0;
  Count received = 0;
  bool is_open = false;  // Its last run is.
  bool is_ordered = true;
  bool is_lost = false;
};

struct HashOfName {
  std::size_t operator()(const StreamName& name) const noexcept { return name.hash(); }
};
using Streams = std::unordered_map<StreamName, Stream, HashOfName>;
using Entry = Streams::value_type;

struct Source {
  Streams streams;
  std::vector<Entry*> open;              // By slot.
  Entry* latest = nullptr;               // The one last received from, while it is open.
  std::vector<UndefinedPart> undefined;  // Of the run that is about to open.
  bool is_listed = false;
};

struct Watcher {
  int source;
  StreamName stream;
  std::uint64_t serial;
};

struct Ledger {
  std::vector<int> sources;
  std::vector<Watcher> watchers;
  unsigned receives = 0;
};

constinit Ledger* ledger = nullptr;

Stream* find_stream(int source, StreamName name) {
  Streams& streams = state_for<Source>(source).streams;
  const auto found = streams.find(name);
  return found == streams.end() ? nullptr : &found->second;
}

// Unequal lengths mean that the two were not a pair after all.
bool conflicts(const Run& run, const Claim& claim) {
  const Typemap* type = claim.receipt.type.get();
  return type != nullptr && claim.bytes == run.bytes() && type->signature != run.call->signature &&
         first_difference(run.call->outline, outline_of(*type), claim.bytes);
}

void judge(int source, const Entry& entry, const Run& run, const Claim& claim) {
  const Receipt& receipt = claim.receipt;
  if (!entry.second.is_ordered || !conflicts(run, claim) ||
      was_reported(Kind::signature_mismatch, receipt.origin.site)) {
    return;
  }
  const Description receive = Description::of(receipt.origin, receipt.type.get());
  if (const auto finding = check_signatures({source, *run.call, run.count},
                                            {job.rank, receive, receipt.count}, entry.first.tag)) {
    report(*finding, stack_from(receipt.origin.site));
  }
}

// Judges what has become certain, and forgets what is done with. It may erase the entry.
void settle(int source, Entry& entry) {
  Stream& stream = entry.second;
  auto run = stream.runs.begin();
  while (!stream.claims.empty() && stream.claims.front().begin < stream.sent) {
    Claim& claim = stream.claims.front();
    while (run->end <= claim.begin) ++run;
    judge(source, entry, *run, claim);
    claim.begin = run->end;
    if (claim.begin >= claim.end) stream.claims.erase(stream.claims.begin());
  }
  while (stream.runs.size() > (stream.is_open ? 1 : 0) &&
         stream.runs.front().end <= stream.received)
    stream.runs.pop_front();
  if (!stream.is_open && stream.sent == stream.received && !stream.is_lost)
    state_for<Source>(source).streams.erase(StreamName(entry.first));
}

// A claim that conflicts with the open run is kept, and the sender asked to confirm that run.
void review_last_claim(int source, Stream& stream) {
  Claim& claim = stream.claims.back();
  if (stream.is_open && stream.is_ordered && conflicts(stream.runs.back(), claim) &&
      !was_reported(Kind::signature_mismatch, claim.receipt.origin.site)) {
    claim.is_suspect = true;
    const auto is_suspect = [](const Claim& each) { return each.is_suspect; };
    if (std::count_if(stream.claims.begin(), stream.claims.end(), is_suspect) == 1)
      channel::send(source, CountWanted{});
  }
  if (stream.claims.size() <= Stream::most_claims) return;
  const auto harmless = std::find_if(stream.claims.begin(), stream.claims.end() - 1,
                                     [](const Claim& each) { return !each.is_suspect; });
  stream.claims.erase(harmless);
}

std::optional<UndefinedMessage> take_undefined(int source, Stream& stream, Offset bytes) {
  for (Run& run : stream.runs) {
    if (run.begin > stream.received) break;
    if (run.begin == stream.received && run.end > run.begin && run.bytes() == bytes &&
        !run.undefined.empty() && stream.is_ordered) {
      return UndefinedMessage{source, run.call, std::move(run.undefined)};
    }
  }
  return std::nullopt;
}

void set_length(Stream& stream, Count length) {
  stream.sent = stream.runs.back().end = stream.runs.back().begin + length;
}

void on_run_opened(int from, const RunOpened& note, std::string_view /*tail*/) {
  Source& source = state_for<Source>(from);
  if (!std::exchange(source.is_listed, true)) ledger->sources.push_back(from);
  std::vector<UndefinedPart> undefined = std::exchange(source.undefined, {});
  if (note.slot >= source.open.size()) source.open.resize(note.slot + 1);
  Entry*& open = source.open[note.slot];
  source.latest = nullptr;
  if (open != nullptr) {
    set_length(open->second, note.former_length);
    open->second.is_open = false;
    // The messages of the old run may have been overtaken by those of this one.
    if (open->first == note.stream && note.is_unordered) open->second.is_ordered = false;
    settle(from, *std::exchange(open, nullptr));
  }
  bool is_taken = !Context::is_counted(note.stream.context);
  if (!is_taken) {
    open = &*source.streams.try_emplace(note.stream).first;
    Stream& stream = open->second;
    is_taken = stream.received > stream.sent || stream.is_lost;
    stream.runs.push_back({note.serial, stream.sent, stream.sent, note.count,
                           look_up(from, note.call), std::move(undefined)});
    stream.is_open = true;
    stream.is_ordered = stream.is_ordered && !note.is_unordered && !stream.is_lost;
    set_length(stream, note.is_tentative ? 0 : 1);
    if (stream.is_lost) stream.received = stream.sent;
    settle(from, *open);
    if (!stream.claims.empty()) review_last_claim(from, stream);
  }
  if (!note.is_watched) return;
  const Context* context = Context::find(note.stream.context);
  if (is_taken || (context != nullptr && context->expects(from, note.stream.tag))) {
    channel::send(from, Taken{note.serial});
  } else {
    ledger->watchers.push_back({from, note.stream, note.serial});
  }
}

void on_run_counted(int from, const RunCounted& /*note*/, std::string_view tail) {
  for (WireReader wire(tail); !wire.rest().empty();) {
    const auto length = wire.get<RunCounted::Length>();
    if (Entry* open = state_for<Source>(from).open[length.slot]) {
      set_length(open->second, length.messages);
      settle(from, *open);
    }
  }
}

void on_undefined(int from, const UndefinedInRun& /*note*/, std::string_view tail) {
  if (shadow().tracks_definedness()) read_undefined(tail, state_for<Source>(from).undefined);
}

void on_stream_lost(int from, const StreamLost& note, std::string_view /*tail*/) {
  Stream& stream = state_for<Source>(from).streams[note.stream];
  stream.is_lost = true;
  stream.claims.clear();
  stream.is_ordered = false;
}

// Whether the receive is just one more like the last of its stream.
bool extends_last_claim(const Receive& receive) {
  const StreamName name{receive.context->id, receive.tag};
  Source& source = state_for<Source>(receive.source);
  if (source.latest == nullptr || source.latest->first != name) {
    const auto found = source.streams.find(name);
    if (found == source.streams.end() || !found->second.is_open) return false;
    source.latest = &*found;
  }
  Stream& stream = source.latest->second;
  if (stream.claims.empty() || !receive.context->is_ordered) return false;
  Claim& last = stream.claims.back();
  if (last.end != stream.received || !last.continues_with(receive)) return false;
  last.end = ++stream.received;
  return true;
}

[[gnu::noinline]] std::optional<UndefinedMessage> add_claim(const Receive& receive) {
  const StreamName name{receive.context->id, receive.tag};
  Source& source = state_for<Source>(receive.source);
  if (!Context::is_counted(name.context)) return std::nullopt;

  // Notes go out before their messages, so this one's has most likely arrived.
  const Stream* known = find_stream(receive.source, name);
  if (known == nullptr || known->sent <= known->received) channel::poll_if_delivered();
  Entry& entry = *source.streams.try_emplace(name).first;
  Stream& stream = entry.second;
  if (stream.is_lost) return std::nullopt;
  stream.is_ordered = stream.is_ordered && receive.context->is_ordered;
  std::optional<UndefinedMessage> undefined = take_undefined(receive.source, stream, receive.bytes);
  const Count position = stream.received++;
  if (!stream.claims.empty() && stream.claims.back().end == position &&
      stream.claims.back().continues_with(receive)) {
    ++stream.claims.back().end;
  } else {
    stream.claims.push_back({position, position + 1, receive.receipt, receive.bytes});
    if (position >= stream.sent) review_last_claim(receive.source, stream);
  }
  settle(receive.source, entry);
  return undefined;
}

[[gnu::noinline]] void add_claim(const Receive& receive, const Region* buffer) {
  const std::optional<UndefinedMessage> undefined = add_claim(receive);
  if (undefined && buffer != nullptr)
    restore_undefined(*undefined, *buffer, receive.receipt.origin);
}

}  // namespace

[[gnu::flatten]] void enter(const Receive& receive, const Region* buffer) {
  constexpr unsigned receives_between_polls = 64;
  if (++ledger->receives % receives_between_polls == 0) channel::poll();
  if (buffer != nullptr) channel::poll_if_delivered();
  if (!extends_last_claim(receive)) add_claim(receive, buffer);
}

void offer(const Receive& receive) {
  if (ledger->watchers.empty()) return;
  std::erase_if(ledger->watchers, [&](const Watcher& watcher) {
    if (watcher.stream.context != receive.context->id ||
        !receive.accepts(watcher.source, watcher.stream.tag)) {
      return false;
    }
    channel::send(watcher.source, Taken{watcher.serial});
    return true;
  });
}

bool may_have_message(int source, ContextId context, int tag, Count spoken_for) {
  if (!Context::is_counted(context)) return true;
  Count left = 0;
  for (const auto& [name, stream] : state_for<Source>(source).streams) {
    if (name.context != context || (tag != MPI_ANY_TAG && tag != name.tag)) continue;
    if (stream.is_lost || stream.received > stream.sent) return true;
    left += stream.sent - stream.received;
  }
  return left > spoken_for;
}

bool may_be_taken(int source, const Sent& sent) {
  const Stream* stream = find_stream(source, sent.stream);
  const Context* context = Context::find(sent.stream.context);
  if (stream == nullptr || context == nullptr || !Context::is_counted(context->id) ||
      stream->is_lost || context->expects(source, sent.stream.tag)) {
    return true;
  }
  if (!stream->is_ordered || !context->is_ordered) return stream->received > 0;
  return std::none_of(stream->runs.begin(), stream->runs.end(), [&](const Run& run) {
    return run.serial == sent.serial && run.begin + sent.index >= stream->received;
  });
}

std::optional<Announced> first_longer_than(int source, StreamName name, Offset bytes) {
  const Stream* stream = find_stream(source, name);
  if (stream == nullptr || !stream->is_ordered) return std::nullopt;
  for (const Run& run : stream->runs) {
    if (run.bytes() > bytes) return Announced{run.call, run.count};
  }
  return std::nullopt;
}

void return_unreceived() {
  // A report is made once for each site, so more than a few notes would be wasted.
  constexpr int most_notes = 64;
  for (const int source : ledger->sources) {
    int notes = 0;
    for (const auto& [name, stream] : state_for<Source>(source).streams) {
      const Context* context = Context::find(name.context);
      if (stream.is_lost || !Context::is_counted(name.context) ||
          (context != nullptr && context->expects(source, name.tag))) {
        continue;
      }
      for (const Run& run : stream.runs) {
        const Count left = run.end - std::max(run.begin, stream.received);
        if (left > 0 && notes++ < most_notes)
          channel::send(source, NeverReceived{name.tag, run.count, left}, run.call->encode());
      }
    }
  }
}

void start() {
  ledger = new Ledger;
  channel::listen<RunOpened, on_run_opened>();
  channel::listen<RunCounted, on_run_counted>();
  channel::listen<UndefinedInRun, on_undefined>();
  channel::listen<StreamLost, on_stream_lost>();
}

}  // namespace mpisan::peers::ledger
