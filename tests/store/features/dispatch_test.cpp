#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

BOOST_FIXTURE_TEST_SUITE(dispatch, server_fixture)

BOOST_AUTO_TEST_CASE(unknown_and_misshapen_commands_get_redis_errors) {
  BOOST_TEST(client("foo a b") == "-ERR unknown command 'foo', with args beginning with: 'a' 'b' ");
  BOOST_TEST(client("client foo") == "-ERR unknown subcommand 'foo'. Try CLIENT HELP.");
  BOOST_TEST(client("CLIENT SETNAME") == "-ERR wrong number of arguments for 'client|setname' command");
  BOOST_TEST(client("DEBUG SLEEP 0").starts_with("-ERR DEBUG command not allowed"));
}

BOOST_AUTO_TEST_CASE(a_protocol_error_comes_after_earlier_replies_and_closes_only_its_client) {
  test_client other{server};
  BOOST_TEST(other("PING\n*1\r\n$x\r\nPING") == "+PONG -ERR Protocol error: invalid bulk length");
  BOOST_TEST(!other.connected());
  BOOST_TEST(client("PING") == "+PONG");
}

BOOST_AUTO_TEST_CASE(an_http_request_is_dropped_before_its_body_runs) {
  BOOST_TEST(test_client{server}("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v").empty());
  BOOST_TEST(client("EXISTS k") == ":0");
}

BOOST_AUTO_TEST_CASE(replies_can_be_switched_off) {
  BOOST_TEST(client("CLIENT REPLY SKIP\nINCR n\nINCR n\nCLIENT REPLY OFF\nINCR n\nCLIENT REPLY ON\nINCR n") ==
             ":2 +OK :4");
}

BOOST_AUTO_TEST_CASE(reset_undoes_all_that_a_connection_chose) {
  client("SET k zero\nHELLO 3 SETNAME me\nSELECT 2\nSUBSCRIBE c\nMULTI");
  BOOST_TEST(client("RESET\nGET k\nCLIENT GETNAME\nPUBLISH c m") == "+RESET 'zero' nil :0");
}

BOOST_AUTO_TEST_CASE(a_pause_holds_writes_and_expiry_back) {
  test_client writer{server};
  client("SET old v PX 5\nCLIENT PAUSE 100 WRITE");
  BOOST_TEST(writer("GET k\nSET k v\nGET k") == "nil");
  server.advance(100ms);
  BOOST_TEST(client("GET old\nDBSIZE") == "nil :1");
  server.advance(1ms);
  BOOST_TEST(writer.read() == "+OK 'v'");
}

BOOST_AUTO_TEST_CASE(config_set_changes_all_or_nothing) {
  BOOST_TEST(client("CONFIG SET maxmemory 1gb slowlog-max-len x").starts_with("-ERR CONFIG SET failed"));
  BOOST_TEST(client("CONFIG GET maxmemory") == "['maxmemory' '0']");
  BOOST_TEST(client("CONFIG SET MaxMemory 1gb\nCONFIG GET maxmemor[y]") == "+OK ['maxmemory' '1073741824']");
  BOOST_TEST(client("CONFIG SET dir /").ends_with("can't set protected config"));
  BOOST_TEST(client("CONFIG SET databases 3").ends_with("can't set immutable config"));
}

BOOST_AUTO_TEST_CASE(config_get_gives_numbers_in_their_plain_form) {
  client("CONFIG SET maxmemory-clients 1gb latency-tracking-info-percentiles \"0.0 99.90\"");
  BOOST_TEST(client("CONFIG GET maxmemory-clients *-percentiles") ==
             "['latency-tracking-info-percentiles' '0 99.9' 'maxmemory-clients' '1073741824']");
}

BOOST_AUTO_TEST_CASE(a_probe_for_a_cluster_learns_that_there_is_none) {
  BOOST_TEST(client("CLUSTER SLOTS") == "-ERR This instance has cluster support disabled");
  BOOST_TEST(client("COMMAND LIST FILTERBY PATTERN cluster|h*") == "['cluster|help']");
}

BOOST_AUTO_TEST_CASE(command_reads_the_declarations) {
  BOOST_TEST(client("COMMAND GETKEYS ZUNIONSTORE to 2 a b WEIGHTS 1 2") == "['to' 'a' 'b']");
  BOOST_TEST(client("COMMAND LIST FILTERBY PATTERN CLIENT|K*") == "['client|kill']");
  BOOST_TEST(client("COMMAND DOCS watch")
                 .ends_with("'arguments' [['name' 'key' 'type' 'key' 'display_text' 'key' 'flags' [+multiple]]]]]"));
  BOOST_TEST(client.ask("COMMAND DOCS").elements.size() == 2 * client.ask("COMMAND").elements.size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
