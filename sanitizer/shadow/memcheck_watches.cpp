#include "sanitizer/shadow/memcheck_watches.h"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <optional>

#include "sanitizer/shadow/memcheck_label.h"

namespace mpisan::memcheck {
namespace {

// memcheck spends microseconds on each access that it logs, and stops logging after ten million.
constexpr unsigned most_errors = 100'000;
constexpr Offset widest_load = 32;

// A load that is only partly inaccessible is not logged, but gives undefined bytes. So a run may
// begin or end only where no load straddles it.
Range safe_part(Range run, Range object) {
  if (run.begin != object.begin) run.begin = (run.begin + widest_load - 1) & -widest_load;
  if (run.end != object.end) run.end &= -widest_load;
  return run;
}

std::vector<Range> defined_runs(Range bytes, Range object) {
  std::vector<std::uint8_t> undefined(bytes.size());
  std::vector<Range> runs;
  if (VALGRIND_GET_VBITS(bytes.begin, undefined.data(), bytes.size()) != 1) return runs;
  for (auto first = undefined.begin(); first != undefined.end();) {
    const auto last = std::find_if(first, undefined.end(), [](int bits) { return bits != 0; });
    const Range run =
        Range{first - undefined.begin(), last - undefined.begin()}.shifted(bytes.begin);
    if (const Range safe = safe_part(run, object); !safe.empty()) runs.push_back(safe);
    first = std::find(last, undefined.end(), 0);
  }
  return runs;
}

}  // namespace

struct Watches::Watch final : TagRecord {
  Range bytes;
  std::vector<Range> runs;
  std::optional<Label> label;
  Watch* next = nullptr;
};

std::unique_ptr<TagRecord> Watches::add(Range bytes, Range object) {
  if (VALGRIND_COUNT_ERRORS > most_errors) return nullptr;
  auto watch = std::make_unique<Watch>();
  watch->bytes = bytes;
  watch->runs = defined_runs(bytes, object);
  if (watch->runs.empty()) return nullptr;
  // An unaligned access may start a little before the bytes.
  watch->label.emplace(Range{bytes.begin - widest_load, bytes.end}, "one-sided epoch");
  const Guard guard(lock_);
  watch->next = std::exchange(first_, watch.get());
  for (const Range run : watch->runs) (void)VALGRIND_MAKE_MEM_NOACCESS(run.begin, run.size());
  return watch;
}

void Watches::remove(TagRecord& record) {
  auto& watch = static_cast<Watch&>(record);
  for (const Range run : watch.runs) (void)VALGRIND_MAKE_MEM_DEFINED(run.begin, run.size());
  watch.label.reset();
  const Guard guard(lock_);
  Watch** link = &first_;
  while (*link != &watch) link = &(*link)->next;
  *link = watch.next;
}

Address Watches::skip(Address address) {
  const Guard guard(lock_);
  for (const Watch* watch = first_; watch != nullptr; watch = watch->next) {
    if (watch->bytes.contains(address)) return watch->bytes.end;
  }
  return address;
}

}  // namespace mpisan::memcheck
