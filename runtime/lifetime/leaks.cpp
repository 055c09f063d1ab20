#include "runtime/lifetime/leaks.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "runtime/operations/attached_buffer.h"
#include "runtime/operations/lifecycle.h"
#include "runtime/windows/handle.h"
#include "runtime/windows/life.h"
#include "sanitizer/options/options.h"
#include "sanitizer/report/reporter.h"

namespace mpisan {
namespace {

struct Leak {
  Origin made;
  Count handles = 0;
  std::set<std::uint32_t> steps;

  // A set-up may make dozens at once and keep them for good; a loop makes them between messages.
  bool keeps_growing() const { return steps.size() >= 10 || handles >= 100; }
};

class LeaksBySite {
 public:
  void add(const Origin& made, std::uint32_t step) {
    if (!made.site) return;
    Leak& leak = leaks_[made.site.return_address];
    leak.made = made;
    ++leak.handles;
    if (!leak.keeps_growing()) leak.steps.insert(step);
  }

  void report_as(const char* noun, bool reports_each) const {
    for (const auto& [site, leak] : leaks_) {
      if (!reports_each && !leak.keeps_growing() && options().leaks != "all") continue;
      const std::string what = leak.handles == 1
                                   ? fmt::format("a {} that was", noun)
                                   : fmt::format("{} {}s that were", leak.handles, noun);
      report({Kind::handle_leak,
              Severity::warning,
              fmt::format("{} made {} never freed", leak.made.function, what),
              {{"fix", "free or close each one when it is done with, or make one and reuse it"}}},
             {leak.made.site});
    }
  }

 private:
  std::map<Address, Leak> leaks_;
};

template <class Table>
void report_handles(const Table& table, const char* noun, bool reports_each = false) {
  LeaksBySite leaks;
  table.for_each_live([&](const auto& entry) {
    if constexpr (requires { entry.state.predefined; }) {
      if (entry.state.predefined) return;
    }
    leaks.add(entry.made, entry.made_at_step);
  });
  leaks.report_as(noun, reports_each);
}

void report_lost_request(const Request& request) {
  if (was_reported(Kind::request_leak, request.origin.site)) return;
  Finding finding{Kind::request_leak, Severity::error,
                  fmt::format("the request of {} was never completed", request.origin.function)};
  if (request.envelope.peer >= 0) {
    finding.notes.push_back(
        {"peer", fmt::format("rank {}, tag {}", request.envelope.peer, request.envelope.tag)});
  }
  finding.notes.push_back(
      {"cause",
       "no wait or test finished it before MPI_Finalize; its handle may have been overwritten"});
  finding.notes.push_back({"fix", "keep each request and wait for it, also after MPI_Cancel"});
  report(finding, {request.origin.site});
}

void report_requests() {
  LeaksBySite persistent;
  requests::for_each([&](Request& request) {
    if (request.is_active) {
      report_lost_request(request);
    } else if (request.is_persistent) {
      persistent.add(request.origin, 0);
    }
    abandon(request);
  });
  persistent.report_as("persistent request", false);
  Messages::table.for_each_live([](const Messages::Table::Entry& message) {
    if (!message.made.site) return;
    report({Kind::request_leak, Severity::error,
            fmt::format("the message that {} matched was never received", message.made.function)},
           {message.made.site});
  });
  Files::table.for_each_live([](const Files::Table::Entry& file) {
    if (file.state.split_collective != nullptr) report_lost_request(*file.state.split_collective);
  });
}

}  // namespace

bool has_unfinished_work() {
  bool found = false;
  requests::for_each([&](const Request& request) { found = found || request.is_active; });
  Messages::table.for_each_live(
      [&](const HandleLife& message) { found = found || message.made.site; });
  Files::table.for_each_live([&](const Files::Table::Entry& file) {
    found = found || file.state.split_collective != nullptr;
  });
  // MPICH may abort over an open window, which must be reported before then.
  Windows::table.for_each_live(
      [&](const HandleLife& window) { found = found || window.made.site; });
  return found;
}

void report_leaks() {
  attached_buffer() = {};
  report_requests();
  report_handles(Communicators::table, Communicators::noun);
  report_handles(datatype_table(), "datatype");
  report_handles(Groups::table, Groups::noun);
  report_handles(Operators::table, Operators::noun);
  report_handles(Infos::table, Infos::noun);
  report_handles(Files::table, Files::noun, true);
  report_handles(Windows::table, Windows::noun, true);
  abandon_windows();
}

}  // namespace mpisan
