#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "store/persistence/digest/digest.hpp"
#include "store/persistence/rdb/loader.hpp"
#include "store/types/hash/field_hash.hpp"
#include "tests/store/persistence/rdb/string_source.hpp"
#include "tests/support/simulated_file_system.hpp"
#include "tests/support/test_client.hpp"

namespace strandkv::test {

/// A server whose disk takes a piece of a snapshot only when the test says so.
struct snapshot_fixture {
  static constexpr store::worker_lane lane = store::worker_lane::snapshot;

  explicit snapshot_fixture(const setting_list& settings = {{"save", ""}}) : server{settings, files} {
    server.hold(lane);
  }

  /// All the data, with its deadlines, in a form that owes nothing to the writer of snapshots.
  static std::string fingerprint_of(const store::keyspace& keys) {
    store::digest deadlines;
    for (const store::database& db : keys.databases()) {
      db.table().records.for_each([&](const store::record& key) {
        if (key.has_deadline()) deadlines.include(fmt::format("{} {} {}", db.index(), key.key(), key.deadline()));
        if (key.type() != store::value_type::hash) return;
        static_cast<const store::field_hash&>(key.items()).for_each([&](const store::hash_field& field) {
          if (field.deadline == store::never) return;
          deadlines.include(fmt::format("{} {} {} {}", db.index(), key.key(), field.name, field.deadline));
        });
      });
    }
    return store::digest_of_all(keys).hex() + deadlines.hex();
  }
  std::string fingerprint() { return fingerprint_of(server.parts().keys); }

  std::string saved_fingerprint() const {
    test_server other;
    other.parts().keys.state().replaying = true;
    string_source source{files->content("/data/dump.rdb")};
    store::rdb::loader{source, {.keys = &other.parts().keys}}.load_all();
    return fingerprint_of(other.parts().keys);
  }

  bool write_piece() {
    const bool wrote = server.run_job(lane);
    server.settle();
    return wrote;
  }
  void write_all() {
    while (write_piece()) {
    }
  }

  /// Lets the disk work for as long as the command has to wait.
  std::string call_patiently(const std::vector<std::string>& words) {
    std::string reply = client.call(words);
    while (reply.empty() && write_piece()) reply = client.read();
    return reply;
  }

  /// A command with `count` elements of 1000 bytes, each after its number if `numbered`.
  static std::vector<std::string> filling(std::string command, std::string key, int count, bool numbered = false) {
    std::vector<std::string> words{std::move(command), std::move(key)};
    for (int index = 0; index < count; ++index) {
      if (numbered) words.push_back(std::to_string(index));
      words.push_back(fmt::format("{:1000}", index));
    }
    return words;
  }

  std::string info(std::string_view field) {
    std::string text = "\n";
    server.parts().info.write("persistence", text);
    const std::size_t start = text.find(fmt::format("\n{}:", field)) + field.size() + 2;
    return text.substr(start, text.find('\r', start) - start);
  }

  std::shared_ptr<simulated_file_system> files = std::make_shared<simulated_file_system>();
  test_server server;
  test_client client{server};
};

}  // namespace strandkv::test
