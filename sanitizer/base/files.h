#pragma once

#include <string>
#include <string_view>

namespace mpisan {

// Throws std::invalid_argument, with the path and the reason, also if the file is over
// `most_bytes`.
std::string read_file(const std::string& path, std::size_t most_bytes);

// One write() unless the system cuts it short, so that the ranks' texts do not interleave.
bool write_whole(int descriptor, std::string_view text);

// Makes the file if need be. On failure errno says why.
bool append_to_file(const std::string& path, std::string_view text);

// Like `mkdir -p`. On failure errno says why.
bool make_directories(const std::string& path);

// Prints "mpisan: MESSAGE" and exits with 1: mpisan cannot do its job here.
[[noreturn]] void refuse_to_run(std::string_view message);

}  // namespace mpisan
