#include "sanitizer/exchange/undefined.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sanitizer/base/immortal.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

void add_byte(std::vector<UndefinedPart>& parts, Offset offset, std::uint8_t bits) {
  constexpr std::int32_t longest_part = 1 << 30;
  UndefinedPart* last = parts.empty() ? nullptr : &parts.back();
  if (last != nullptr && last->begin + last->length == offset && last->bits == bits &&
      last->length < longest_part) {
    ++last->length;
  } else if (parts.size() < most_undefined_parts) {
    parts.push_back({offset, 1, bits});
  }
}

// "1-3, 8-11"
std::string text_of(const std::vector<UndefinedPart>& parts) {
  constexpr std::size_t most_shown = 4;
  std::string text;
  for (const UndefinedPart& part : std::span(parts).first(std::min(parts.size(), most_shown)))
    text +=
        fmt::format("{}{}-{}", text.empty() ? "" : ", ", part.begin, part.begin + part.length - 1);
  return parts.size() > most_shown ? text + " and more" : text;
}

struct Arrival {
  int sender;
  DescriptionPtr sent_by;
  Origin received_by;
  std::string bytes;
  unsigned errors_before;
};

// The latest for each pair of sites, and only the last few of those.
constexpr std::size_t most_arrivals = 8;
constinit Lock lock;

std::vector<Arrival>& arrivals() {
  static Immortal<std::vector<Arrival>> list;
  return *list;
}

void remember(Arrival arrival) {
  name_senders_of_undefined();
  const Guard guard(lock);
  std::erase_if(arrivals(), [&](const Arrival& other) {
    return other.received_by.site == arrival.received_by.site &&
           other.sent_by->module_offset == arrival.sent_by->module_offset;
  });
  if (arrivals().size() == most_arrivals) arrivals().erase(arrivals().begin());
  arrivals().push_back(std::move(arrival));
}

}  // namespace

std::vector<UndefinedPart> undefined_parts(const Region& region) {
  std::vector<UndefinedPart> parts;
  if (shadow().is_defined(region)) return parts;
  for_each_chunk(region, [&](Range chunk, Offset packed) {
    if (!shadow().first_undefined(chunk)) return true;
    std::array<std::uint8_t, chunk_size> bits;
    if (!shadow().read_undefined_bits(chunk, bits.data())) return true;
    for (Offset index = 0; index < chunk.size(); ++index) {
      if (bits[index] != 0) add_byte(parts, packed + index, bits[index]);
    }
    return parts.size() < most_undefined_parts;
  });
  return parts;
}

void restore_undefined(const UndefinedMessage& message, const Region& region,
                       const Origin& received_by) {
  if (message.parts.empty() || !shadow().tracks_definedness()) return;
  auto part = message.parts.begin();
  for_each_chunk(region, [&](Range chunk, Offset packed) {
    for (; part != message.parts.end() && part->begin < packed + chunk.size(); ++part) {
      const Range bytes = Range::sized(part->begin - packed + chunk.begin, part->length);
      shadow().undefine(bytes.intersection(chunk), static_cast<std::uint8_t>(part->bits));
      if (bytes.end > chunk.end) break;
    }
    return part != message.parts.end();
  });
  remember({message.sender, message.sent_by, received_by, text_of(message.parts),
            shadow().count_own_errors()});
}

void name_senders_of_undefined() {
  constexpr int most_lines = 32;
  static constinit int lines = 0;
  const unsigned errors = shadow().count_own_errors();
  std::vector<Arrival> suspects;
  {
    const Guard guard(lock);
    std::erase_if(arrivals(), [&](const Arrival& arrival) {
      if (arrival.errors_before == errors) return false;
      if (lines++ < most_lines) suspects.push_back(arrival);
      return true;
    });
  }
  for (const Arrival& arrival : suspects) {
    inform(0, fmt::format("if memcheck has reported an uninitialised value: {} received undefined "
                          "bytes ({}), which rank {} sent by {}",
                          Description::of(arrival.received_by).call_text(), arrival.bytes,
                          arrival.sender, arrival.sent_by->call_text()));
  }
}

}  // namespace mpisan
