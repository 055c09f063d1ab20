#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sanitizer/base/memory_object.h"
#include "sanitizer/base/site.h"
#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

struct Dimension {
  Count length = 0;  // 0 if unknown.
  Count first_index = 0;
};

// What the debug information says of the memory at an address: `bytes` is an array of `element`.
struct Variable {
  std::string name;  // "outbox", or the path that leads to it: "grid.cells".
  Range bytes;       // Of a heap block, the part that the pointer or descriptor refers to.
  Storage storage = Storage::stack;
  // The whole object that holds `bytes`, where the declaration fixes it: the variable itself, or
  // its COMMON block. Empty for what is only reached through a pointer.
  std::optional<Range> object;
  const DeclaredType* element = nullptr;  // Never itself an array.
  // The declared shape, slowest dimension first. Empty for a scalar and behind a plain pointer.
  std::vector<Dimension> shape;
  Language language = Language::unknown;
  Site declared_in{};  // A site in the function whose frame holds it or points at it.

  // Only a pointer, or an argument passed by reference, says that `bytes` goes on past one element.
  bool is_pointee = false;
  // Known only from the call's source text, as its one argument on the heap. Its bounds are not
  // known.
  bool is_inferred = false;
  // The memory may be used as another type by code without debug information.
  bool is_type_in_doubt = false;
  // Other declarations of the same memory: pointers, dummy arguments, EQUIVALENCE, a shared stack
  // slot. What suits any of them is no mistake.
  std::vector<Variable> aliases;

  // For caches: how many of the call's callers have a say in which variable this is, and a word on
  // the stack that stays the same for as long as `object` does.
  int depth = 0;
  Address witness = 0;
};

// Debug information alone cannot tell a live pointer from a stale one, nor an optimised variable
// from a temporary in its stack slot. `confirmed` settles that by the names in the source
// statements that are being executed; `likely` opens no source file.
enum class Certainty : std::uint8_t { likely, confirmed };

}  // namespace mpisan
