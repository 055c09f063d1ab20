#include "sanitizer/one_sided/describe.h"

#include <fmt/core.h>

#include <array>

#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/notation.h"

namespace mpisan {
namespace {

Note access_note(const char* label, const Touch& touch) {
  const char* epoch = touch.manner.epoch == Epoch::shared_lock      ? " under a shared lock"
                      : touch.manner.epoch == Epoch::exclusive_lock ? " under an exclusive lock"
                                                                    : "";
  const char* doubt =
      touch.manner.action == Action::change
          ? ", seen in the bytes' values; a build by 'mpisan compile' shows its line"
      : touch.site ? ""
                   : ", in code that this rank has not loaded";
  return {
      label,
      fmt::format("{} by rank {}{}{}", name_of(touch.manner.action), touch.origin, epoch, doubt),
      "", touch.site};
}

std::string both_of(const Race& race) {
  const std::string_view first = name_of(race.first.manner.action);
  const std::string_view second = name_of(race.second.manner.action);
  if (race.first.origin != race.second.origin) {
    return fmt::format("rank {}'s {} and rank {}'s {}", race.first.origin, first,
                       race.second.origin, second);
  }
  return fmt::format("rank {}'s {} and its {}{}", race.first.origin, first,
                     first == second ? "other " : "", second);
}

std::pair<const char*, const char*> cause_and_fix(const Race& race) {
  if (race.clash == Clash::elements) {
    return {"accumulates are atomic only on whole elements of one predefined datatype",
            "use the same datatype and element boundaries for both, or synchronise between them"};
  }
  if (race.clash == Clash::operations) {
    return {"concurrent accumulates to one location must use the same operation, or MPI_NO_OP",
            "use one operation, or synchronise between them"};
  }
  const Epoch epoch = (race.first.manner.is_local() ? race.second : race.first).manner.epoch;
  if (epoch == Epoch::fence) {
    return {"operations between two fences may take effect at any time until the second",
            "put a fence between them, use separate bytes, or use MPI_Accumulate for both"};
  }
  if (epoch == Epoch::group) {
    return {"operations may take effect at any time between the target's post and its wait",
            "give each an epoch of its own, use separate bytes, or use MPI_Accumulate for both"};
  }
  if (race.first.origin == race.second.origin) {
    return {"one rank's operations are not ordered until a flush or an unlock completes them",
            "call MPI_Win_flush between them"};
  }
  return {"no flush or unlock, followed by a barrier or a message, comes between them",
          "complete the first and then tell the other rank, or take exclusive locks"};
}

Note aim_note(const Aim& aim) {
  Note note = datatype_note({0, aim.count, aim.type});
  note.label = "target";
  return note;
}

// The target's bytes, by their offsets in its window. Empty if those overflow 64 bits.
std::optional<Region> region_of(const Aim& aim, Offset unit) {
  Region region{0, aim.count, aim.type};
  if (__builtin_mul_overflow(aim.displacement, unit, &region.origin) || !span_of(region))
    return std::nullopt;
  return region;
}

}  // namespace

const char* name_of(Action action) {
  constexpr std::array names{"load", "store", "store",      "read of a buffer", "write to a buffer",
                             "get",  "put",   "atomic get", "atomic put",       "accumulate"};
  return names.at(static_cast<std::size_t>(action));
}

Note window_note(const Origin& window) {
  return {"window", fmt::format("made by {}", window.function), "", window.site};
}

Finding describe(const Race& race, const Origin& window, const Buffer* memory) {
  const auto& [first, second, bytes, clash] = race;
  const auto [cause, fix] = cause_and_fix(race);
  std::string where = fmt::format("bytes {} to {}", bytes.begin, bytes.end - 1);
  if (memory != nullptr && memory->variable &&
      memory->variable->bytes.contains(memory->address + bytes.begin)) {
    where += ": " + designator(*memory->variable, memory->address + bytes.begin);
  }
  return {Kind::rma_race,
          Severity::error,
          fmt::format("{} touch the same bytes of rank {}'s window, in no order", both_of(race),
                      first.target),
          {window_note(window),
           {"touched", where},
           access_note("one", first),
           access_note("other", second),
           {"cause", cause},
           {"fix", fix}}};
}

Finding describe_overflow(const char* function, const Aim& aim, WindowExtent extent,
                          const Origin& window) {
  const std::optional<Region> region = region_of(aim, extent.unit);
  Finding finding{Kind::window_overflow,
                  Severity::fatal,
                  fmt::format("{} reaches further than 2^63 bytes", function),
                  {window_note(window), aim_note(aim)}};
  finding.notes.front().text =
      fmt::format("{} on rank {}, in units of {}, {}", bytes_text(extent.size), aim.rank,
                  extent.unit, finding.notes.front().text);
  if (!region) return finding;
  const Range span = *span_of(*region);
  finding.headline = span.begin < 0
                         ? fmt::format("{} reaches {} before the start of rank {}'s window",
                                       function, bytes_text(-span.begin), aim.rank)
                         : fmt::format("{} reaches {} past the end of rank {}'s window", function,
                                       bytes_text(span.end - extent.size), aim.rank);
  if (const auto element = first_element_outside(*region, {0, extent.size}))
    finding.notes.push_back({"first bad", element_text(*element, *region, {})});
  finding.notes.push_back(
      {"cause", fmt::format("target_disp {} times the target's unit of {} is byte {}",
                            aim.displacement, extent.unit, region->origin)});
  const bool fits_as_bytes =
      extent.unit > 1 && aim.displacement % extent.unit == 0 &&
      Range{0, extent.size}.contains(span.shifted(aim.displacement - region->origin));
  finding.notes.push_back(
      {"fix", fits_as_bytes
                  ? fmt::format("if {} is in bytes, pass {}: MPI multiplies by the unit itself",
                                aim.displacement, aim.displacement / extent.unit)
                  : "check target_disp and target_count, and that the window's size is in bytes"});
  return finding;
}

Finding describe_unattached(const char* function, const Aim& aim, Address first_bad,
                            std::span<const Range> attached, const Origin& window) {
  const auto home = std::find_if(attached.begin(), attached.end(),
                                 [&](Range each) { return each.contains(aim.displacement); });
  const std::string cause =
      home != attached.end()
          ? fmt::format("target_disp is byte {} of {} attached, and the access reaches byte {}",
                        aim.displacement - home->begin, bytes_text(home->size()),
                        first_bad - home->begin)
          : fmt::format("target_disp {:#x} lies in none of the {} regions attached there now",
                        static_cast<std::uint64_t>(aim.displacement), attached.size());
  return {Kind::window_overflow,
          Severity::fatal,
          fmt::format("{} reaches memory that rank {} has not attached", function, aim.rank),
          {window_note(window),
           aim_note(aim),
           {"cause", cause},
           {"fix",
            "pass the address that MPI_Get_address gives on the target, and stay within what it "
            "has attached and not yet detached"}}};
}

Finding describe_repeat(const char* function, const Aim& aim, Offset byte) {
  return {Kind::buffer_overlap,
          Severity::error,
          fmt::format("{} writes byte {} of rank {}'s window twice", function, byte, aim.rank),
          {aim_note(aim),
           {"cause", "the target datatype's blocks overlap, which only a get may do"},
           {"fix", "make a call for each of the blocks that overlap, and accumulate"}}};
}

}  // namespace mpisan
