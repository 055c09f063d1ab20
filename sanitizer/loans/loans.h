#pragma once

#include <utility>

#include "sanitizer/loans/accesses.h"
#include "sanitizer/transfer/transfer.h"

// Memory that the program has lent to MPI. Shadow memory is the coarse filter and the typemap is
// the judge; a checksum catches the stores that no shadow sees.
namespace mpisan {

struct Loan;

// The loans of one operation.
class Loans {
 public:
  Loans() = default;
  Loans(Loans&& other) noexcept { *this = std::move(other); }
  Loans& operator=(Loans&& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(may_have_variables_, other.may_have_variables_);
    return *this;
  }
  ~Loans() {
    if (first_ != nullptr) abandon();
  }

  bool empty() const { return first_ == nullptr; }

  // The transfer has been through check_transfer(). Memory of unknown kind is left alone.
  void lend(const Transfer& transfer, const Caller& caller);

  // The same for memory that the program may go on using, but must keep. If it may be idle, its
  // loss is only a warning, and the holder must ask is_still_kept() before each use.
  void keep(const Transfer& transfer, const Caller& caller, bool may_be_idle = false);

  // As lend(), but the latest loan grows instead if a loop is stepping through its array. Only
  // for a transfer that the back end would not tag.
  void lend_next(const Transfer& transfer, const Caller& caller);

  // Takes over the loans of another operation, which ends when this one does.
  void join(Loans&& other);

  // Reports variables that have gone out of scope. Call it before the library may touch them.
  void check_scope(const Caller& caller) {
    if (may_have_variables_) check_variables(caller);
  }

  // The operation has completed: reports a changed send buffer, and gives the memory back.
  void end(const Caller& caller) {
    if (first_ != nullptr) check_and_close(caller);
  }

  // Gives the memory back unchecked, for an operation whose end cannot be seen.
  void abandon();

 private:
  void add(Loan& loan);
  void check_variables(const Caller& caller);
  void check_and_close(const Caller& caller);

  Loan* first_ = nullptr;
  bool may_have_variables_ = false;  // On the stack.
};

// Whether Loans::keep() holds any of these bytes, and they have not been freed or left their scope.
bool is_still_kept(Range bytes);

// Reports a transfer that writes any lent byte, or reads one that is being received, and marks
// it as contested.
void check_against_loans(Transfer& transfer, const Caller& caller);

// No variable that this thread has lent lies lower on its stack.
inline constinit thread_local Address lowest_lent_variable = INT64_MAX;

void report_returned_frames(const Caller& caller);

// Reports lent variables of functions that have plainly returned. O(1) if there are none.
inline void check_returned_frames(const Caller& caller) {
  if (caller.frame.stack_pointer > lowest_lent_variable) [[unlikely]]
    report_returned_frames(caller);
}

}  // namespace mpisan
