#pragma once

#include <boost/test/unit_test.hpp>

#include "integration/harness/job.h"

namespace mpisan::testing {

inline std::string program(const std::string& name) {
  return data_file("integration/tools/programs/" + name);
}

inline Arguments mpisan(const Arguments& words) { return Arguments{mpisan_command()} + words; }

inline int occurrences(const Outcome& outcome, std::string_view text) {
  int count = 0;
  for (std::size_t at = 0; (at = outcome.output.find(text, at)) != std::string::npos; ++at) ++count;
  return count;
}

// Checks the exit status, and that the output has each of the texts.
inline Outcome expect(Outcome outcome, int status, const Arguments& texts = {}) {
  BOOST_TEST_INFO_SCOPE(outcome.output);
  BOOST_TEST(outcome.status == status);
  for (const std::string& text : texts) BOOST_TEST(outcome.says(text), "does not say " << text);
  return outcome;
}

inline void expect_silence(const Outcome& outcome, int status, const Arguments& texts = {}) {
  expect(outcome, status, texts);
  BOOST_TEST(!(outcome.says("Sanitizer") || outcome.says("== ")), outcome.output);
}

}  // namespace mpisan::testing
