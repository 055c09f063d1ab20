#pragma once

#include <valgrind/memcheck.h>

#include <atomic>
#include <string>

#include "sanitizer/base/address.h"
#include "sanitizer/shadow/memcheck_log.h"

namespace mpisan::memcheck {

// Has memcheck name some bytes in its log, which is how the relay knows an error for ours.
class Label {
 public:
  Label(Range bytes, std::string_view what) : bytes_(bytes) {
    const std::string text = std::string(memcheck_log::block_mark).append(what);
    handle_ = VALGRIND_CREATE_BLOCK(bytes.begin, bytes.size(), text.c_str());
    ++count_;
  }
  ~Label() {
    (void)VALGRIND_DISCARD(handle_);
    --count_;
  }
  Label(const Label&) = delete;
  Label& operator=(const Label&) = delete;

  // memcheck searches its labels one by one. An access to a loan beyond these shows as its plain
  // invalid read or write.
  static bool may_add() { return count_ < 4096; }
  Range bytes() const { return bytes_; }

 private:
  static inline constinit std::atomic<int> count_{0};
  Range bytes_;
  unsigned long handle_ = 0;
};

}  // namespace mpisan::memcheck
