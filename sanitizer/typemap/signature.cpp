#include "sanitizer/typemap/signature.h"

namespace mpisan {
namespace {

// Modulo a prime: modulo 2^64, sequences that doubling builds easily would collide.
constexpr int modulus_bits = 61;
constexpr std::uint64_t modulus = (std::uint64_t{1} << modulus_bits) - 1;
constexpr std::uint64_t base = 0x0b5a'd4ec'eda1'ce2b;

std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const __uint128_t wide = static_cast<__uint128_t>(a) * b + c;
  const auto folded = static_cast<std::uint64_t>((wide & modulus) + (wide >> modulus_bits));
  return folded >= modulus ? folded - modulus : folded;
}

}  // namespace

Signature Signature::of(std::string_view name) {
  constexpr std::uint64_t letter_base = 0x1234'5678'9abc'def1;
  std::uint64_t hash = 1;
  for (const char letter : name)
    hash = multiply_add(hash, letter_base, static_cast<unsigned char>(letter));
  return {hash, base};
}

Signature Signature::followed_by(Signature next) const {
  return {multiply_add(hash, next.shift, next.hash), multiply_add(shift, next.shift, 0)};
}

Signature Signature::repeated(Count count) const {
  Signature result;
  Signature doubled = *this;
  for (; count > 0; count /= 2) {
    if (count % 2 != 0) result = result.followed_by(doubled);
    if (count > 1) doubled = doubled.followed_by(doubled);
  }
  return result;
}

}  // namespace mpisan
