#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/explain/explain.h"
#include "cli/report/formats.h"
#include "sanitizer/report/record_json.h"

namespace mpisan {
namespace {

Json rank_runs(const RankSet& ranks) {
  Json runs = Json::array();
  for (const auto [first, last] : ranks.runs()) runs.push_back({{"first", first}, {"last", last}});
  return runs;
}

std::string uri_path(std::string_view path) {
  std::string uri;
  for (const unsigned char byte : path) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-' ||
                          byte == '_' || byte == '~';
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// Code-review services match a file by its path from the root of the checkout.
Json artifact(const std::filesystem::path& file, const std::string& root) {
  const std::string path = file.lexically_normal();
  if (path.starts_with('/') && !path.starts_with(root)) {
    return {{"uri", "file://" + uri_path(path)}};
  }
  return {{"uri", uri_path(path.substr(path.starts_with(root) ? root.size() : 0))},
          {"uriBaseId", "SRCROOT"}};
}

Json sarif_location(const CodePlace& place, const std::string& root) {
  Json location;
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"] = artifact(place.file.empty() ? place.module : place.file, root);
  if (!place.file.empty() && place.line > 0) physical["region"]["startLine"] = place.line;
  location["logicalLocations"].push_back({{"name", place.function}, {"kind", "function"}});
  return location;
}

// In a SARIF message, brackets make a link and braces a placeholder.
Json sarif_message(std::string_view text) {
  std::string literal;
  for (const char letter : text) {
    if (letter == '[' || letter == ']') literal += '\\';
    if (letter == '{' || letter == '}') literal += letter;
    literal += letter;
  }
  return {{"text", literal}};
}

Json sarif_result(const MergedFinding& finding, const std::string& root) {
  const Record& record = finding.record;
  std::string message = fmt::format("{} ({})", record.headline, finding.ranks.text());
  for (const RecordNote& note : record.notes) {
    if (!note.label.empty()) message += fmt::format("\n{}: {}", note.label, note.text);
  }
  Json result{{"ruleId", name_of(record.kind)},
              {"ruleIndex", static_cast<int>(record.kind)},
              {"level", severity_name(record)},
              {"message", sarif_message(message)}};
  if (!record.stack.empty()) {
    result["locations"].push_back(sarif_location(record.stack[0], root));
    Json frames;
    for (const CodePlace& place : record.stack) {
      frames.push_back({{"location", sarif_location(place, root)}});
    }
    result["stacks"].push_back({{"frames", frames}});
  }
  result["properties"]["ranks"] = rank_runs(finding.ranks);
  return result;
}

}  // namespace

std::string json_document(const JobFindings& job) {
  Json document{{"version", findings_version},
                {"errors", job.errors()},
                {"warnings", job.findings.size() - job.errors()},
                {"notices", job.notices},
                {"findings", Json::array()}};
  for (const MergedFinding& finding : job.findings) {
    Json json = json_of(finding.record);
    json.erase("version");
    json["ranks"] = rank_runs(finding.ranks);
    document["findings"].push_back(std::move(json));
  }
  return json_text(document, 2) + '\n';
}

std::string sarif_document(const JobFindings& job) {
  const std::string root = std::filesystem::current_path() / "";
  Json run;
  run["tool"]["driver"] = {{"name", "mpisan"}, {"version", MPISAN_VERSION}};
  for (const Explanation& explanation : explanations()) {
    run["tool"]["driver"]["rules"].push_back({{"id", name_of(explanation.kind)},
                                              {"shortDescription", {{"text", explanation.meaning}}},
                                              {"help", {{"text", explanation.rule}}}});
  }
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + uri_path(root);
  run["results"] = Json::array();
  for (const MergedFinding& finding : job.findings) {
    run["results"].push_back(sarif_result(finding, root));
  }
  return json_text({{"version", "2.1.0"}, {"runs", Json::array({run})}}, 2) + '\n';
}

}  // namespace mpisan
