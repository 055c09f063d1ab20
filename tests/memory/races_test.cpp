// Built with ThreadSanitizer, together with the tables that it drives from several threads.

#include <mpi.h>

#include <array>
#include <atomic>
#include <boost/test/unit_test.hpp>
#include <thread>

#include "runtime/handles/handle_table.h"
#include "runtime/operations/request.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/transfer/plain_types.h"

namespace mpisan {
namespace {

constexpr int threads = 4;
constexpr int rounds = 3000;

// Gives the number of rounds for which `round(thread, number)` was true.
int in_each_thread(FunctionRef<bool(int, int)> round) {
  program_has_threads = true;
  std::atomic<int> successes{0};
  std::vector<std::thread> running;
  running.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    running.emplace_back([&, thread] {
      int own = 0;
      for (int number = 0; number < rounds; ++number) own += round(thread, number) ? 1 : 0;
      successes += own;
    });
  }
  for (std::thread& thread : running) thread.join();
  return successes;
}

BOOST_AUTO_TEST_CASE(heap_index_of_neighbouring_blocks) {
  BOOST_TEST(in_each_thread([](int thread, int number) {
               const Range block = Range::sized(
                   (Address{1} << 40) + Offset{number * threads + thread} * 1024, 1 + number % 900);
               heap::add(block, Site{number + 1});
               heap::mark_lent(block);
               return heap::find(block.end - 1) == block && heap::remove(block.begin)->was_lent;
             }) == threads * rounds);
}

BOOST_AUTO_TEST_CASE(handles_made_shared_and_freed) {
  static constinit HandleTable<int, int> table;
  BOOST_TEST(in_each_thread([](int thread, int number) {
               const int handle = 1 + number % 500 * threads + thread;
               auto& shared = table.share(0, {}, [] { return 7; });
               auto& own = table.add(handle, {}, number);
               const bool is_right = table.find_live(handle)->state == number && shared.state == 7;
               table.release(own, {});
               table.release(shared, {});
               return is_right && table.find_live(handle) == nullptr;
             }) == threads * rounds);
}

BOOST_AUTO_TEST_CASE(loans_of_shared_and_own_bytes) {
  start_loans();
  static std::array<char, 64> sent{};
  static std::array<std::array<char, 3>, threads> received{};
  const auto transfer_of = [](Range bytes, Access access) {
    Transfer transfer{{bytes.begin, bytes.size(), &plain_byte()}, bytes.begin, "buf", access};
    transfer.placement = {Placement::Kind::single, Storage::global, bytes, bytes};
    return transfer;
  };
  BOOST_TEST(in_each_thread([&](int thread, int /*number*/) {
               const Caller caller{"MPI_Isendrecv", MPISAN_CALLER_FRAME()};
               Transfer send = transfer_of(Range::sized(address_of(sent.data()), 64), Access::read);
               Transfer receive =
                   transfer_of(Range::sized(address_of(&received[thread]), 3), Access::write);
               Loans loans;
               for (Transfer* transfer : {&send, &receive}) {
                 check_against_loans(*transfer, caller);
                 loans.lend(*transfer, caller);
               }
               on_tagged_access({send.placement.span, Access::read}, caller.frame);
               loans.end(caller);
               return !send.is_contested && !receive.is_contested;
             }) == threads * rounds);
  BOOST_TEST(finding_counts().errors == 0);
}

// The library may hand a handle to one thread while another is still retiring its last holder.
BOOST_AUTO_TEST_CASE(requests_whose_handles_are_reused) {
  static std::array<std::atomic<bool>, 2> is_taken{};
  in_each_thread([](int /*thread*/, int number) {
    while (is_taken[number % 2].exchange(true)) std::this_thread::yield();
    auto handle = handle_from_key<MPI_Request>(0xac000000 + number % 2 * 256);
    Request* request = requests::make();
    requests::enter(&handle, request);
    request->is_being_completed = true;
    is_taken[number % 2] = false;
    requests::retire(handle, request, {"MPI_Wait", Site{1}});
    return true;
  });
  int left = 0;
  requests::for_each([&](Request& /*request*/) { ++left; });
  BOOST_TEST(left == 0);
}

}  // namespace
}  // namespace mpisan
