#include "sanitizer/loans/scope.h"

#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/loans/describe.h"
#include "sanitizer/process/imports.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

constexpr int most_frames = 64;

bool is_on_own_stack(Address variable, const Frame& frame) {
  const Range stack = thread_stack();
  return stack.contains(variable) && stack.contains(frame.stack_pointer);
}

// For fibres that program_has_fibres() cannot see. The thread's own chain of calls starts in the C
// library; a fibre's starts in a context-switching routine.
bool may_be_on_fibre(const Frame& frame) {
  const std::vector<Site> chain = backtrace(frame);
  return chain.size() < 2 || !std::any_of(chain.end() - 2, chain.end(), [](Site site) {
           const std::string function = symbolize(site).back().function;
           return function == "_start" || function.find("clone") != std::string::npos ||
                  function.find("libc_start_main") != std::string::npos;
         });
}

}  // namespace

OwningFrame owning_frame(Address variable, const Frame& frame) {
  if (!is_on_own_stack(variable, frame) || variable < frame.stack_pointer) return {};
  std::optional<Frame> caller = frame;
  for (int depth = 0; depth < most_frames && (caller = caller_of(*caller)); ++depth) {
    if (caller->stack_pointer > variable) return {caller->stack_pointer, caller->site};
  }
  return {};
}

bool has_left_frame(const Loan& loan, const Frame& frame) {
  const Address variable = loan.span.begin;
  if (loan.frame.top == 0 || !is_on_own_stack(variable, frame)) return false;
  if (variable < frame.stack_pointer) return !program_has_fibres() && !may_be_on_fibre(frame);
  const OwningFrame now = owning_frame(variable, frame);
  return now.top != 0 && now != loan.frame && !program_has_fibres();
}

bool has_left_block(const Loan& loan) {
  const auto fault = shadow().first_fault(Range::sized(loan.span.begin, 1));
  return fault && fault->cause == Fault::Cause::out_of_scope;
}

void report_out_of_scope(const LoanTerms& terms, Site noticed_at) {
  if (was_reported(Kind::pending_buffer_freed, terms.origin.site)) return;
  shadow().excuse_library();
  report(describe(LoanOutOfScope{terms, noticed_at}), {terms.origin.site});
}

}  // namespace mpisan
