#include "sanitizer/loans/loans.h"

#include "sanitizer/heap/heap_index.h"
#include "sanitizer/loans/checksum.h"
#include "sanitizer/loans/describe.h"
#include "sanitizer/loans/ledger.h"
#include "sanitizer/loans/scope.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/overlap.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Use = LoanTerms::Use;

[[gnu::noinline]] void mark_heap_blocks(const Region& region) {
  for_each_explicit_part(region, [](const Part& part) {
    const auto block = heap::find(part.span.begin);
    if (part.can_split && !(block && block->contains(part.span))) return Verdict::split;
    if (block) heap::mark_lent(*block);
    return Verdict::accept;
  });
}

[[gnu::flatten]] Loan* open_loan(const Transfer& transfer, const Caller& caller, Use use,
                                 bool may_be_idle = false) {
  const Placement& placement = transfer.placement;
  const bool is_single = placement.kind == Placement::Kind::single;
  const bool is_on_stack =
      is_single && (placement.storage == Storage::stack || placement.storage == Storage::mapped);
  const OwningFrame frame =
      is_on_stack ? owning_frame(placement.span.begin, caller.frame) : OwningFrame{};
  if (frame.top != 0) lowest_lent_variable = std::min(lowest_lent_variable, placement.span.begin);
  if (!is_single) mark_heap_blocks(transfer.region);
  if (is_single && placement.storage == Storage::heap) heap::mark_lent(placement.place);
  const std::uint64_t sum = use == Use::read ? checksum(transfer.region) : 0;

  const Guard guard(ledger->lock);
  Loan& loan = *ledger->pool.make();
  loan.terms.region = transfer.region;
  loan.terms.typemap = hold(transfer.region.type);
  loan.terms.origin = caller.origin();
  loan.terms.argument = transfer.argument;
  loan.terms.use = use;
  loan.terms.is_data = transfer.role != Transfer::Role::argument;
  loan.terms.may_be_idle = may_be_idle;
  loan.span = placement.span;
  loan.frame = frame;
  loan.checksum = sum;
  loan.is_on_stack = is_on_stack;
  // Bytes that two receives claim have been reported, and memcheck could not restore them twice.
  loan.is_tagged = use != Use::kept && !transfer.is_contested;
  ledger->index(use).add(loan);
  if (loan.is_tagged) {
    const Range object = is_single && !is_on_stack ? placement.place : placement.span;
    loan.tag = shadow().tag(transfer.region, loan.access(), object);
  }
  return &loan;
}

void close_loans(Loan* loan) {
  const Guard guard(ledger->lock);
  while (loan != nullptr) {
    ledger->withdraw(*loan, true);
    ledger->pool.recycle(std::exchange(loan, loan->next));
  }
}

bool needs_checksum(const Loan& loan) {
  if (loan.terms.use != Use::read) return false;
  const Guard guard(ledger->lock);
  return loan.is_tagged && !loan.is_void && !loan.was_violated;
}

std::uint64_t checksum_now(const Loan& loan) {
  if (loan.pieces == 1) return checksum(loan.terms.region);
  Region piece = loan.terms.region;
  piece.count /= loan.pieces;
  std::uint64_t sum = 0;
  for (std::uint32_t left = loan.pieces; left > 0; --left, piece.origin += piece.size())
    sum = 3 * sum + checksum(piece);
  return sum;
}

[[gnu::cold, gnu::noinline]] void report_change(const Loan& loan, const Caller& caller) {
  if (!was_reported(Kind::pending_buffer_access, caller.frame.site))
    report(describe(ChangedLoan{loan.terms, caller.function}, caller.frame),
           backtrace(caller.frame));
}

[[gnu::noinline]] void check_scope_of(Loan& loan, const Caller& caller) {
  if (!has_left_frame(loan, caller.frame) && !has_left_block(loan)) return;
  report_logged_accesses(caller.frame);
  const auto gone = withdraw_gone(loan.span, [&](const Loan& each) { return &each == &loan; });
  if (gone) report_out_of_scope(*gone, caller.frame.site);
}

[[gnu::noinline]] void check_among_loans(Transfer& transfer, const Caller& caller) {
  std::optional<OverlapWithLoan> found;
  bool is_gone = false;
  {
    // Past this many loans whose spans interleave with the transfer's, we say nothing.
    Count budget = 256;
    const auto shares_byte = [&](Loan& loan) {
      if (const auto byte = shared_byte(loan.terms.region, transfer.region)) {
        loan.was_violated = true;
        found = {loan.terms, *byte};
        is_gone = has_left_frame(loan, caller.frame);
      }
      return found || --budget <= 0;
    };
    const Guard guard(ledger->lock);
    ledger->index(Use::written).find(transfer.placement.span, shares_byte);
    if (!found && transfer.access == Access::write) {
      ledger->index(Use::read).find(transfer.placement.span, shares_byte);
    }
  }
  transfer.is_contested = found.has_value();
  if (!found) [[likely]]
    return;
  // Not for each overlap: a loop may pile a million loans on the same bytes.
  const auto has_left = [&](const Loan& loan) { return has_left_frame(loan, caller.frame); };
  const auto gone = is_gone ? withdraw_gone(transfer.placement.span, has_left) : std::nullopt;
  if (gone) {
    report_out_of_scope(*gone, caller.frame.site);
  } else if (!was_reported(Kind::buffer_overlap, caller.frame.site)) {
    report(describe(*found, transfer, caller), backtrace(caller.frame));
  }
}

