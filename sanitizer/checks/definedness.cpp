#include "sanitizer/checks/definedness.h"

#include <limits>

#include "sanitizer/shadow/shadow.h"

namespace mpisan {
namespace {

bool is_plain_bytes(const Primitive& type) { return type.size == 1; }

// An x87 long double fills 10 of its 16 bytes, and cannot be told here from a quadruple.
bool may_be_padding(Offset offset, const Primitive& type) {
  constexpr bool has_x87 = std::numeric_limits<long double>::digits == 64;
  const Offset real_size =
      type.representation == Representation::complex ? type.size / 2 : type.size;
  const bool is_real = type.representation == Representation::floating ||
                       type.representation == Representation::complex;
  return has_x87 && is_real && real_size == 16 && offset % 16 >= 10;
}

std::optional<Address> first_undefined_byte(Range piece, const Primitive& type) {
  for (Range rest = piece; !rest.empty();) {
    const std::optional<Address> byte = shadow().first_undefined(rest);
    if (!byte || !may_be_padding(*byte - piece.begin, type)) return byte;
    rest.begin = *byte + 16 - (*byte - piece.begin) % 16;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Element> first_undefined_element(const Region& region) {
  const Primitive* uniform = region.type->uniform;
  if (uniform != nullptr && is_plain_bytes(*uniform)) return std::nullopt;
  std::optional<Address> byte;
  for_each_run(region, Grain::elements, [&](const Run& run) {
    if (is_plain_bytes(*run.element)) return true;
    for (Count index = 0; index < run.repeats && !byte; ++index) {
      byte = first_undefined_byte(run.piece(index), *run.element);
    }
    return !byte;
  });
  return byte ? first_element_touching(region, Range::sized(*byte, 1)) : std::nullopt;
}

}  // namespace mpisan
