#include "runtime/callbacks/describe.h"

#include <fmt/core.h>

#include "runtime/library/library.h"
#include "sanitizer/buffer/buffer.h"
#include "sanitizer/checks/describe.h"
#include "sanitizer/debuginfo/procedure.h"
#include "sanitizer/debuginfo/symbolizer.h"

namespace mpisan {
namespace {

using Parameter = Procedure::Parameter;
using Passing = Parameter::Passing;
using TypeKind = DeclaredType::Kind;

constexpr const char* fortran_interface =
    "declare the vectors as 'type(c_ptr), value', or as arrays of shape (len), and len and the "
    "datatype without VALUE. With Intel's compilers also give the subroutine BIND(C): without it, "
    "VALUE passes the address of a copy";

// A binding may register a function of its own, which calls the program's.
std::string name_of(const Callback& callback) {
  const SourceLocation location = symbolize(callback.header()).back();
  if (!location.is_users || location.function == "??") return "a reduction callback";
  return fmt::format("reduction callback '{}'", location.function);
}

Note registration_note(const Callback& callback) {
  return {"registered", fmt::format("by {}", callback.registered.function), "",
          callback.registered.site};
}

Finding misuse(Severity severity, std::string predicate, std::vector<Note> notes) {
  return {Kind::user_op_misuse, severity, std::move(predicate), std::move(notes)};
}

bool is_pointer_by_reference(const Parameter& parameter) {
  return parameter.passing == Passing::reference && parameter.type->kind == TypeKind::pointer;
}

Finding describe_followed_data(const Callback& callback) {
  const Procedure procedure = procedure_at(callback.function);
  const auto& parameters = procedure.parameters;
  const auto culprit = std::find_if(parameters.begin(), parameters.end(), is_pointer_by_reference);
  if (culprit != parameters.end()) {
    return misuse(
        Severity::fatal,
        fmt::format("takes its c_ptr '{}' by reference instead of by value", culprit->name),
        {{"cause", "it reads the vector's first bytes as an address, and crashes there"},
         {"fix", fortran_interface}});
  }
  const bool is_c = procedure.language == Language::c || procedure.language == Language::cpp;
  return misuse(
      Severity::fatal, "crashes on following its vector's data as if it were an address",
      {{"cause", is_c ? "it takes the vectors at the wrong level of indirection, or the data holds "
                        "pointers of another process"
                      : "it probably takes a c_ptr by reference instead of by value"},
       {"fix", is_c ? "use invec and inoutvec themselves as the arrays" : fortran_interface}});
}

std::string alignment_fix(const Element& element) {
  return fmt::format(
      "pad the type and the datatype to a multiple of {} bytes, or let the callback "
      "copy each element out and back",
      element.type->alignment);
}

}  // namespace

std::optional<Finding> describe_wrong_declaration(const Callback& callback) {
  const Procedure procedure = procedure_at(callback.function);
  if (procedure.parameters.size() < 3) return std::nullopt;
  const bool is_fortran = procedure.language == Language::fortran;
  for (const Parameter& vector : std::span(procedure.parameters).first(2)) {
    if (vector.passing != Passing::descriptor) continue;
    return misuse(Severity::fatal,
                  fmt::format("declares '{}' with an assumed or deferred shape", vector.name),
                  {{"cause", "it expects an array descriptor, but MPI passes the data's address"},
                   {"fix", fortran_interface}});
  }
  const Parameter& length = procedure.parameters[2];
  const bool is_given_by_value = callback.convention == Convention::cxx_binding ||
                                 callback.convention == Convention::extra_state;
  if (is_given_by_value || length.passing != Passing::value ||
      length.type->kind != TypeKind::signed_integer || length.type->size != sizeof(int))
    return std::nullopt;
  return misuse(Severity::fatal, fmt::format("takes its length '{}' by value", length.name),
                {{"cause", "MPI passes the length's address, which it takes for the length"},
                 {"fix", is_fortran ? fortran_interface
                                    : "declare it as an MPI_User_function, whose length is an "
                                      "int*, and register it without a cast"}});
}

Finding describe_changed_input(const Operand& input) {
  return misuse(Severity::error, "changes its input vector",
                {datatype_note(input.region),
                 {"cause",
                  "invec differs after the call. It may be the program's own send buffer, or data "
                  "that the library uses again"},
                 {"fix", "store only into the second argument: inoutvec = invec op inoutvec"}});
}

Finding describe_stray(const Operand& operand, const TaggedAccess& access) {
  const Region& region = operand.region;
  const Bounds& bounds = region.type->bounds;
  const bool is_store = access.access == Access::write;
  const bool is_before = access.bytes.begin < operand.span.begin;
  const Range elements =
      Range::sized(region.origin + bounds.lower_bound, region.count * bounds.extent);
  const bool is_padding = elements.contains(access.bytes);
  Finding finding =
      misuse(is_store && !is_padding ? Severity::fatal : Severity::error,
             fmt::format("{} {} {} of {}",
                         !access.access ? "reaches"
                         : is_store     ? "writes"
                                        : "reads",
                         bytes_text(is_before ? operand.span.begin - access.bytes.begin
                                              : access.bytes.end - operand.span.end),
                         is_before ? "before the start" : "past the end", operand.name),
             {datatype_note(region)});
  if (is_padding) {
    finding.notes.push_back(
        {"cause", fmt::format("it copies a whole element of {}, but {} left the outer padding out "
                              "of this scratch vector",
                              bytes_text(bounds.extent), library_name)});
    finding.notes.push_back(
        {"fix", "assign member by member, or put the padding into the datatype as MPI_BYTE"});
  } else {
    finding.notes.push_back(
        {"cause", fmt::format("this call's len is {}: the library may hand over any part of the "
                              "reduction's count",
                              region.count)});
    finding.notes.push_back({"fix", "combine exactly len elements of the datatype's own type"});
  }
  return finding;
}

Finding describe_crash(const Callback& callback, const Crash& crash,
                       std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    const auto element = first_misaligned_element(operand.region);
    if (!element || crash.address != 0) continue;
    return {Kind::misaligned_element,
            Severity::fatal,
            fmt::format("crashes on an {} of {} that lies off its {}-byte alignment",
                        element->type->name, operand.name, element->type->alignment),
            {datatype_note(operand.region), {"fix", alignment_fix(*element)}}};
  }
  if (crash.follows_data) return describe_followed_data(callback);
  Finding finding =
      misuse(Severity::fatal,
             crash.address == 0 ? "crashes on a null, wild or misaligned pointer"
                                : fmt::format("crashes on address {:#x}", crash.address),
             {});
  for (const Operand& operand : operands) {
    finding.notes.push_back(
        {operand.name, fmt::format("{:#x} to {:#x}", operand.span.begin, operand.span.end - 1)});
  }
  if (!operands.empty()) finding.notes.push_back(datatype_note(operands.front().region));
  finding.notes.push_back({"fix", "keep within the len elements of the two vectors"});
  return finding;
}

