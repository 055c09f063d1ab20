#include "sanitizer/checks/describe.h"

#include <fmt/core.h>

#include <limits>

#include "sanitizer/checks/constructor_slips.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/declared/declared_check.h"
#include "sanitizer/typemap/text.h"

namespace mpisan {
namespace {

using Cause = Fault::Cause;

std::string_view verb(const Transfer& transfer) {
  if (transfer.access == Access::read) return transfer.may_be_partial ? "exposes" : "reads";
  return transfer.may_be_partial ? "may write" : "writes";
}

Buffer buffer_at(Address address, const Transfer& transfer, const Caller& caller) {
  return identify_buffer(transfer.argument, address, caller.frame);
}

bool is_fortran(const Caller& caller) {
  return symbolize(caller.frame.site).front().language == Language::fortran;
}

bool is_lone_pointer(const Variable& variable) {
  return variable.element->kind == DeclaredType::Kind::pointer && variable.shape.empty() &&
         !variable.is_pointee;
}

// The usual slips, where the numbers show one.
std::vector<Note> overflow_cause(const BoundsFault& found, const Transfer& transfer,
                                 const Buffer& buffer) {
  if (buffer.variable && is_lone_pointer(*buffer.variable)) {
    const std::string& name = buffer.variable->name;
    return {{"cause", fmt::format("this is the pointer {} itself, not what it points to", name)},
            {"fix", fmt::format("pass {0}, not &{0}", name)}};
  }
  const Region& region = transfer.region;
  const Typemap& type = *region.type;
  const Offset room = found.object->bytes.end - region.origin;
  if (found.fault.cause == Cause::beyond_container_size) {
    return {{"cause", "the bytes lie within the container's capacity, but beyond its size"},
            {"fix", "resize the container, not just reserve room in it"}};
  }
  if (transfer.role == Transfer::Role::argument) {
    return {{"cause", fmt::format("{} needs {}, but there is room for {}", transfer.argument,
                                  bytes_text(region.size()), std::max<Offset>(room, 0))}};
  }
  if (region.is_contiguous() && type.size > 1 && region.count == room) {
    return {
        {"cause", fmt::format("the count, {}, is the size in bytes, but MPI counts elements of {}",
                              region.count, bytes_text(type.size))},
        {"fix", fmt::format("pass a count of {}", room / type.size)}};
  }
  const Offset displacement = region.origin - transfer.buffer;
  if (displacement != 0) {
    const bool is_scaled_twice = !transfer.has_explicit_displacement && type.size > 1 &&
                                 displacement % (type.size * type.size) == 0 &&
                                 found.object->bytes.contains(Range::sized(
                                     transfer.buffer + displacement / type.size, region.size()));
    const bool has_wrapped = displacement / std::max<Offset>(type.bounds.extent, 1) < -(1 << 30);
    return {
        {"cause", fmt::format("this block's displacement puts it {} bytes from {}{}", displacement,
                              transfer.argument,
                              has_wrapped       ? ": it has wrapped past 2^31"
                              : is_scaled_twice ? ", as if given in bytes where elements are meant"
                                                : "")}};
  }
  if (std::vector<Note> slip = slip_in_constructor(type, room); !slip.empty()) return slip;
  if (region.count > 1 && !region.is_contiguous() && region.size() <= room) {
    return {{"cause", fmt::format("the data would fit, but each element starts {} after the last, "
                                  "which is the datatype's extent",
                                  bytes_text(type.bounds.extent))},
            {"fix", "set the step that you mean with MPI_Type_create_resized"}};
  }
  const Range reach = found.span.shifted(-region.origin);
  if (reach.begin < 0 || reach.begin >= room || type.bounds.extent <= 0) {
    return {{"cause", fmt::format("the datatype reaches from {} to {} bytes after {}", reach.begin,
                                  reach.end, transfer.argument)}};
  }
  const Count fitting =
      room < type.true_span.end ? 0 : (room - type.true_span.end) / type.bounds.extent + 1;
  return {{"cause", fmt::format("the call needs {} from {} on, but only {} are there",
                                bytes_text(reach.end), transfer.argument, room)},
          {"fix", fitting == 0 || transfer.steps_by_extent
                      ? fmt::format("give the buffer {}", bytes_text(reach.end))
                      : fmt::format("give the buffer {}, or pass a count of at most {}",
                                    bytes_text(reach.end), fitting)}};
}

std::string overflow_headline(const BoundsFault& found, const Buffer& buffer) {
  const Range object = found.object->bytes;
  if (found.fault.cause == Cause::beyond_container_size) {
    return fmt::format("{} beyond the size of {}", bytes_text(found.span.end - found.fault.address),
                       name_of(buffer));
  }
  const bool is_before = found.span.begin < object.begin;
  return fmt::format(
      "{} {} of {}",
      bytes_text(is_before ? object.begin - found.span.begin : found.span.end - object.end),
      is_before ? "before the start" : "past the end", name_of(buffer));
}

Finding describe_overflow(const BoundsFault& found, const Transfer& transfer,
                          const Caller& caller) {
  const Range object = found.object->bytes;
  const Address inside = object.contains(transfer.buffer) ? transfer.buffer : object.begin;
  Buffer buffer = buffer_at(inside, transfer, caller);
  buffer.object = found.object;
  Finding finding{
      Kind::buffer_overflow, Severity::error,
      fmt::format("{} {} {}", caller.function, verb(transfer), overflow_headline(found, buffer))};
  const bool is_before = found.span.begin < object.begin;
  const Range outside = is_before ? Range{found.span.begin, std::min(object.begin, found.span.end)}
                                  : Range{found.fault.address, found.span.end};
  if (transfer.role != Transfer::Role::argument) {
    if (const auto element = first_element_touching(transfer.region, outside)) {
      finding.notes.push_back({"first bad", element_text(*element, transfer.region, buffer)});
    }
  }
  // A datatype that contradicts the declaration is the deeper cause.
  const auto mismatch =
      buffer.variable ? check_declaration(transfer, caller, *buffer.variable) : std::nullopt;
  const bool is_explained = mismatch && mismatch->severity != Severity::warning;
  for (const Note& note :
       is_explained ? mismatch->notes : overflow_cause(found, transfer, buffer)) {
    if (note.label != "first bad") finding.notes.push_back(note);
  }
  return with_subject(std::move(finding), buffer, transfer);
}

std::string_view invalid_memory_text(Cause cause) {
  switch (cause) {
    case Cause::freed:
      return "memory that has been freed";
    case Cause::out_of_scope:
      return "a variable that has gone out of scope";
    case Cause::null:
      return "through a null pointer";
    case Cause::read_only:
      return "read-only memory, such as a string literal or a constant";
    case Cause::poisoned:
      return "memory that the program has poisoned";
    default:
      return "memory that is not mapped";
  }
}

Finding describe_invalid(const BoundsFault& found, const Transfer& transfer, const Caller& caller) {
  const Fault& fault = found.fault;
  Finding finding{
      Kind::invalid_buffer, Severity::error,
      fmt::format("{} {} {}", caller.function, verb(transfer), invalid_memory_text(fault.cause))};
  if (fault.freed_at) finding.notes.push_back({"cause", "the block was freed", "", fault.freed_at});
  if (fault.cause == Cause::null && is_fortran(caller)) {
    finding.notes.push_back({"cause", "the array is probably not allocated on this rank"});
  }
  if (fault.cause == Cause::unmapped) {
    finding.notes.push_back({"cause", "the pointer may be unset, freed, or cut to 32 bits"});
  }
  Buffer buffer = buffer_at(transfer.buffer, transfer, caller);
  finding = with_subject(std::move(finding), buffer, transfer);
  if (fault.allocated_at)
    finding.notes.front() = {"buffer", finding.notes.front().text, "allocated", fault.allocated_at};
  return finding;
}

}  // namespace

Finding with_subject(Finding finding, const Buffer& buffer, const Transfer& transfer) {
  if (transfer.role != Transfer::Role::argument) {
    finding.notes.insert(finding.notes.begin(), datatype_note(transfer.region));
  }
  finding.notes.insert(finding.notes.begin(), buffer_note(buffer));
  return finding;
}

Finding describe(const BoundsFault& found, const Transfer& transfer, const Caller& caller) {
  if (found.span.empty()) {
    return with_subject({Kind::buffer_overflow, Severity::fatal,
                         fmt::format("{} reaches further than 2^63 bytes", caller.function)},
                        buffer_at(transfer.buffer, transfer, caller), transfer);
  }
  Finding finding = found.object ? describe_overflow(found, transfer, caller)
                                 : describe_invalid(found, transfer, caller);
  // A receive or a window that is merely too long does harm only if as much arrives; a file mostly
  // has it. Beyond a container's size there is still its own capacity.
  const bool may_be_harmless =
      transfer.may_be_partial && found.object && transfer.role != Transfer::Role::file;
  const bool surely_writes = transfer.access == Access::write && !may_be_harmless &&
                             found.fault.cause != Cause::beyond_container_size;
  const bool surely_crashes = found.reaches_unmapped && !may_be_harmless;
  const bool misleads_library = transfer.role == Transfer::Role::argument && !may_be_harmless;
  if (surely_writes || surely_crashes || misleads_library) finding.severity = Severity::fatal;
  return finding;
}

Finding describe(const MisalignedElement& found, const Transfer& transfer, const Caller& caller) {
  const Element& element = found.element;
  const Buffer buffer = buffer_at(element.bytes.begin, transfer, caller);
  const bool computes = transfer.role == Transfer::Role::operand;
  const Offset alignment = element.type->alignment;
  const bool is_extents_fault = element.copy > 0;
  return with_subject(
      {Kind::misaligned_element,
       computes ? Severity::error : Severity::warning,
       fmt::format("{} {} an {} that lies {} off its {}-byte alignment", caller.function,
                   computes ? "computes on" : "copies", element.type->name,
                   bytes_text(element.bytes.begin % alignment), alignment),
       {{"first bad", element_text(element, transfer.region, buffer)},
        {"fix",
         is_extents_fault
             ? fmt::format("pad the type, and the datatype's extent, to a multiple of {} bytes",
                           alignment)
             : fmt::format("pad what comes before it to a multiple of {} bytes", alignment)}}},
      buffer, transfer);
}

Finding describe(const UndefinedElement& found, const Transfer& transfer, const Caller& caller) {
  const Buffer buffer = buffer_at(found.element.bytes.begin, transfer, caller);
  const bool computes = transfer.role == Transfer::Role::operand;
  return with_subject(
      {Kind::uninitialized_send,
       computes ? Severity::error : Severity::warning,
       fmt::format("{} {} an {} of {} that was never set", caller.function,
                   computes ? "computes on" : "sends", found.element.type->name, name_of(buffer)),
       {{"first bad", element_text(found.element, transfer.region, buffer)},
        {"fix", "set every element before the call, or send only those that are set"}}},
      buffer, transfer);
}

Finding describe(const OverlapInCall& found, const Transfer& transfer, const Caller& caller) {
  const Buffer buffer = buffer_at(found.byte, transfer, caller);
  const Transfer& other = *found.other;
  const bool is_written_twice = other.access == Access::write;
  Finding finding{Kind::buffer_overlap, Severity::error,
                  is_written_twice ? fmt::format("{} writes some bytes of {} twice",
                                                 caller.function, name_of(buffer))
                                   : fmt::format("{}'s {} overlaps its {}", caller.function,
                                                 transfer.argument, other.argument)};
  if (const auto element = first_element_touching(transfer.region, Range::sized(found.byte, 1))) {
    finding.notes.push_back({"first bad", element_text(*element, transfer.region, buffer)});
  }
  if (&other == &transfer) {
    finding.notes.push_back({"cause", "the datatype's blocks overlap, which only a send may do"});
  } else if (is_written_twice) {
    finding.notes.push_back(
        {"cause", fmt::format("the blocks at bytes {} and {} of {} overlap",
                              other.region.origin - other.buffer,
                              transfer.region.origin - transfer.buffer, transfer.argument)});
    finding.notes.push_back(
        {"fix", "make each displacement at least the one before plus its count"});
  } else {
    finding.notes.push_back({"fix",
                             "use separate buffers, or MPI_IN_PLACE or MPI_Sendrecv_replace where "
                             "the call has such a form"});
  }
  return with_subject(std::move(finding), buffer, transfer);
}

}  // namespace mpisan
