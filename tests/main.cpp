#define BOOST_TEST_MODULE strandkv
#include <boost/test/included/unit_test.hpp>
