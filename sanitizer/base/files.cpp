#include "sanitizer/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace mpisan {

std::string read_file(const std::string& path, std::size_t most_bytes) {
  constexpr std::size_t chunk = std::size_t{64} << 10;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  std::string text;
  ssize_t count = file < 0 ? -1 : 1;
  while (count > 0 && text.size() <= most_bytes) {
    const std::size_t filled = text.size();
    text.resize(filled + chunk);
    count = TEMP_FAILURE_RETRY(read(file, &text[filled], chunk));
    text.resize(count > 0 ? filled + count : filled);
  }
  const int error = errno;
  if (file >= 0) close(file);
  if (count == 0) return text;
  throw std::invalid_argument(
      "cannot read " + path + ": " +
      (count < 0 ? std::strerror(error)
                 : "it is over the limit of " + std::to_string(most_bytes >> 20) + " MiB"));
}

bool write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    if (written < 0) return false;
    text.remove_prefix(written);
  }
  return true;
}

bool append_to_file(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return false;
  const bool written = write_whole(file, text);
  return close(file) == 0 && written;
}

bool make_directories(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) return false;
  }
  return true;
}

void refuse_to_run(std::string_view message) {
  write_whole(STDERR_FILENO, std::string("mpisan: ").append(message).append("\n"));
  _exit(1);
}

}  // namespace mpisan