// Whether the loan now covers the transfer too.
bool stretch(Loan& loan, const Transfer& transfer, Site site) {
  Region& lent = loan.terms.region;
  const Region& next = transfer.region;
  const Placement& placement = transfer.placement;
  const Guard guard(ledger->lock);
  if (loan.terms.origin.site != site || loan.terms.argument != transfer.argument || loan.is_void ||
      lent.type != next.type || lent.count != loan.pieces * next.count ||
      placement.kind != Placement::Kind::single || transfer.is_contested) {
    return false;
  }
  if (loan.terms.use == Use::read && loan.pieces == 1 && lent.origin == next.origin) return true;
  if (loan.span.end != placement.span.begin || !lent.type->is_contiguous(lent.count + next.count) ||
      (placement.storage == Storage::heap && !placement.place.contains(loan.span))) {
    return false;
  }
  if (loan.terms.use == Use::read) loan.checksum = 3 * loan.checksum + checksum(next);
  lent.count += next.count;
  ++loan.pieces;
  ledger->index(loan.terms.use).lengthen(loan, placement.span.end);
  return true;
}

}  // namespace

void Loans::lend_next(const Transfer& transfer, const Caller& caller) {
  if (first_ == nullptr || !stretch(*first_, transfer, caller.frame.site)) lend(transfer, caller);
}

void Loans::add(Loan& loan) {
  loan.next = std::exchange(first_, &loan);
  may_have_variables_ = may_have_variables_ || loan.is_on_stack;
}

void Loans::lend(const Transfer& transfer, const Caller& caller) {
  if (transfer.placement.is_known())
    add(*open_loan(transfer, caller, transfer.access == Access::read ? Use::read : Use::written));
}

void Loans::keep(const Transfer& transfer, const Caller& caller, bool may_be_idle) {
  if (transfer.placement.is_known()) add(*open_loan(transfer, caller, Use::kept, may_be_idle));
}

bool is_still_kept(Range bytes) {
  const Guard guard(ledger->lock);
  return ledger->find({Use::kept}, bytes, [](const Loan& /*loan*/) { return true; }) != nullptr;
}

void Loans::join(Loans&& other) {
  Loan** end = &other.first_;
  while (*end != nullptr) end = &(*end)->next;
  *end = first_;
  first_ = std::exchange(other.first_, nullptr);
  may_have_variables_ = may_have_variables_ || other.may_have_variables_;
}

void Loans::check_variables(const Caller& caller) {
  for (Loan* loan = first_; loan != nullptr; loan = loan->next) {
    if (loan->is_on_stack) check_scope_of(*loan, caller);
  }
}

[[gnu::flatten]] void Loans::check_and_close(const Caller& caller) {
  report_logged_accesses(caller.frame);
  for (const Loan* loan = first_; loan != nullptr; loan = loan->next) {
    if (needs_checksum(*loan) && checksum_now(*loan) != loan->checksum) [[unlikely]]
      report_change(*loan, caller);
  }
  close_loans(std::exchange(first_, nullptr));
}

void Loans::abandon() {
  report_logged_accesses(MPISAN_CALLER_FRAME());
  close_loans(std::exchange(first_, nullptr));
}

void check_against_loans(Transfer& transfer, const Caller& caller) {
  transfer.is_contested = false;
  {
    const Range span = transfer.placement.span;
    const Guard guard(ledger->lock);
    if (!ledger->index(Use::written).may_overlap(span) &&
        (transfer.access == Access::read || !ledger->index(Use::read).may_overlap(span))) {
      return;
    }
  }
  check_among_loans(transfer, caller);
}

void report_returned_frames(const Caller& caller) {
  const Address stack_pointer = caller.frame.stack_pointer;
  if (!thread_stack().contains(stack_pointer)) return;
  const Range returned{std::exchange(lowest_lent_variable, stack_pointer), stack_pointer};
  report_logged_accesses(caller.frame);
  const auto gone =
      withdraw_gone(returned, [&](const Loan& loan) { return has_left_frame(loan, caller.frame); });
  if (gone) report_out_of_scope(*gone, caller.frame.site);
}

}  // namespace mpisan
