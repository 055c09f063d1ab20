#define BOOST_TEST_MODULE mpisan
#include <boost/test/unit_test.hpp>
