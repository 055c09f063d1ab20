#include "cli/report/report.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <set>

#include "cli/report/formats.h"
#include "sanitizer/base/files.h"
#include "sanitizer/options/options.h"
#include "sanitizer/report/suppressions.h"
#include "sanitizer/report/text_report.h"

namespace mpisan {
namespace {

std::string text_document(const JobFindings& job, bool colored) {
  std::string text;
  for (const auto& [record, ranks] : job.findings)
    text += text_report(record, ranks, colored) + '\n';
  return fmt::format("{}mpisan: {}\n", text, job.tally());
}

std::string suppressions_document(const JobFindings& job) {
  std::set<std::string> lines;
  for (const MergedFinding& finding : job.findings) {
    lines.insert(Suppressions::line_for(finding.record));
  }
  std::string text = "# Known findings, for MPISAN_OPTIONS=suppressions=FILE.\n";
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

const std::map<std::string, std::string (*)(const JobFindings&)>& documents() {
  static const std::map<std::string, std::string (*)(const JobFindings&)> by_format{
      {"html", html_document},
      {"json", json_document},
      {"junit", junit_document},
      {"sarif", sarif_document},
      {"suppressions", suppressions_document}};
  return by_format;
}

}  // namespace

std::vector<std::string> report_formats() {
  std::vector<std::string> names{"text"};
  for (const auto& document : documents()) names.push_back(document.first);
  return names;
}

int write_report(const ReportRequest& request) {
  JobFindings job = merge_findings(request.paths);
  if (!request.suppressions.empty()) {
    const Suppressions known = Suppressions::read(request.suppressions);
    std::erase_if(job.findings, [&](const auto& finding) { return known.match(finding.record); });
  }
  for (const std::string& notice : job.notices) fmt::print(stderr, "mpisan: {}\n", notice);

  const bool to_file = !request.output.empty();
  const std::string document =
      request.format == "text"
          ? text_document(job, wants_color(options().color, to_file ? -1 : STDOUT_FILENO))
          : documents().at(request.format)(job);
  const int output = to_file ? creat(request.output.c_str(), 0666) : STDOUT_FILENO;
  if (output < 0 || !write_whole(output, document)) {
    throw std::runtime_error(fmt::format(
        "cannot write {}: {}", to_file ? request.output : "the report", std::strerror(errno)));
  }
  if (job.errors() > 0) return options().exitcode;
  // What could not be read may have been an error.
  return job.notices.empty() ? 0 : 1;
}

}  // namespace mpisan
