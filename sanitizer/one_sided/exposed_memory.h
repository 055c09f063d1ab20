#pragma once

#include <map>
#include <set>

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/one_sided/message_order.h"
#include "sanitizer/one_sided/own_accesses.h"

namespace mpisan {

// One rank's part of a window, and what that rank checks of the accesses that arrive there.
class ExposedMemory {
 public:
  // Touches count their bytes from `base`.
  ExposedMemory(const Origin& window, int rank, Address base)
      : own(window, rank, base), window_(window), rank_(rank), base_(base) {}

  // `space` has been through check_transfer(). It must stay until it is removed.
  void add(const Transfer& space, Range object, const Caller& caller);
  void remove(Address begin, const Caller& caller);
  void check_scope(const Caller& caller);
  // The same where others may use the memory, which makes its loss an error.
  void check_present(const Caller& caller);

  // What the program calls the memory, and the displacement unit that it gave it.
  void identify(Buffer buffer, Offset unit);

  // Reports races, and elements that are not of the memory's declared type. Other ranks' touches
  // have portable sites.
  void review(std::span<Touch> touches, std::optional<MessageOrder> order, const Caller& caller);

  // Under memcheck, which does not see other processes write.
  void define_written(std::span<const Touch> touches);
  void define_all();

  OwnAccesses own;

 private:
  struct Part {
    Range bytes;
    Loans loan;
    bool is_on_heap = false;
  };

  Touch with_local_site(Touch touch) const;
  void check_declared_type(const Touch& touch, const Caller& caller);

  Origin window_;
  int rank_;
  Address base_;
  Lock lock_;
  std::map<Address, Part> parts_;
  Buffer buffer_;
  bool has_declared_type_ = false;
  std::set<std::pair<Address, std::uint64_t>> typed_sites_;
};

}  // namespace mpisan
