#include "runtime/windows/courier.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "runtime/job/job.h"
#include "runtime/library/library.h"
#include "sanitizer/process/portable_site.h"

namespace mpisan {
namespace {

constexpr std::size_t most_in_a_round = 1 << 24;
// The target waits for these, and the origin may be slow to push out a long message.
constexpr std::size_t most_in_a_send = 1 << 12;
constexpr int tags_each = 3;  // For a window's rounds, and for each kind of letter.

template <class Record>
void start_send(std::span<const Record> records, std::size_t most, News news, int to, int tag,
                std::vector<std::byte>& message, MPI_Request& request) {
  if (records.size() > most) news |= news::incomplete;
  const auto bytes = std::as_bytes(records.first(std::min(records.size(), most)));
  message.resize(sizeof news + bytes.size());
  std::memcpy(message.data(), &news, sizeof news);
  std::copy(bytes.begin(), bytes.end(), message.begin() + sizeof news);
  MPISAN_DIRECT(PMPI_Isend)
  (message.data(), static_cast<int>(message.size()), MPI_BYTE, to, tag, job.window_peers, &request);
}

template <class Record>
News append_from(int from, int tag, std::vector<std::byte>& message, std::vector<Record>& records) {
  MPI_Message matched = MPI_MESSAGE_NULL;
  MPI_Status status;
  MPISAN_DIRECT(PMPI_Mprobe)(from, tag, job.window_peers, &matched, &status);
  const auto size = static_cast<int>(bytes_of_message(status));
  // Cleared, since memcheck does not see every transport write.
  message.assign(size, {});
  MPISAN_DIRECT(PMPI_Mrecv)(message.data(), size, MPI_BYTE, &matched, MPI_STATUS_IGNORE);
  News news = 0;
  std::memcpy(&news, message.data(), sizeof news);
  const std::size_t held = records.size();
  records.resize(held + (message.size() - sizeof news) / sizeof(Record));
  std::copy(message.begin() + sizeof news, message.end(),
            reinterpret_cast<std::byte*>(records.data() + held));
  return news;
}

void make_portable(std::vector<Touch>& touches) {
  for (Touch& touch : touches) {
    if (touch.target != touch.origin) touch.site = portable_site(touch.site);
  }
}

}  // namespace

bool Courier::can_reach(MPI_Group group) { return job.has_peers && is_within_world(group); }

int Courier::fresh_tag() {
  static constinit std::atomic<std::int64_t> windows{0};
  return tags_each *
         static_cast<int>((windows++ * job.size + job.rank) % (job.largest_tag / tags_each));
}

Courier::Courier(MPI_Group group, int tag) : group_(group), tag_(tag) {
  PMPI_Group_rank(group, &rank_);
  PMPI_Group_size(group, &size_);
  for (int hop = 1; hop < size_; hop *= 2) {
    rounds_.push_back(
        {world_rank((rank_ + hop) % size_), world_rank((rank_ + size_ - hop) % size_)});
  }
}

int Courier::world_rank(int rank) const {
  int translated = MPI_UNDEFINED;
  PMPI_Group_translate_ranks(group_, 1, &rank, world_group(), &translated);
  return translated;
}

News Courier::exchange(std::vector<Touch>& touches, News news) {
  make_portable(touches);
  int hop = 1;
  for (const Round& round : rounds_) {
    const auto leaving = std::partition(touches.begin(), touches.end(), [&](const Touch& touch) {
      const int distance = touch.target - rank_ + (touch.target < rank_ ? size_ : 0);
      return (distance & hop) == 0;
    });
    start_send<Touch>({leaving, touches.end()}, most_in_a_round, news, round.to, tag_,
                      round_.message, round_.request);
    if (std::size_t(touches.end() - leaving) > most_in_a_round) news |= news::incomplete;
    touches.erase(leaving, touches.end());
    news |= append_from(round.from, tag_, arrived_, touches);
    MPISAN_DIRECT(PMPI_Wait)(&round_.request, MPI_STATUS_IGNORE);
    hop *= 2;
  }
  return news;
}

void Courier::share(std::vector<MessageEnd>& ends) {
  for (const Round& round : rounds_) {
    start_send<MessageEnd>(ends, ends.size(), 0, round.to, tag_, round_.message, round_.request);
    append_from(round.from, tag_, arrived_, ends);
    MPISAN_DIRECT(PMPI_Wait)(&round_.request, MPI_STATUS_IGNORE);
  }
}

void Courier::send(Letter letter, int rank, std::vector<Touch> touches, News news) {
  sendings_.remove_if([](Sending& sending) { return has_completed(sending.request); });
  make_portable(touches);
  Sending& sending = sendings_.emplace_back();
  start_send<Touch>(touches, most_in_a_send, news, world_rank(rank), tag_of(letter),
                    sending.message, sending.request);
}

bool Courier::has_sent(Letter letter, int rank) const {
  int is_there = 0;
  MPISAN_DIRECT(PMPI_Iprobe)
  (world_rank(rank), tag_of(letter), job.window_peers, &is_there, MPI_STATUS_IGNORE);
  return is_there != 0;
}

News Courier::receive(Letter letter, int rank, std::vector<Touch>& touches) {
  std::vector<std::byte> message;  // One thread may start while another waits.
  return append_from(world_rank(rank), tag_of(letter), message, touches);
}

void Courier::finish_sends() {
  for (Sending& sending : sendings_) MPISAN_DIRECT(PMPI_Wait)(&sending.request, MPI_STATUS_IGNORE);
  sendings_.clear();
}

}  // namespace mpisan