Finding about_callback(Finding finding, const Callback& callback,
                       const std::vector<Site>& callers) {
  const Site reduction{callback.last_reduction_site};
  const bool is_running = std::find(callers.begin(), callers.end(), reduction) != callers.end();
  finding.headline = fmt::format("{} {}", name_of(callback), finding.headline);
  finding.notes.insert(finding.notes.begin(),
                       {registration_note(callback),
                        {"reduction",
                         fmt::format("{}{}", is_running ? "" : "pending; the latest to use it is ",
                                     callback.last_reduction.load()),
                         "", reduction}});
  return finding;
}

Finding describe_misaligned(const Callback& callback, const Transfer& operand,
                            const Element& element, const Caller& caller) {
  const Buffer buffer = identify_buffer(operand.argument, element.bytes.begin, caller.frame);
  const Offset alignment = element.type->alignment;
  return with_subject({Kind::misaligned_element,
                       Severity::error,
                       fmt::format("{} has {} load an {} that lies {} off its {}-byte alignment",
                                   caller.function, name_of(callback), element.type->name,
                                   bytes_text(element.bytes.begin % alignment), alignment),
                       {registration_note(callback),
                        {"first bad", element_text(element, operand.region, buffer)},
                        {"fix", alignment_fix(element)}}},
                      buffer, operand);
}

}  // namespace mpisan
