#include "sanitizer/loans/describe.h"

#include <fmt/core.h>

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/debuginfo/symbolizer.h"

namespace mpisan {
namespace {

using Use = LoanTerms::Use;

Address first_byte(const LoanTerms& loan) {
  return first_element_touching(loan.region, *span_of(loan.region))->bytes.begin;
}

std::string holder_text(const LoanTerms& loan) {
  if (loan.use == Use::kept) return fmt::format("MPI still holds it for {}", loan.origin.function);
  return fmt::format("a pending {} {} it", loan.origin.function,
                     loan.use == Use::read ? "still reads" : "may still write");
}

std::vector<Note> loan_notes(const LoanTerms& loan, const Buffer& buffer) {
  std::vector<Note> notes{buffer_note(buffer)};
  if (loan.is_data && loan.use != Use::kept) notes.push_back(datatype_note(loan.region));
  notes.push_back({"lent", fmt::format("as {} to {}", loan.argument, loan.origin.function), "",
                   loan.origin.site});
  return notes;
}

std::string subject(const Buffer& buffer) {
  const std::string name = name_of(buffer);
  return name.starts_with('\'') ? name : "a buffer";
}

Note wait_first(const LoanTerms& loan) {
  if (loan.use == Use::kept)
    return {"fix", "keep the memory until it is detached or its window is freed"};
  return {"fix", "complete the operation first, or give it a buffer of its own"};
}

Severity severity_of_loss(const LoanTerms& loan, bool is_kept_alive) {
  if (loan.may_be_idle) return Severity::warning;
  return loan.use == Use::read || is_kept_alive ? Severity::error : Severity::fatal;
}

// The compiler's copy of a section is made and freed by the calling statement.
bool is_fortran_temporary(const LoanTerms& loan, Site end) {
  const SourceLocation call = symbolize(loan.origin.site).front();
  const SourceLocation release = symbolize(end).front();
  return call.language == Language::fortran && call.line == release.line &&
         call.file == release.file;
}

}  // namespace

Finding describe(const AccessToLoan& found, const Frame& frame) {
  const auto element = first_element_touching(found.loan.region, found.access.bytes);
  const Buffer buffer = identify_buffer(found.loan.argument, element->bytes.begin, frame);
  const std::string_view action = !found.access.access                   ? "access to"
                                  : found.access.access == Access::write ? "store to"
                                                                         : "load from";
  Finding finding{Kind::pending_buffer_access, Severity::error,
                  fmt::format("{}-byte {} {}, while {}", found.access.bytes.size(), action,
                              subject(buffer), holder_text(found.loan)),
                  loan_notes(found.loan, buffer)};
  finding.notes.push_back({"touched", element_text(*element, found.loan.region, buffer)});
  finding.notes.push_back(wait_first(found.loan));
  return finding;
}

Finding describe(const ChangedLoan& found, const Frame& frame) {
  const Buffer buffer = identify_buffer(found.loan.argument, first_byte(found.loan), frame);
  Finding finding{Kind::pending_buffer_access, Severity::error,
                  fmt::format("{} was changed while {}", subject(buffer), holder_text(found.loan)),
                  loan_notes(found.loan, buffer)};
  finding.notes.push_back(
      {"cause",
       fmt::format(
           "its bytes differ now, in {}, from when the operation began{}", found.completer,
           shadow().mode() == "asan" ? "" : "; a build by 'mpisan compile' shows the store")});
  finding.notes.push_back(wait_first(found.loan));
  return finding;
}

Finding describe(const FreedLoan& found, const Frame& frame) {
  const LoanTerms& loan = found.loan;
  const Buffer buffer = identify_buffer(loan.argument, found.block.begin, frame);
  Finding finding{Kind::pending_buffer_freed, severity_of_loss(loan, found.is_kept_alive),
                  fmt::format("{} is freed while {}", subject(buffer), holder_text(loan)),
                  loan_notes(loan, buffer)};
  if (is_fortran_temporary(loan, found.freed_at)) {
    finding.notes.push_back({"cause",
                             "the argument is a non-contiguous section or an expression, so the "
                             "compiler passed a temporary copy, which dies when the call returns"});
    finding.notes.push_back({"fix",
                             "pass a contiguous ASYNCHRONOUS array, or the section's first element "
                             "with a datatype from MPI_Type_vector or MPI_Type_create_subarray"});
  } else {
    finding.notes.push_back(wait_first(loan));
  }
  return finding;
}

Finding describe(const LoanOutOfScope& found) {
  const LoanTerms& loan = found.loan;
  Finding finding{Kind::pending_buffer_freed, severity_of_loss(loan, false),
                  fmt::format("a local variable has gone out of scope while {}", holder_text(loan)),
                  loan_notes(loan, {loan.argument, first_byte(loan), {}, {}})};
  finding.notes.push_back({"cause", "its function or block had ended before the program arrived",
                           "", found.noticed_at});
  finding.notes.push_back(loan.use == Use::kept ? wait_first(loan)
                                                : Note{"fix",
                                                       "complete the operation before leaving the "
                                                       "scope, or use a buffer that outlives it"});
  return finding;
}

Finding describe(const OverlapWithLoan& found, const Transfer& transfer, const Caller& caller) {
  const Buffer buffer = identify_buffer(transfer.argument, found.byte, caller.frame);
  Finding finding{Kind::buffer_overlap, Severity::error,
                  fmt::format("{} {} {}, while {}", caller.function,
                              transfer.access == Access::read ? "reads" : "writes", name_of(buffer),
                              holder_text(found.loan)),
                  loan_notes(found.loan, buffer)};
  if (const auto element = first_element_touching(transfer.region, Range::sized(found.byte, 1))) {
    finding.notes.push_back({"first bad", element_text(*element, transfer.region, buffer)});
  }
  finding.notes.push_back(wait_first(found.loan));
  return finding;
}

}  // namespace mpisan
