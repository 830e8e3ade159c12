#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

struct with_listener : server_fixture {
  test_client listener{server};
};

BOOST_FIXTURE_TEST_SUITE(messaging, with_listener)

BOOST_AUTO_TEST_CASE(channels_patterns_and_shard_channels_are_apart) {
  BOOST_TEST(listener("SUBSCRIBE news\nPSUBSCRIBE n*\nSSUBSCRIBE news") ==
             "['subscribe' 'news' :1] ['psubscribe' 'n*' :2] ['ssubscribe' 'news' :1]");
  BOOST_TEST(client("PUBLISH news a\nSPUBLISH news b") == ":2 :1");
  BOOST_TEST(listener.read() == "['message' 'news' 'a'] ['pmessage' 'n*' 'news' 'a'] ['smessage' 'news' 'b']");
  BOOST_TEST(listener("GET k").starts_with("-ERR Can't execute 'get'"));
  listener.disconnect();
  BOOST_TEST(client("PUBLISH news a\nPUBSUB NUMPAT") == ":0 :0");
}

BOOST_AUTO_TEST_CASE(a_message_to_oneself_follows_the_whole_reply) {
  client("HELLO 3\nSUBSCRIBE me\nMULTI\nPUBLISH me hi\nPING");
  BOOST_TEST(client("EXEC") == "[:1 +PONG] >['message' 'me' 'hi']");
}

BOOST_AUTO_TEST_CASE(only_the_selected_classes_of_events_are_published) {
  client("CONFIG SET notify-keyspace-events Ex$\nSET old v PX 5");
  listener("PSUBSCRIBE *");
  client("RPUSH list a\nAPPEND text a");
  server.advance(6ms);
  BOOST_TEST(listener.read() ==
             "['pmessage' '*' '__keyevent@0__:append' 'text'] ['pmessage' '*' '__keyevent@0__:expired' 'old']");
}

BOOST_AUTO_TEST_CASE(subkey_events_name_the_fields) {
  client("CONFIG SET notify-keyspace-events hS");
  listener("PSUBSCRIBE *");
  client("HSET k f1 v f,2 v");
  BOOST_TEST(listener.read() == "['pmessage' '*' '__subkeyspace@0__:k' 'hset|2:f1,3:f,2']");
}

BOOST_AUTO_TEST_CASE(a_key_that_was_read_is_invalidated_once) {
  listener("HELLO 3\nCLIENT TRACKING ON\nGET k");
  client("SET k 1\nSET k 2 PX 5");
  BOOST_TEST(listener.read() == ">['invalidate' ['k']]");
  listener("GET k");
  server.advance(6ms);
  client("FLUSHALL");
  BOOST_TEST(listener.read() == ">['invalidate' ['k']] >['invalidate' nil]");
}

BOOST_AUTO_TEST_CASE(opting_in_covers_one_command) {
  listener("HELLO 3\nCLIENT TRACKING ON OPTIN\nGET a\nCLIENT CACHING YES\nGET b\nGET c");
  client("MSET a 1 b 1 c 1");
  BOOST_TEST(listener.read() == ">['invalidate' ['b']]");
}

BOOST_AUTO_TEST_CASE(a_broadcast_can_be_redirected_and_leave_out_own_writes) {
  listener("SUBSCRIBE __redis__:invalidate");
  client(fmt::format("CLIENT TRACKING ON BCAST PREFIX user: NOLOOP REDIRECT {}\nSET user:own 1 PX 5", listener.id));
  test_client{server}("MSET user:1 a other b");
  BOOST_TEST(listener.read() == "['message' '__redis__:invalidate' ['user:1']]");
  server.clock->advance(6ms);
  client("GET user:own");
  BOOST_TEST(listener.read() == "['message' '__redis__:invalidate' ['user:own']]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
