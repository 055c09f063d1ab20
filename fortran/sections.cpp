// With mpi_f08, a count and datatype describe the section as if it had been made contiguous.

#include <fmt/core.h>

#include "fortran/arguments.h"
#include "fortran/descriptor.h"
#include "runtime/datatypes/datatypes.h"
#include "runtime/library/library.h"
#include "sanitizer/buffer/buffer.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/stack/stack.h"

namespace mpisan::fortran {
namespace {

[[gnu::cold]] void report_overrun(const Descriptor& section, const Region& region, Offset needed,
                                  const Caller& caller) {
  if (was_reported(Kind::buffer_overflow, caller.frame.site)) return;
  const Buffer buffer = identify_buffer("buffer", section.base, caller.frame);
  // A whole array is the business of the ordinary check, which has more to say.
  const Offset room = section.elements() * section.element_size;
  if (section.contiguous_part().second == section.elements() && buffer.object &&
      section.base + needed > buffer.object->bytes.end)
    return;
  report({Kind::buffer_overflow,
          Severity::error,
          fmt::format("{} reaches {} past the end of a section of {}", caller.function,
                      bytes_text(needed - room), name_of(buffer)),
          {buffer_note(buffer),
           datatype_note(region),
           {"cause", fmt::format("the section has {} elements, {} in all, but the call needs {}",
                                 section.elements(), bytes_text(room), needed)},
           {"fix", "pass a section that holds all the data, or size(section) as the count"}}},
         backtrace(caller.frame));
}

void check_section(const Descriptor& section, Count count, MPI_Fint datatype,
                   const Caller& caller) {
  const Count elements = section.elements();
  if (section.rank <= 0 || elements == 0 || count <= 0) return;
  const MPI_Datatype handle = MPI_Type_f2c(datatype);
  const DatatypeEntry* entry = datatype_table().find(handle);
  const OutsideProgram outside;
  if (entry == nullptr && is_plausible_handle(handle, MPI_DATATYPE_NULL))
    entry = &find_datatype(handle);
  if (entry == nullptr || entry->state.typemap == nullptr) return;
  const Region region{0, count, entry->state.typemap.get()};
  const std::optional<Range> span = span_of(region);
  if (!span || span->end <= elements * section.element_size) return;
  // Programs commonly start a strided datatype from a row or a plane of the array that it covers.
  if (region.is_contiguous() || section.contiguous_part().second != elements)
    report_overrun(section, region, span->end, caller);
}

}  // namespace

void check_sections(const Arguments& arguments) {
  const std::string_view signature = arguments.signature;
  for (std::size_t index = 0; index < signature.size(); ++index) {
    if (arguments.letter(index) == Letter::peer &&
        (arguments.integer(index) == MPI_PROC_NULL || arguments.integer(index) == MPI_ROOT))
      return;
  }
  for (std::size_t index = 0; index < signature.size(); ++index) {
    if (arguments.letter(index) != Letter::buffer) continue;
    const std::size_t count = signature.find(static_cast<char>(Letter::count), index);
    check_section(*pointer_to<Descriptor>(arguments.words[index]), arguments.integer(count),
                  arguments.integer(count + 1), arguments.caller);
  }
}

}  // namespace mpisan::fortran
