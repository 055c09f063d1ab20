#pragma once

#include "sanitizer/typemap/build.h"

// Typemaps for memory that no datatype describes.
namespace mpisan {

[[gnu::cold, gnu::noinline]] inline const Typemap* make_plain(const Primitive& primitive) {
  const NewTypemap type = make_primitive(primitive);
  make_permanent(type);
  return type.get();
}

inline const Typemap& plain_byte() {
  static const Typemap* const type = make_plain({"MPI_BYTE"});
  return *type;
}

inline Region region_of(Range bytes) { return {bytes.begin, bytes.size(), &plain_byte()}; }

// An element of an array of counts or displacements.
template <class Integer>
const Typemap& plain_integer() {
  static const Typemap* const type =
      make_plain({sizeof(Integer) == sizeof(int) ? "int" : "MPI_Aint or MPI_Count",
                  Representation::signed_integer, sizeof(Integer), alignof(Integer)});
  return *type;
}

}  // namespace mpisan
