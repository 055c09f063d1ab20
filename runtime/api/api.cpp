// What mpisan.h and the Fortran module call, once they have found it.

#include <fmt/core.h>

#include "runtime/api/mpisan.h"
#include "runtime/operations/operation.h"
#include "sanitizer/checks/describe.h"
#include "sanitizer/checks/transfer_checks.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/declared/declared_check.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/report/pause.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

// The Fortran module is compiled into the program, but its frames are not the user's.
Frame beyond_module(Frame frame) {
  static constinit GrowOnlyMap<bool> is_in_module;
  while (is_in_module.find_or_add(frame.site.return_address,
                                  [&] { return !symbolize(frame.site).back().is_users; })) {
    const std::optional<Frame> caller = caller_of(frame);
    if (!caller) break;
    frame = *caller;
  }
  return frame;
}

void check_buffer(Call& call, const BufferArgument& buffer, Access access) {
  Operation operation(call);
  Transfer* transfer = operation.add(buffer, access);
  if (transfer == nullptr) return;
  transfer->may_be_partial = access == Access::write;
  check_transfer(*transfer, call.caller());
}

std::optional<Finding> compare_with_variable(Transfer transfer, Variable variable,
                                             const Caller& caller) {
  const Typemap& type = *transfer.region.type;
  if (auto finding = check_declaration(transfer, caller, variable)) return finding;
  const Range span = type.true_span.shifted(transfer.buffer);
  if (!variable.is_inferred && !variable.bytes.contains(span)) {
    return Finding{
        Kind::buffer_overflow, Severity::error,
        fmt::format("{}'s datatype reaches outside '{}'", caller.function, variable.name)};
  }
  // A struct datatype must also step as an array of the variable would.
  const Offset size = variable.element->size;
  if (!type.has_explicit_parts || (transfer.buffer - variable.bytes.begin) % size != 0)
    return std::nullopt;
  transfer.region.count = 2;
  variable.bytes.end += 2 * size;
  variable.aliases.clear();
  return span_of(transfer.region) ? check_declaration(transfer, caller, variable) : std::nullopt;
}

void assert_type(const Caller& caller, Address address, const Typemap& type) {
  const Transfer transfer{{address, 1, &type}, address, "variable"};
  if (type.size == 0 || !span_of(transfer.region)) return;
  const Buffer buffer = identify_buffer(transfer.argument, address, caller.frame);
  if (!buffer.variable || buffer.variable->element->size <= 0) {
    static constinit GrowOnlyMap<bool> is_known;
    if (std::exchange(is_known.find_or_add(caller.frame.site.return_address, [] { return false; }),
                      true))
      return;
    return inform(
        0, fmt::format("{} finds no declaration of its variable: build with -g", caller.function));
  }
  if (auto finding = compare_with_variable(transfer, *buffer.variable, caller)) {
    finding->severity = Severity::error;
    report(with_subject(std::move(*finding), buffer, transfer), backtrace(caller.frame));
  }
}

std::string layout_text(const Typemap& type) {
  constexpr int most_rows = 32;
  std::string text =
      fmt::format("{}\n  size {}, lower bound {}, extent {}\n  {:>10}  contents", to_text(type),
                  type.size, type.bounds.lower_bound, type.bounds.extent, "offset");
  int rows = 0;
  for_each_run({0, 1, &type}, Grain::elements, [&](const Run& run) {
    if (++rows > most_rows) {
      text += fmt::format("\n  {:>10}", "...");
      return false;
    }
    text += fmt::format("\n  {:10}  {} x {}", run.begin, run.length / run.element->size,
                        run.element->name);
    if (run.repeats > 1) text += fmt::format(", {} times, {} bytes apart", run.repeats, run.stride);
    return true;
  });
  return text;
}

void examine(Call& call, int request, const BufferArgument& buffer) {
  if (request == MPISAN_CHECK_SEND) return check_buffer(call, buffer, Access::read);
  if (request == MPISAN_CHECK_RECEIVE) return check_buffer(call, buffer, Access::write);
  const DatatypeEntry* entry = call.datatype(buffer.datatype);
  const Typemap* type = entry == nullptr ? nullptr : entry->state.typemap.get();
  if (type == nullptr) return;
  if (request == MPISAN_PRINT_DATATYPE) return inform(0, layout_text(*type));
  assert_type(call.caller(), address_of(buffer.address), *type);
}

// `datatype` is asked for only by the requests that have one, since MPI may not be running.
long answer(int request, const void* buffer, long count, FunctionRef<MPI_Datatype()> datatype,
            const Frame& frame) {
  const OutsideProgram outside;
  // What memcheck has only logged counts as found by now.
  report_logged_accesses(frame);
  switch (request) {
    case MPISAN_IS_ACTIVE:
      return 1;
    case MPISAN_CHECK_SEND:
    case MPISAN_CHECK_RECEIVE:
    case MPISAN_ASSERT_TYPE:
    case MPISAN_PRINT_DATATYPE: {
      constexpr std::array names{"mpisan_check_send", "mpisan_check_receive", "mpisan_assert_type",
                                 "mpisan_print_datatype"};
      Call call(names.at(request - MPISAN_CHECK_SEND), beyond_module(frame));
      if (call.check_phase()) examine(call, request, {buffer, count, datatype()});
      return call.finish(MPI_SUCCESS);
    }
    case MPISAN_PAUSE:
      return ++reporting_pauses;
    case MPISAN_RESUME:
      return reporting_pauses = std::max(reporting_pauses - 1, 0);
    case MPISAN_COUNT_ERRORS:
      return finding_counts().errors;
    case MPISAN_COUNT_WARNINGS:
      return finding_counts().warnings;
    default:
      return 0;
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] long mpisan_api_v1(int request, const void* buffer,
                                                             long count, MPI_Datatype datatype) {
  return answer(
      request, buffer, count, [&] { return datatype; }, MPISAN_CALLER_FRAME());
}

extern "C" [[gnu::visibility("default")]] long mpisan_api_fortran_v1(int request,
                                                                     const void* buffer, long count,
                                                                     MPI_Fint datatype) {
  return answer(
      request, buffer, count, [&] { return PMPI_Type_f2c(datatype); }, MPISAN_CALLER_FRAME());
}

}  // namespace mpisan
