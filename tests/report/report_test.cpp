#include <boost/test/unit_test.hpp>
#include <memory>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "sanitizer/options/options.h"
#include "sanitizer/report/record_json.h"
#include "sanitizer/report/seen_sites.h"
#include "sanitizer/report/suppressions.h"
#include "sanitizer/report/text_report.h"
#include "tests/report/samples.h"

namespace mpisan {
namespace {

std::string option_complaint(std::string_view text) {
  return complaint_of([&] { parse_options(text); });
}

bool suppresses(std::string_view file, const Record& record = overflow_record()) {
  return Suppressions::parse(file).match(record);
}

BOOST_AUTO_TEST_CASE(options_take_the_llvm_sanitizers_separators) {
  for (const char* text :
       {"exitcode=3:peers=0:disable=deadlock,rma-race:report_dir=my dir",
        "exitcode=3 peers=false disable=deadlock,rma-race report_dir=my dir",
        "exitcode=3,peers=0,disable=deadlock, RMA_race,report_dir='my dir'",
        ": Exitcode = 3 ::peers=No:\ndisable=rma-race,deadlock:report_dir=my dir\r\n"}) {
    BOOST_TEST_INFO_SCOPE(text);
    const Options options = parse_options(text);
    BOOST_TEST(options.exitcode == 3);
    BOOST_TEST(!options.peers);
    BOOST_TEST(options.disable.contains(Kind::deadlock));
    BOOST_TEST(options.disable.contains(Kind::rma_race));
    BOOST_TEST(!options.disable.contains(Kind::potential_deadlock));
    BOOST_TEST(options.report_dir == "my dir");
  }
  BOOST_TEST(parse_options("log_path=\"a:b\":exitcode=1:exitcode=2").log_path == "a:b");
  BOOST_TEST(parse_options("exitcode=1:exitcode=2").exitcode == 2);
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_explained) {
  BOOST_TEST(option_complaint("halt_on_eror=1") ==
             "unknown option 'halt_on_eror'; did you mean 'halt_on_error'?");
  BOOST_TEST(option_complaint("halt=1") == "unknown option 'halt'; did you mean 'halt_on_error'?");
  BOOST_TEST(option_complaint("as_error=handle-leek") ==
             "unknown kind 'handle-leek'; did you mean 'handle-leak'?");
  BOOST_TEST(option_complaint("exitcode=256") == "exitcode cannot be '256': it takes 0 to 255");
  BOOST_TEST(option_complaint("exitcode=3x") == "exitcode cannot be '3x': it takes 0 to 255");
  BOOST_TEST(option_complaint("peers=2") == "peers cannot be '2': it takes 0 or 1");
  BOOST_TEST(option_complaint("leaks=some") == "leaks cannot be 'some': it takes growing, all");
  BOOST_TEST(option_complaint("help:peers=0") == "write help=VALUE, where VALUE is 0 or 1");
  BOOST_TEST(option_complaint("log_path='a") == "the quote is not closed in 'a");
}

BOOST_AUTO_TEST_CASE(a_report_has_the_documented_form) {
  BOOST_TEST(
      text_report(overflow_record(), RankSet(0)) ==
      R"(==rank 0==ERROR: MPISanitizer: buffer-overflow: MPI_Send reads 28 bytes past the end of 'outbox'
    #0 exchange at particles.f90:42
    #1 main at driver.f90:9
  buffer    'outbox', 224 bytes
  first bad element 8 of 8

    memory    u---
    datatype  d---

  fix       pad it,
            or resize it
SUMMARY: MPISanitizer: buffer-overflow particles.f90:42 in exchange
)");
}

BOOST_AUTO_TEST_CASE(a_report_without_lines_names_the_library_and_keeps_escapes_out) {
  const Record record{.kind = Kind::handle_leak,
                      .is_error = false,
                      .headline = "type '\033[2J'",
                      .stack = {{"step", "", 0, "/lib/libsolver.so", 0x11a9}}};
  BOOST_TEST(text_report(record, {}) == R"(==rank ?==WARNING: MPISanitizer: handle-leak: type '?[2J'
    #0 step at (libsolver.so+0x11a9)
SUMMARY: MPISanitizer: handle-leak (libsolver.so+0x11a9) in step
)");
}

BOOST_AUTO_TEST_CASE(rank_sets_agree_with_plain_sets) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    RankSet ranks;
    std::set<int> model;
    for (int i = 0; i < round % 40; ++i) ranks.insert(*model.insert(random() % 30).first);
    std::set<int> held;
    int previous_last = -2;
    for (const auto [first, last] : ranks.runs()) {
      BOOST_TEST(first > previous_last + 1);
      for (int rank = first; rank <= last; ++rank) held.insert(rank);
      previous_last = last;
    }
    BOOST_TEST(held == model);
  }
  RankSet ragged;
  for (const int rank : {0, 1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 21}) ragged.insert(rank);
  BOOST_TEST(ragged.text() == "ranks 0-2,4,6,8,10,12,14,16 and 3 more");
}

