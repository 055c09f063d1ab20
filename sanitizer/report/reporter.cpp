#include "sanitizer/report/reporter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "sanitizer/base/immortal.h"
#include "sanitizer/base/kept_errno.h"
#include "sanitizer/options/options.h"
#include "sanitizer/report/node_claims.h"
#include "sanitizer/report/pause.h"
#include "sanitizer/report/record_json.h"
#include "sanitizer/report/resolve.h"
#include "sanitizer/report/seen_sites.h"
#include "sanitizer/report/suppressions.h"
#include "sanitizer/report/text_report.h"

// For debuggers: `break mpisan_on_report` stops just after each finding is printed.
extern "C" [[gnu::noinline, gnu::visibility("default")]] void mpisan_on_report(const char* kind) {
  asm volatile("" : : "r"(kind) : "memory");
}

namespace mpisan {
namespace {

using Outcome = SeenSites::Outcome;

constinit SeenSites seen_sites;
constinit std::atomic<std::int64_t> error_count{0};
constinit std::atomic<std::int64_t> warning_count{0};
constinit std::atomic<int> reporting_rank{-1};
constinit std::atomic<int> job_size{1};
constinit std::atomic<void (*)(int)> job_ender{nullptr};

// The program may change its directory before its first finding.
std::string absolute(const std::string& path) {
  std::array<char, PATH_MAX> directory{};
  if (path.empty() || path.starts_with('/') ||
      getcwd(directory.data(), directory.size()) == nullptr) {
    return path;
  }
  return fmt::format("{}/{}", directory.data(), path);
}

// Why no file can be made in the folder, or "".
std::string obstacle_in(std::string_view option, const std::string& folder) {
  if (make_directories(folder) && access((folder + "/.").c_str(), W_OK) == 0) return "";
  return fmt::format("mpisan: {}: cannot write in {}: {}; findings are printed instead\n", option,
                     folder, std::strerror(errno));
}

// Where findings go. Printing blocks, so it is under a real mutex.
class Outputs {
 public:
  std::mutex mutex;

  Outputs() {
    if (!report_dir_.empty()) obstacles_ = obstacle_in("report_dir", report_dir_);
    if (!obstacles_.empty()) report_dir_.clear();
    if (!log_path_.empty()) {
      obstacles_ += obstacle_in("log_path", log_path_.substr(0, log_path_.rfind('/') + 1));
    }
    try {
      if (!options().suppressions.empty()) {
        suppressions_ = Suppressions::read(options().suppressions);
      }
    } catch (const std::invalid_argument& error) {
      refuse_to_run(fmt::format("suppressions: {}", error.what()));
    }
  }

  // A job that waited hours for its nodes goes on without its files.
  void mention_obstacles() { write_whole(STDERR_FILENO, std::exchange(obstacles_, "")); }

  bool suppresses(const Record& record) const { return suppressions_.match(record); }

  void publish(const Record& record) {
    mention_obstacles();
    if (!report_dir_.empty()) keep(record);
    const bool colored = wants_color(options().color, log_path_.empty() ? STDERR_FILENO : -1);
    const std::string text = text_report(record, RankSet(record.rank), colored);
    if (options().merge_ranks && job_size > 1 && log_path_.empty()) {
      claims_.print_once(record, [&] { print(text); });
    } else {
      print(text);
    }
  }

  void print(std::string_view text) const {
    if (log_path_.empty() || !append_to_file(fmt::format("{}.{}", log_path_, getpid()), text)) {
      write_whole(STDERR_FILENO, text);
    }
  }

  void finish() const {
    if (const std::string lines = claims_.collect_others(); !lines.empty()) print(lines);
  }

 private:
  void keep(const Record& record) {
    std::array<char, HOST_NAME_MAX + 1> host{};
    gethostname(host.data(), host.size() - 1);
    const std::string path = fmt::format("{}/findings.{}.{}.{}{}", report_dir_,
                                         record.rank < 0 ? "early" : std::to_string(record.rank),
                                         host.data(), getpid(), findings_extension);
    if (!append_to_file(path, to_json_line(record) + '\n') && !std::exchange(has_failed_, true)) {
      print(fmt::format("mpisan: cannot write {}: {}; findings are printed instead\n", path,
                        std::strerror(errno)));
    }
  }

  std::string report_dir_ = absolute(options().report_dir);
  std::string log_path_ = absolute(options().log_path);
  std::string obstacles_;
  bool has_failed_ = false;
  Suppressions suppressions_;
  NodeClaims claims_;
};

Outputs& outputs() {
  static Immortal<Outputs> outputs;
  return *outputs;
}

Outcome publish_if_new(const Finding& finding, const std::vector<Site>& stack, bool is_error) {
  const std::lock_guard lock(outputs().mutex);
  const Site site = stack.empty() ? Site{} : stack.front();
  const Outcome before = seen_sites.find(finding.kind, site);
  // A warning must not hide a later error at its site.
  if (before != Outcome::unseen && !(before == Outcome::warned && is_error)) return before;

  Record record = resolve(finding, stack);
  record.is_error = is_error;
  record.rank = reporting_rank;
  Outcome outcome = Outcome::suppressed;
  if (!outputs().suppresses(record)) {
    outcome = is_error ? Outcome::failed : Outcome::warned;
    ++(is_error ? error_count : warning_count);
    if (!seen_sites.full()) outputs().publish(record);
    mpisan_on_report(name_of(finding.kind).data());
  }
  if (!seen_sites.full()) seen_sites.set(finding.kind, site, outcome);
  return outcome;
}

}  // namespace

void end_job() {
  if (const auto ender = job_ender.load()) ender(options().exitcode);
  finish_reporting();
  _exit(options().exitcode);
}

void report(const Finding& finding, const std::vector<Site>& stack) {
  if (options().disable.contains(finding.kind) || reporting_pauses > 0) return;
  const KeptErrno kept_errno;
  const bool is_error =
      finding.severity != Severity::warning || options().as_error.contains(finding.kind);
  if (publish_if_new(finding, stack, is_error) == Outcome::failed &&
      (finding.severity == Severity::fatal || options().halt_on_error)) {
    end_job();
  }
}

bool was_reported(Kind kind, Site site) {
  return seen_sites.find(kind, site) != Outcome::unseen || options().disable.contains(kind);
}

void inform(int verbosity, std::string_view message) {
  if (options().verbosity < verbosity) return;
  outputs().print(fmt::format("=={}==mpisan: {}\n", RankSet(reporting_rank).text(), message));
}

FindingCounts finding_counts() { return {error_count, warning_count}; }

void finish_reporting() {
  const std::lock_guard lock(outputs().mutex);
  outputs().finish();
}

void set_reporting_rank(int rank) {
  outputs();  // A mistake in a file that the options name shows now, not at the first finding.
  if (reporting_rank.exchange(rank) >= 0 || rank != 0) return;
  const std::lock_guard lock(outputs().mutex);
  outputs().mention_obstacles();
  if (options().help) outputs().print(options_help_text());
}

void set_job_size(int ranks) { job_size = ranks; }

void set_job_ender(void (*ender)(int status)) { job_ender = ender; }

}  // namespace mpisan
