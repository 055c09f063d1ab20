#include "cli/report/merge.h"

#include <boost/test/unit_test.hpp>

#include "cli/process.h"
#include "cli/report/drawings.h"
#include "cli/report/formats.h"
#include "sanitizer/report/record_json.h"
#include "tests/report/samples.h"

namespace mpisan {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string line_at(int source_line, int rank = 0, bool is_error = true) {
  Record record = overflow_record(rank);
  record.stack[0].line = source_line;
  record.is_error = is_error;
  return to_json_line(record) + '\n';
}

struct Folder : ScratchDirectory {
  JobFindings merged() const { return merge_findings({path()}); }
};

BOOST_FIXTURE_TEST_CASE(the_same_finding_is_kept_once_with_its_ranks, Folder) {
  for (int rank = 0; rank < 12; ++rank) {
    write(std::to_string(11 - rank) + ".jsonl",
          line_at(1, rank, false) + (rank == 5 ? "" : line_at(2, rank)));
  }
  write("notes.txt", "not ours");
  const JobFindings job = merged();
  BOOST_TEST(job.tally() == "1 error and 1 warning");
  BOOST_TEST(job.findings.at(0).ranks.text() == "ranks 0-4,6-11");
  BOOST_TEST(job.findings.at(0).record.rank == 0);
  BOOST_TEST(job.findings.at(1).ranks.text() == "ranks 0-11");
  BOOST_TEST(job.notices.empty());
}

BOOST_FIXTURE_TEST_CASE(a_file_cut_anywhere_gives_its_whole_records, Folder) {
  const std::string last = line_at(1, 3);
  for (std::size_t length = 1; length < last.size() - 1; length += 7) {
    const std::string file = write("0.jsonl", line_at(1) + line_at(2) + last.substr(0, length));
    const JobFindings job = merged();
    BOOST_TEST(job.errors() == 2);
    BOOST_TEST(job.findings.at(0).ranks.text() == "rank 0");
    BOOST_TEST(job.notices.at(0) == file + " is cut off in line 3; its whole records are kept");
  }
}

BOOST_FIXTURE_TEST_CASE(a_file_saved_on_windows_reads_like_a_clean_one, Folder) {
  std::string line = line_at(1);
  line.pop_back();
  write("0.jsonl", "\xEF\xBB\xBF" + line + "\r\n\r\n" + line);
  BOOST_TEST(merged().errors() == 1);
  BOOST_TEST(merged().notices.empty());
}

BOOST_FIXTURE_TEST_CASE(bad_lines_get_one_notice_and_lose_no_other, Folder) {
  write("0.jsonl", line_at(1) + "{}\n" + std::string(100'000, '[') + '\n' + line_at(2));
  BOOST_TEST(merged().errors() == 2);
  BOOST_TEST(merged().notices.size() == 1);
  BOOST_TEST(has(merged().notices.at(0), "0.jsonl, line 2, is left out"));
}

BOOST_FIXTURE_TEST_CASE(a_newer_format_and_a_missing_folder_are_refused, Folder) {
  write("0.jsonl", "{\"version\":2,\"what\":\"else\"}\n");
  BOOST_TEST(has(complaint_of([&] { merged(); }), "version 2 of the findings format"));
  BOOST_TEST(has(complaint_of([&] { merge_findings({path() + "/typo"}); }), "there is no"));
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_every_document) {
  Record record = overflow_record();
  record.headline = "'a[0]' <b>&\"\x01{}";
  record.stack[0].file = "/my src/a#1.c";
  const JobFindings job{{{record, RankSet(3)}}, {}};
  BOOST_TEST(has(junit_document(job), R"(message="&#39;a[0]&#39; &#60;b&#62;&#38;&#34; {}")"));
  BOOST_TEST(has(json_document(job), R"("'a[0]' <b>&\"\u0001{}")"));
  BOOST_TEST(has(sarif_document(job), R"('a\\[0\\]' <b>&\"\u0001{{}} (rank 3))"));
  BOOST_TEST(has(sarif_document(job), R"("uri": "file:///my%20src/a%231.c")"));
  BOOST_TEST(!has(byte_map_svg({{{"<i>", {{{0, 8}, "<i>"}}}}, {}}), "<i>"));
  BOOST_TEST(!has(wait_graph_svg({{0, 1, "<i>"}}), "<i>"));
}

BOOST_FIXTURE_TEST_CASE(an_empty_file_is_not_taken_for_a_clean_rank, Folder) {
  write("0.jsonl", "");
  BOOST_TEST(has(merged().notices.at(0), "0.jsonl is empty"));
}

BOOST_AUTO_TEST_CASE(junit_fails_on_errors_only_and_is_never_empty) {
  Record warning = overflow_record();
  warning.is_error = false;
  const JobFindings job{{{overflow_record(), RankSet(0)}, {warning, RankSet(0)}}, {}};
  BOOST_TEST(has(junit_document(job), R"(tests="2" failures="1")"));
  BOOST_TEST(has(junit_document({}), R"(tests="1" failures="0")"));
}

}  // namespace
}  // namespace mpisan
