#pragma once

#include <cerrno>

namespace mpisan {

// The program finds errno as it left it, whatever mpisan does in this scope.
class KeptErrno {
 public:
  KeptErrno() = default;
  ~KeptErrno() { errno = programs_; }
  KeptErrno(const KeptErrno&) = delete;
  KeptErrno& operator=(const KeptErrno&) = delete;

 private:
  int programs_ = errno;
};

}  // namespace mpisan
