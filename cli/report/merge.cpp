#include "cli/report/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"
#include "sanitizer/report/record_json.h"

namespace mpisan {
namespace {

constexpr std::size_t largest_file = std::size_t{128} << 20;
constexpr std::size_t most_findings = 100'000;

std::vector<std::string> findings_files(const std::string& path) {
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error(fmt::format(
        "there is no '{0}': run the job with MPISAN_OPTIONS=report_dir={0} first", path));
  }
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && entry.path().extension() == findings_extension) {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end(), [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return files;
}

class Merger {
 public:
  JobFindings job;

  void add_file(const std::string& path) {
    const std::string text = read_file(path, largest_file);
    const std::vector<std::string_view> lines = split(without_byte_order_mark(text), '\n');
    // A rank makes its file only to write a finding.
    if (text.empty()) job.notices.push_back(path + " is empty: was the disk full?");
    bool is_damaged = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const bool is_unfinished = i + 1 == lines.size();
      try {
        if (!trimmed(lines[i]).empty()) add_line(lines[i], is_unfinished);
      } catch (const NewerFindingsFormat& error) {
        throw std::runtime_error(
            fmt::format("cannot read {}: {}. Use the mpisan that wrote it", path, error.what()));
      } catch (const std::invalid_argument& error) {
        if (std::exchange(is_damaged, true)) continue;
        job.notices.push_back(
            is_unfinished
                ? fmt::format("{} is cut off in line {}; its whole records are kept", path, i + 1)
                : fmt::format("{}, line {}, is left out, like any later bad line: {}", path, i + 1,
                              error.what()));
      }
    }
  }

 private:
  void add_line(std::string_view line, bool is_unfinished) {
    RecordKey key = key_of_json_line(line);
    // Only the start of a line has been read so far.
    if (is_unfinished) from_json_line(line);
    auto known = index_.find(key.identity);
    if (known == index_.end()) {
      if (index_.size() == most_findings) {
        throw std::runtime_error(fmt::format("more than {} different findings", most_findings));
      }
      job.findings.push_back({from_json_line(line), {}});
      known = index_.emplace(std::move(key.identity), job.findings.size() - 1).first;
    }
    MergedFinding& finding = job.findings[known->second];
    if (key.rank < finding.record.rank) finding.record = from_json_line(line);
    finding.ranks.insert(key.rank);
  }

  std::unordered_map<std::string, std::size_t> index_;
};

bool is_error(const MergedFinding& finding) { return finding.record.is_error; }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::size_t JobFindings::errors() const {
  return std::count_if(findings.begin(), findings.end(), is_error);
}

std::string JobFindings::tally() const {
  if (findings.empty()) return "no findings";
  return counted(errors(), "error") + " and " + counted(findings.size() - errors(), "warning");
}

JobFindings merge_findings(const std::vector<std::string>& paths) {
  Merger merger;
  for (const std::string& path : paths) {
    for (const std::string& file : findings_files(path)) merger.add_file(file);
  }
  std::stable_partition(merger.job.findings.begin(), merger.job.findings.end(), is_error);
  return std::move(merger.job);
}

}  // namespace mpisan
