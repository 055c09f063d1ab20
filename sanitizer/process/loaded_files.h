#pragma once

#include <link.h>

#include <optional>
#include <span>

#include "sanitizer/base/address.h"
#include "sanitizer/base/function_ref.h"

namespace mpisan {

// The program or a library, as the dynamic loader lists it. It is valid while that stays loaded.
struct LoadedFile {
  const char* name = "";  // Empty for the program.
  Address bias = 0;
  std::span<const ElfW(Phdr)> headers;

  // `type` is PT_LOAD or the like.
  template <class Visitor>
  void for_each_segment(ElfW(Word) type, const Visitor& visit) const {
    for (const auto& header : headers) {
      if (header.p_type != type) continue;
      visit(Range::sized(bias + static_cast<Address>(header.p_vaddr),
                         static_cast<Offset>(header.p_memsz)));
    }
  }
};

// `matches` and `visit` run under the loader's lock, and so must not load anything.
std::optional<LoadedFile> find_loaded_file(FunctionRef<bool(const LoadedFile&)> matches);
void for_each_loaded_file(FunctionRef<void(const LoadedFile&)> visit);

}  // namespace mpisan