BOOST_AUTO_TEST_CASE(sites_are_remembered_for_each_kind_up_to_the_capacity) {
  using Outcome = SeenSites::Outcome;
  const auto seen = std::make_unique<SeenSites>();
  Address site = 0;
  for (; !seen->full(); site += 8) seen->set(Kind::buffer_overflow, {site}, Outcome::warned);
  BOOST_TEST(site / 8 == SeenSites::capacity);
  BOOST_TEST((seen->find(Kind::buffer_overflow, {0}) == Outcome::warned));
  BOOST_TEST((seen->find(Kind::buffer_overflow, {site - 8}) == Outcome::warned));
  BOOST_TEST((seen->find(Kind::buffer_overflow, {site}) == Outcome::unseen));
  BOOST_TEST((seen->find(Kind::deadlock, {8}) == Outcome::unseen));
}

BOOST_AUTO_TEST_CASE(a_record_survives_json) {
  Record record = overflow_record(7);
  record.notes[2].drawing = {{{{"memory", {{{0, 8}, "u"}}}}, {28, 32}}, {{0, 1, "MPI_Recv"}}};
  const std::string line = to_json_line(record);
  const Record copy = from_json_line(line);
  BOOST_TEST(line.find('\n') == std::string::npos);
  BOOST_TEST(text_report(copy, RankSet(copy.rank)) == text_report(record, RankSet(7)));
  BOOST_TEST(copy.notes[2].drawing.byte_map.rows.at(0).spans.at(0).bytes.end == 8);
  BOOST_TEST(copy.notes[2].drawing.byte_map.bad.begin == 28);
  BOOST_TEST(copy.notes[2].drawing.waits.at(0).for_rank == 1);
  BOOST_TEST(key_of_json_line(line).identity == identity(record));

  record.headline = "caf\xE9";
  BOOST_TEST(from_json_line(to_json_line(record)).headline == "caf\uFFFD");
}

BOOST_AUTO_TEST_CASE(a_number_that_does_not_fit_its_field_is_refused) {
  for (const char* number : {"1e30", "4294967297", "-4294967297", "1.5"}) {
    Json json = json_of(overflow_record(7));
    json["stack"][0]["line"] = Json::parse(number);
    BOOST_TEST(complaint_of([&] { from_json_line(json_text(json)); }) ==
               "its 'line' is no integer in range");
  }
}

BOOST_AUTO_TEST_CASE(suppressions_match_functions_files_and_libraries) {
  for (const char* line : {"buffer-overflow:exchange", "buffer-overflow:^main$", "*:driver.f90",
                           "buffer-overflow:^/src/*.f90$", "all:^libsolver.so$",
                           "deadlock,buffer-overflow:particles.f90:42"}) {
    BOOST_TEST(suppresses(line), line);
  }
  for (const char* line : {"deadlock:exchange", "buffer-overflow:^change", "*:exchang$",
                           "*:exchang?", "*:[e]xchange", "*:particles.f90:43", "# *:exchange"}) {
    BOOST_TEST(!suppresses(line), line);
  }
}

BOOST_AUTO_TEST_CASE(suppression_files_read_as_people_save_them) {
  BOOST_TEST(suppresses("\xEF\xBB\xBF  Buffer_Overflow : ^EXCHANGE$ \t\r\n\r\n# known\r\n"));
  BOOST_TEST(suppresses("# known\rbuffer-overflow:exchange\r"));
  BOOST_TEST(complaint_of([] { Suppressions::parse("# known\r\n\r\nexchange\r\n"); }) ==
             "line 3: write KIND:PATTERN, such as buffer-overflow:exchange");
  BOOST_TEST(complaint_of([] { Suppressions::parse("deadlock: "); }).starts_with("line 1: write"));
  BOOST_TEST(complaint_of([] { Suppressions::parse("\ndedlock:main"); }) ==
             "line 2: unknown kind 'dedlock'; did you mean 'deadlock'?");
}

BOOST_AUTO_TEST_CASE(a_written_suppression_survives_edits_and_spares_callees) {
  const std::string line = Suppressions::line_for(overflow_record());
  Record moved = overflow_record();
  moved.stack[0].line += 10;
  BOOST_TEST(suppresses(line, moved));
  Record callee = overflow_record();
  callee.stack.insert(callee.stack.begin(), {"pack", "/src/particles.f90", 70});
  BOOST_TEST(!suppresses(line, callee));
}

}  // namespace
}  // namespace mpisan
