// PRINT and WRITE hand their items to libgfortran by address, so no instrumented load sees them.

#include "fortran/descriptor.h"
#include "fortran/hidden_symbol.h"
#include "sanitizer/shadow/shadow.h"

namespace mpisan::fortran {
namespace {

void note_load(Range bytes, const Frame& frame) {
  if (this_thread.depth == 0 && on_tagged_access != nullptr && !bytes.empty())
    on_tagged_access({bytes, Access::read}, frame);
}

// `run` is the bytes of one contiguous piece, which `outer_axes` repeat.
void note_loads(Range run, std::span<const Descriptor::Axis> outer_axes, Offset element_size,
                const Frame& frame) {
  if (outer_axes.empty()) return note_load(run, frame);
  const Descriptor::Axis& axis = outer_axes.back();
  for (Count index = 0; index < axis.length(); ++index) {
    note_loads(run.shifted(index * axis.stride * element_size),
               outer_axes.first(outer_axes.size() - 1), element_size, frame);
  }
}

void note_loads(const Descriptor& array, const Frame& frame) {
  const auto [inner_axes, elements] = array.contiguous_part();
  note_loads(Range::sized(array.base, elements * array.element_size),
             array.axes().subspan(inner_axes), array.element_size, frame);
}

// The x87 kind takes 16 bytes.
Offset size_of_kind(int kind) { return kind == 10 ? 16 : kind; }

}  // namespace

// `look` runs only for the libgfortran whose arguments we know.
#define OUTPUT_HOOK(name, parameters, arguments, look)                               \
  extern "C" [[gnu::visibility("default")]] void name parameters {                   \
    static constinit HiddenSymbol symbol(#name, HiddenSymbol::Library::libgfortran); \
    const Frame frame = MPISAN_CALLER_FRAME();                                       \
    const HiddenSymbol::Route& route = symbol.route_from(frame.site);                \
    if (route.has_gfortran_descriptors) look;                                        \
    pointer_to<decltype(name)>(route.target) arguments;                              \
  }

#define SCALAR_HOOK(type, parts)                                                       \
  OUTPUT_HOOK(_gfortran_transfer_##type##_write, (void* unit, Address item, int kind), \
              (unit, item, kind),                                                      \
              note_load(Range::sized(item, size_of_kind(kind) * (parts)), frame))

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): libgfortran's names.
SCALAR_HOOK(integer, 1)
SCALAR_HOOK(logical, 1)
SCALAR_HOOK(real, 1)
SCALAR_HOOK(real128, 1)
SCALAR_HOOK(complex, 2)
SCALAR_HOOK(complex128, 2)
OUTPUT_HOOK(_gfortran_transfer_character_write, (void* unit, Address text, Offset length),
            (unit, text, length), note_load(Range::sized(text, length), frame))
OUTPUT_HOOK(_gfortran_transfer_array_write,
            (void* unit, const Descriptor* array, int kind, Offset length),
            (unit, array, kind, length), note_loads(*array, frame))
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace mpisan::fortran
