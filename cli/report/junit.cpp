#include <fmt/core.h>

#include "cli/report/formats.h"
#include "cli/report/markup.h"
#include "sanitizer/report/text_report.h"

namespace mpisan {
namespace {

// A warning is a test that passes and has something to say.
std::string test_case(const MergedFinding& finding) {
  const Record& record = finding.record;
  const std::string text = escaped(text_report(record, finding.ranks));
  const std::string body = record.is_error
                               ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                                             name_of(record.kind), escaped(record.headline), text)
                               : fmt::format("<system-out>{}</system-out>", text);
  return fmt::format("    <testcase classname=\"mpisan.{}\" name=\"{}\">{}</testcase>\n",
                     name_of(record.kind), escaped(summary_place(record)), body);
}

}  // namespace

std::string junit_document(const JobFindings& job) {
  std::string cases;
  for (const MergedFinding& finding : job.findings) cases += test_case(finding);
  // CI services take a report without tests for a broken one.
  if (cases.empty()) cases = "    <testcase classname=\"mpisan\" name=\"no findings\"/>\n";
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="mpisan" tests="{}" failures="{}" errors="0">
{}  </testsuite>
</testsuites>
)",
                     std::max<std::size_t>(job.findings.size(), 1), job.errors(), cases);
}

}  // namespace mpisan
