#include "cli/report/drawings.h"
#include "cli/report/formats.h"
#include "sanitizer/report/record_json.h"
#include "sanitizer/report/text_report.h"
#include "tests/fuzz/fuzz.h"

namespace mpisan {
namespace {

void show(const Record& record, int rank) {
  const JobFindings job{{{record, RankSet(rank)}}, {}};
  std::string markup = junit_document(job);
  for (const RecordNote& note : record.notes) {
    markup += byte_map_svg(note.drawing.byte_map) + wait_graph_svg(note.drawing.waits);
  }
  require(markup.find("<script") == markup.npos, "text stays text");
  require(!sarif_document(job).empty() && !text_report(record, RankSet(rank), true).empty(),
          "every record can be shown");
}

}  // namespace

void fuzz(std::string_view input) try {
  const auto key = parsed(key_of_json_line, input);
  const auto record = parsed(from_json_line, input);
  if (!key || !record) return;
  show(*record, key->rank);
  const std::string line = to_json_line(*record);
  require(line.find('\n') == line.npos, "a record is one line");
  require(to_json_line(from_json_line(line)) == line, "a record survives being written and read");
} catch (const NewerFindingsFormat& refusal) {
  require(*refusal.what() != '\0', "a refusal gives its reason");
}

}  // namespace mpisan
