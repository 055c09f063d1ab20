#pragma once

#include "sanitizer/base/address.h"

namespace mpisan {

// A place in the program's code: the return address of a call, turned into a line only to report.
struct Site {
  Address return_address = 0;

  explicit operator bool() const { return return_address != 0; }
  bool operator==(const Site&) const = default;
};

// The little that is needed to step from a function to its caller, as it stands at a call.
struct Frame {
  Site site;
  Address stack_pointer = 0;
  Address frame_pointer = 0;
};

// The frame that called the current function. It must be used in that function itself.
#define MPISAN_CALLER_FRAME()                                              \
  ::mpisan::Frame {                                                        \
    ::mpisan::Site{::mpisan::address_of(__builtin_return_address(0))},     \
        ::mpisan::address_of(__builtin_dwarf_cfa()),                       \
        *static_cast<const ::mpisan::Address*>(__builtin_frame_address(0)) \
  }

}  // namespace mpisan
