#pragma once

#include <string>
#include <string_view>
#include <vector>

// The command's end of the exchange in sanitizer/shadow/memcheck_log.h.
namespace mpisan {

// Passes memcheck's log on, but for accesses to pending buffers, which become mpisan's reports.
class MemcheckFilter {
 public:
  // Takes one line with its newline: memcheck's, or the runtime's.
  void take(std::string_view line);
  // The log has ended: nobody will ask for what is held.
  void finish();

  std::string for_user;
  std::string for_runtime;

 private:
  void end_paragraph();
  void offer_next();

  std::string paragraph_;
  std::vector<std::string> held_;
};

// Starts a process that filters what is written to the socket that it returns.
int start_memcheck_relay();

}  // namespace mpisan
