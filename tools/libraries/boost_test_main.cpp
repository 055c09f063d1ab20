#define BOOST_TEST_MODULE mpisan
#include <boost/test/results_collector.hpp>
#include <boost/test/unit_test.hpp>
#include <cstdio>

namespace {

namespace test = boost::unit_test;

// The line that tools/test adds up.
struct CountAtEnd : test::test_observer {
  void test_finish() override {
    const auto& results =
        test::results_collector.results(test::framework::master_test_suite().p_id);
    std::printf("%lu passed, %lu failed\n",
                results.p_test_cases_passed.get() + results.p_test_cases_warned.get(),
                results.p_test_cases_failed.get());
  }
};

// Boost destroys this while it goes through its observers, so the observer must outlive it.
struct Counting {
  Counting() {
    static CountAtEnd observer;
    test::framework::register_observer(observer);
  }
};

}  // namespace

BOOST_TEST_GLOBAL_CONFIGURATION(Counting);
