#include "cli/explain/explain.h"

#include <fmt/core.h>

#include "cli/installation/installation.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

constexpr std::array<Explanation, kind_names.size()> table{{
    {Kind::buffer_overflow,
     "A byte of count x datatype lies outside the buffer's object, or an array of counts, requests "
     "or statuses is too short.",
     "A buffer holds count copies of the datatype, one extent apart. All the bytes that they name "
     "must lie in the storage of one variable.",
     "Correct Use of Addresses"},
    {Kind::invalid_buffer,
     "The buffer is null, freed, out of scope or unmapped, or read-only for a receive.",
     "The buffer argument is the address of storage that the call may read, for a send, or write, "
     "for a receive.",
     "Message Data"},
    {Kind::pending_buffer_access,
     "A store to a pending send's bytes, or any access to a pending receive's. Gaps in the "
     "datatype stay free.",
     "Until a nonblocking operation completes, the sender must not modify its buffer and the "
     "receiver must not access it.",
     "Communication Initiation"},
    {Kind::pending_buffer_freed,
     "Memory is freed, reallocated or goes out of scope while an operation, a window or the "
     "attached buffer still uses it.",
     "MPI may use the buffer of a nonblocking operation at any time until a wait or a test "
     "completes it.",
     "Communication Completion"},
    {Kind::buffer_overlap,
     "Bytes being received overlap another live transfer, the same call's send buffer, or "
     "themselves.",
     "An argument that a call writes must not be aliased with any other argument. Collectives "
     "offer MPI_IN_PLACE for that purpose.",
     "Procedure Specification"},
    {Kind::uninitialized_send,
     "A typed element that is sent has undefined bytes: an error in a reduction, else a warning. "
     "Only under Valgrind. Padding and plain bytes do not count.",
     "A reduction computes on every element of every rank, and the language leaves computing on "
     "an indeterminate value undefined.",
     "Reduce"},
    {Kind::extent_mismatch,
     "The datatype's stride or member offsets disagree with those of the variable's declared type.",
     "Copy i of a datatype begins i extents into the buffer, whatever the size of the array's "
     "elements. MPI_Type_create_resized sets the extent.",
     "Use of General Datatypes in Communication"},
    {Kind::type_mismatch,
     "The declared type's elements are not the datatype's, such as long sent as MPI_INT or a "
     "pointer sent as data.",
     "The type of each variable in a buffer must match the type that the call gives for it. Only "
     "MPI_BYTE and MPI_PACKED match any storage.",
     "Type Matching Rules"},
    {Kind::misaligned_element,
     "An element is off its alignment: a warning where MPI only copies it, an error where MPI "
     "computes on it.",
     "Each entry of a typemap stands for a variable of its type, and the language requires a "
     "variable to be aligned.",
     "Derived Datatypes"},
    {Kind::nonportable_extent,
     "A warning: the datatype's bounds differ between MPI libraries, and this use depends on them.",
     "Without explicit bounds the extent is rounded up for alignment, by an amount that the "
     "library chooses. Resize the outermost datatype to settle it.",
     "Lower-Bound and Upper-Bound Markers"},
    {Kind::library_extent,
     "A warning: this MPI library's bounds for the datatype contradict the standard, and this use "
     "depends on them.",
     "The bounds of a datatype follow from its typemap alone, and bounds that were set by resizing "
     "carry over to the datatypes built from it.",
     "Lower-Bound and Upper-Bound Markers"},
    {Kind::user_op_misuse,
     "A reduction callback has the wrong convention, strays outside its vectors or changes its "
     "input.",
     "The callback combines len elements of invec into inoutvec. The library chooses len, and may "
     "pass any part of the data.",
     "User-Defined Reduction Operations"},
    {Kind::signature_mismatch, "The sender's and the receiver's type signatures differ.",
     "The sequence of basic types that is sent must be a prefix of the sequence that the receive "
     "names.",
     "Type Matching Rules"},
    {Kind::message_truncated, "The message is longer than the receive.",
     "A message must fit in the receive buffer that matches it.", "Blocking Receive"},
    {Kind::collective_mismatch,
     "Ranks disagree on the collective call, its root, its operation or the amount of data.",
     "All ranks of a communicator must make the same collective calls in the same order, with "
     "matching arguments.",
     "Correctness, in Collective Communication"},
    {Kind::deadlock, "Ranks are proven to wait for each other.",
     "A blocking receive returns only after a matching send has been started.",
     "Semantics of Point-to-Point Communication"},
    {Kind::potential_deadlock,
     "A warning: the program only finishes because the library buffered a send.",
     "A standard send may block until its receive is posted, so a program that relies on "
     "buffering is unsafe.",
     "Semantics of Point-to-Point Communication"},
    {Kind::window_overflow, "A one-sided access reaches outside the target's window.",
     "The target buffer begins at the displacement times the target's displacement unit, and must "
     "fit in the target's window.",
     "Put"},
    {Kind::epoch_violation,
     "A one-sided call is outside an epoch, or its synchronization is unmatched.",
     "One-sided communication on a window may happen only within an access epoch for that window.",
     "Synchronization Calls"},
    {Kind::rma_race, "Conflicting accesses to a window are not ordered by any synchronization.",
     "A location that a put updates must not be accessed otherwise in the same epoch. Only "
     "accumulates may be concurrent.",
     "Semantics and Correctness, in One-Sided Communications"},
    {Kind::invalid_argument, "A rank, tag, count, operation or thread level is out of range.",
     "A rank lies between 0 and the communicator's size less one, and a tag between 0 and "
     "MPI_TAG_UB.",
     "Message Envelope"},
    {Kind::invalid_handle, "A handle is null, freed or not committed.",
     "A datatype must be committed before it is used to communicate, and no handle may be used "
     "after it is freed.",
     "Commit and Free"},
    {Kind::request_leak, "A request is lost or never completed, or a message is never received.",
     "Before it calls MPI_Finalize, a process must complete its part in all communication.",
     "Finalizing MPI"},
    {Kind::handle_leak,
     "A warning: one call site keeps making handles that are never freed, or a file or a window is "
     "left open. The option leaks=all lists every handle.",
     "An object keeps its resources in the library until the program frees its handle.",
     "Opaque Objects"},
    {Kind::missing_finalize, "The process ends normally without MPI_Finalize.",
     "Each process that has initialized MPI must call MPI_Finalize before it exits.",
     "Finalizing MPI"},
}};

