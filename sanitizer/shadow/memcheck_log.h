#pragma once

#include <string_view>

// memcheck tells a program nothing of the errors that it finds. So `mpisan valgrind` reads its
// log, holds back each invalid access to a block that carries our mark, and hands those to the
// runtime on request. Both ends of that exchange, which runs in lines over the log's own socket:
//
//   runtime:  mpisan-collect
//   relay:    R|W SIZE ADDRESS PC PC...     for each access; numbers but SIZE in hexadecimal
//   runtime:  mpisan-reported | mpisan-not-lent
//   relay:    (an empty line after the last)
namespace mpisan::memcheck_log {

inline constexpr const char* socket_variable = "MPISAN_MEMCHECK_SOCKET";
// Set if the user acts on memcheck's count of errors, which legal accesses must then not raise.
inline constexpr const char* counted_variable = "MPISAN_MEMCHECK_ERRORS_COUNT";
inline constexpr std::string_view block_mark = "buffer of a pending ";
inline constexpr std::string_view collect = "mpisan-collect\n";
inline constexpr std::string_view reported = "mpisan-reported\n";
inline constexpr std::string_view not_lent = "mpisan-not-lent\n";

}  // namespace mpisan::memcheck_log
