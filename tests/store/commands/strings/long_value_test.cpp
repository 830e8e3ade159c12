#include <algorithm>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

struct long_value_fixture : server_fixture {
  static std::string numbered_text(std::size_t size) {
    std::string text;
    while (text.size() < size) text += std::to_string(text.size()) + ',';
    return text.substr(0, size);
  }
  static std::string request_of(const std::vector<std::string_view>& words) {
    proto::byte_buffer request;
    proto::encode_command(request, words);
    return std::string{request.view()};
  }

  /// In pieces, between which the server looks at its input, as with a socket. The last one holds all of `ending`.
  void send_in_pieces(std::string_view bytes, std::string_view ending = {}) {
    constexpr std::size_t piece = 60'000;
    for (; bytes.size() > piece; bytes.remove_prefix(piece)) client.send(bytes.substr(0, piece));
    client.send(std::string{bytes} + std::string{ending});
  }
  bool kept_its_input_buffer(std::string_view key) {
    return server.parts().keys[0].table().records.find(key)->shared()->start() > 0;
  }

  const std::string value = numbered_text(3'000'000);
};

BOOST_FIXTURE_TEST_SUITE(long_values, long_value_fixture)

BOOST_AUTO_TEST_CASE(a_long_value_keeps_its_buffer_and_the_requests_around_it_run) {
  send_in_pieces("PING\r\n" + request_of({"SET", "k", value, "EX", "100"}), "STRLEN k\r\nTTL k\r\n*2\r\n$4\r\nEC");
  BOOST_TEST(client.read() == "+PONG +OK :3000000 :100");
  client.send("HO\r\n$2\r\nhi\r\n");
  BOOST_TEST(client.read() == "'hi'");
  BOOST_TEST(kept_its_input_buffer("k"));
  BOOST_TEST((client.ask("GET k").text == value));
  BOOST_TEST(std::stoull(client.ask("MEMORY USAGE k").text) < value.size() / 4 * 5);
}

BOOST_AUTO_TEST_CASE(it_is_logged_whole_even_if_the_same_batch_changes_it) {
  server.effects();
  send_in_pieces(request_of({"SET", "k", value}), "SETRANGE k 0 x\r\nGETRANGE k 0 3\r\nDEL k\r\n");
  BOOST_TEST(client.read() == "+OK :3000000 'x,2,' :1");
  BOOST_TEST((server.effects() == "['SET' 'k' '" + value + "'] ['SETRANGE' 'k' '0' 'x'] ['DEL' 'k']"));
}

BOOST_AUTO_TEST_CASE(it_grows_and_changes_like_any_other) {
  send_in_pieces(request_of({"SET", "k", value}), "PING\r\n");
  client.read();
  BOOST_TEST_REQUIRE(kept_its_input_buffer("k"));
  std::string model = value;
  for (const std::size_t gap : {0UZ, 10UZ, 100'000UZ, 2'000'000UZ}) {
    model += std::string(gap, '\0') + "end";
    client(fmt::format("SETRANGE k {} end", model.size() - 3));
    BOOST_TEST((client.ask("GET k").text == model));
  }
  std::ranges::reverse(model);
  client.call({"MSET", "k", model});
  BOOST_TEST((client.ask("GET k").text == model));
}

BOOST_AUTO_TEST_CASE(it_is_copied_from_a_transaction_and_from_a_buffer_that_holds_much_else) {
  send_in_pieces("MULTI\r\n" + request_of({"SET", "queued", value}), "EXEC\r\n");
  client.send(request_of({"SET", "first", value}) + request_of({"SET", "second", value}));
  BOOST_TEST(client.read() == "+OK +QUEUED [+OK] +OK +OK");
  for (const std::string key : {"queued", "first", "second"}) {
    BOOST_TEST(!kept_its_input_buffer(key));
    BOOST_TEST((client.ask("GET " + key).text == value));
  }
}

BOOST_AUTO_TEST_CASE(a_huge_input_buffer_is_freed_by_the_worker) {
  server.hold(store::worker_lane::cleanup);
  send_in_pieces(request_of({"EXISTS", std::string(17UZ * 1024 * 1024, 'k')}));
  BOOST_TEST(client.read() == ":0");
  BOOST_TEST(client("PING") == "+PONG");
  BOOST_TEST(server.run_job(store::worker_lane::cleanup));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