constexpr bool follows_kinds() {
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i].kind != static_cast<Kind>(i)) return false;
  }
  return true;
}
static_assert(follows_kinds(), "each kind needs an explanation, in the order of Kind");

std::string paragraph(std::string_view text) {
  constexpr std::size_t width = 78;
  std::string lines;
  std::size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    if (column + word.size() > width) {
      lines += '\n';
      column = 0;
    }
    lines += fmt::format("{}{}", column == 0 ? "  " : " ", word);
    column += word.size() + 1;
  }
  return lines + '\n';
}

// One twin of an example, without the header that tells the tests what to expect.
std::string twin(std::string_view source, bool fixed) {
  std::string text;
  bool shown = true;
  for (std::string_view line : split(trimmed(source.substr(source.find("#include"))), '\n')) {
    if (line == "#ifdef FIXED") {
      shown = fixed;
    } else if (line == "#else") {
      shown = !fixed;
    } else if (line == "#endif") {
      shown = true;
    } else if (shown) {
      const std::size_t mark = line.find("  // BUG");
      const bool is_marked = mark != std::string_view::npos && !fixed;
      text += fmt::format("{}{}{}\n", line.empty() ? "" : "  ", line.substr(0, mark),
                          is_marked ? "  // Reported here." : "");
    }
  }
  return text;
}

}  // namespace

std::span<const Explanation> explanations() { return table; }

const Explanation& explanation_of(Kind kind) { return table[static_cast<std::size_t>(kind)]; }

std::string example_file(Kind kind) {
  return installed_file(fmt::format("kinds/{}.c", name_of(kind)));
}

std::string explain(Kind kind) {
  const Explanation& entry = explanation_of(kind);
  const std::string source = read_file(example_file(kind), std::size_t{1} << 20);
  return fmt::format("{}\n{}\nThe rule (MPI standard, \"{}\")\n{}\nWrong\n{}\nRight\n{}",
                     name_of(kind), paragraph(entry.meaning), entry.section, paragraph(entry.rule),
                     twin(source, false), twin(source, true));
}

std::string list_of_kinds() {
  std::string text;
  for (const Explanation& entry : table) {
    text += fmt::format("{}\n{}", name_of(entry.kind), paragraph(entry.meaning));
  }
  return text;
}

}  // namespace mpisan
