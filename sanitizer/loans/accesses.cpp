#include "sanitizer/loans/accesses.h"

#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/loans/describe.h"
#include "sanitizer/loans/ledger.h"
#include "sanitizer/loans/scope.h"
#include "sanitizer/process/module.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/python.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Use = LoanTerms::Use;

bool touches(const Loan& loan, Range bytes) {
  return loan.terms.region.is_contiguous() || first_element_touching(loan.terms.region, bytes);
}

// A finding inside memcpy or operator delete belongs to the line that called it.
std::vector<Site> from_users_frame(std::vector<Site> stack) {
  const auto first = std::find_if(stack.begin(), stack.end(),
                                  [](Site site) { return symbolize(site).back().is_users; });
  if (first != stack.end()) stack.erase(stack.begin(), first);
  return stack;
}

std::optional<LoanTerms> find_violated(const TaggedAccess& access) {
  const auto is_touched = [&](const Loan& loan) {
    return loan.is_tagged && touches(loan, access.bytes);
  };
  const Guard guard(ledger->lock);
  Loan* loan = ledger->find({Use::written}, access.bytes, is_touched);
  if (loan == nullptr && access.access == Access::write) {
    loan = ledger->find({Use::read}, access.bytes, is_touched);
  }
  if (loan == nullptr) return std::nullopt;
  // Other sends of the same bytes would otherwise repeat this when they complete.
  Count budget = 64;
  ledger->find({Use::read}, access.bytes, [&](Loan& each) {
    each.was_violated = each.was_violated || is_touched(each);
    return --budget == 0;
  });
  return loan->terms;
}

// memcheck watches optimised code, whose vector loads take in neighbours that they then discard.
bool may_be_speculative(const TaggedAccess& access) {
  if (access.access != Access::read || access.bytes.size() <= 8) return false;
  for (Address byte = access.bytes.begin; byte < access.bytes.end; ++byte) {
    if (!find_violated({Range::sized(byte, 1), Access::read})) return true;
  }
  return false;
}

bool tell_watcher(const TaggedAccess& access, FunctionRef<Site()> site) {
  const auto watcher = on_watched_access.load(std::memory_order_relaxed);
  return watcher != nullptr && watcher(access, site());
}

// Only the C library's functions leave the direction of an access open.
Site site_of(const TaggedAccess& access, const Frame& frame) {
  if (access.access) return frame.site;
  for (std::optional<Frame> each = frame; each; each = caller_of(*each)) {
    const Module* module = module_at(each->site.return_address);
    if (module == nullptr || module->owner == Module::Owner::user) return each->site;
  }
  return frame.site;
}

void judge_access(const TaggedAccess& access, const Frame& frame) {
  if (this_thread.in_reduction) return;
  const OutsideProgram outside;
  // A tag may outlive its frame, and then lies under some later function's variables.
  if (thread_stack().contains(access.bytes.begin)) {
    const auto gone =
        withdraw_gone(access.bytes, [&](const Loan& loan) { return has_left_frame(loan, frame); });
    if (gone) report_out_of_scope(*gone, frame.site);
  }
  tell_watcher(access, [&] { return site_of(access, frame); });
  const std::optional<LoanTerms> terms = find_violated(access);
  if (!terms || was_reported(Kind::pending_buffer_access, frame.site)) return;
  const std::vector<Site> stack = from_users_frame(backtrace(frame));
  if (was_reported(Kind::pending_buffer_access, stack.front())) return;
  report(describe(AccessToLoan{*terms, access}, frame), stack);
}

bool judge_free(Range block, const Frame& frame, bool can_keep) {
  const auto is_in_block = [&](const Loan& loan) { return touches(loan, block); };
  {
    const Guard guard(ledger->lock);
    if (ledger->find({Use::read, Use::kept, Use::written}, block, is_in_block) == nullptr)
      return false;
  }
  const OutsideProgram outside;
  report_logged_accesses(frame);
  // An operation's loan is the graver loss, if the block is a window's too.
  const auto in_use = withdraw_gone(
      block, [&](const Loan& loan) { return !loan.terms.may_be_idle && is_in_block(loan); });
  const auto idle = withdraw_gone(block, is_in_block);
  const std::optional<LoanTerms> terms = in_use ? in_use : idle;
  if (!terms) return false;
  shadow().excuse_library();
  // The interpreter cannot be asked for its line while it frees an object.
  const std::vector<Site> stack = python_line_at(terms->origin.site) != nullptr
                                      ? std::vector{terms->origin.site}
                                      : from_users_frame(backtrace(frame));
  if (!was_reported(Kind::pending_buffer_freed, stack.front())) {
    report(describe(FreedLoan{*terms, block, can_keep, stack.front()}, frame), stack);
  }
  return true;
}

}  // namespace

void report_logged_accesses(const Frame& frame) {
  shadow().collect_accesses([&](const TaggedAccess& access, const std::vector<Site>& stack) {
    const std::optional<LoanTerms> terms = find_violated(access);
    if (terms && !may_be_speculative(access))
      report(describe(AccessToLoan{*terms, access}, frame), from_users_frame(stack));
    return tell_watcher(access, [&] { return from_users_frame(stack).front(); }) || terms;
  });
}

std::unique_ptr<TagRecord> watch(Range bytes, Range object) {
  const Guard guard(ledger->lock);
  return shadow().watch(bytes, object);
}

void unwatch(Range bytes, std::unique_ptr<TagRecord> record) {
  const Guard guard(ledger->lock);
  shadow().unwatch(bytes, record.get());
}

void start_loans() {
  ledger = new Ledger;
  on_tagged_access = judge_access;
  heap::on_lent_block_freed = judge_free;
}

}  // namespace mpisan
