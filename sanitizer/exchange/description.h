#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/exchange/outline.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// A call and its datatype, as another process can understand them. That process has other
// addresses, and may be another program.
struct Description {
  std::string function;
  std::string operation;  // Of a reduction.
  Site site;              // Means something only to the process that made the call.
  std::string module;
  std::string module_notes;  // They hold the build ID.
  Offset module_offset = 0;
  std::string script_line;  // For a call from Python, in place of the module.

  std::string datatype;  // Empty if the call has none that is known.
  Offset size = 0;
  Signature signature;
  Outline outline;

  static Description of(const Origin& origin, const Typemap* type = nullptr,
                        std::string_view operation = {});

  // Of at most about 3 KB.
  std::string encode() const;
  static Description decode(std::string_view bytes);

  // "MPI_Send at ring.c:12". It reads the module's file, if this machine has it. Slow.
  std::string call_text() const;
  // "4 x MPI_INT (16 bytes)".
  std::string data_text(Count count) const;
};

using DescriptionPtr = std::shared_ptr<const Description>;

// The stack to report a site with: all of it while this thread is still in that call.
std::vector<Site> stack_from(Site site);

}  // namespace mpisan
