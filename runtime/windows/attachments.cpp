#include "runtime/windows/attachments.h"

#include <algorithm>

#include "sanitizer/transfer/transfer.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

constexpr Range everything{0, INT64_MAX};
constexpr int list_bytes = Attachments::capacity * sizeof(Range);

std::optional<Address> first_outside(std::span<const Range> attached, Range bytes) {
  const auto home = std::partition_point(attached.begin(), attached.end(),
                                         [&](Range each) { return each.end <= bytes.begin; });
  if (home == attached.end() || home->begin > bytes.begin) return bytes.begin;
  return home->end < bytes.end ? std::optional(home->end) : std::nullopt;
}

std::optional<Address> first_outside(std::span<const Range> attached, const Region& region) {
  std::optional<Address> bad = first_outside(attached, *span_of(region));
  if (!bad) return bad;
  bad.reset();
  for_each_run(region, Grain::bytes, [&](const Run& run) {
    for (Count index = 0; index < run.repeats && !bad; ++index)
      bad = first_outside(attached, run.piece(index));
    return !bad;
  });
  return bad;
}

}  // namespace

Attachments::Attachments(MPI_Comm comm, int rank) : rank_(rank) {
  PMPI_Win_allocate(list_bytes, 1, MPI_INFO_NULL, comm, &published_, &list_window_);
  PMPI_Win_lock_all(MPI_MODE_NOCHECK, list_window_);
  std::copy(own_.begin(), own_.end(), published_);
  PMPI_Win_unlock_all(list_window_);
}

void Attachments::close() { PMPI_Win_free(&list_window_); }

void Attachments::publish(std::size_t slot, Range bytes) {
  PMPI_Win_lock(MPI_LOCK_SHARED, rank_, MPI_MODE_NOCHECK, list_window_);
  published_[slot] = own_[slot] = bytes;
  PMPI_Win_sync(list_window_);
  PMPI_Win_unlock(rank_, list_window_);
  known_.erase(rank_);
}

void Attachments::attach(Range bytes) {
  const auto* slot = std::find(own_.begin(), own_.end() - 1, Range{});
  publish(slot - own_.begin(), slot == own_.end() - 1 ? everything : bytes);
}

void Attachments::detach(Address begin) {
  const auto* slot =
      std::find_if(own_.begin(), own_.end() - 1, [&](Range each) { return each.begin == begin; });
  if (slot != own_.end() - 1) publish(slot - own_.begin(), {});
}

void Attachments::refresh(int rank) {
  std::array<Range, capacity> list = own_;
  if (rank != rank_) {
    PMPI_Win_lock(MPI_LOCK_SHARED, rank, MPI_MODE_NOCHECK, list_window_);
    PMPI_Get(list.data(), list_bytes, MPI_BYTE, rank, 0, list_bytes, MPI_BYTE, list_window_);
    PMPI_Win_unlock(rank, list_window_);
  }
  auto* const end =
      std::remove_if(list.begin(), list.end(), [](Range each) { return each.empty(); });
  std::sort(list.begin(), end,
            [](Range first, Range second) { return first.begin < second.begin; });
  std::vector<Range>& known = known_[rank];
  known.clear();
  for (const Range each : std::span(list.begin(), end)) {
    if (known.empty() || each.begin > known.back().end) known.push_back(each);
    known.back().end = std::max(known.back().end, each.end);
  }
}

std::optional<Address> Attachments::first_unattached(int rank, const Region& region) {
  if (!first_outside(known_[rank], region)) return std::nullopt;
  refresh(rank);
  return first_outside(known_[rank], region);
}

}  // namespace mpisan
