#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "store/persistence/rdb/packed_reader.hpp"
#include "store/persistence/rdb/stream_format.hpp"
#include "store/persistence/rdb/value_decoder.hpp"
#include "store/types/stream/stream.hpp"

namespace strandkv::store::rdb {
namespace {

constexpr const char* damaged_entries = "a stream's entries are damaged";
constexpr const char* damaged_group = "a stream's consumer group is damaged";

stream_id read_binary_id(reader& in) { return {in.big_endian<std::uint64_t>(), in.big_endian<std::uint64_t>()}; }
stream_id read_id(reader& in) { return {in.length(), in.length()}; }

/// No more than a command can give, so that the count has room to grow and the log can repeat it.
std::uint64_t read_count(reader& in) { return std::min<std::uint64_t>(in.length(), INT64_MAX); }

/// A group's pending entries come before their owners, so they are collected first.
class group_decoder {
 public:
  group_decoder(reader& in, type_code type, consumer_group& group) : in_{in}, type_{type}, group_{group} {}

  void read() {
    for (std::uint64_t left = in_.length(); left > 0; --left) {
      const delivery next{
          .id = read_binary_id(in_), .time = in_.little_endian<std::int64_t>(), .count = read_count(in_)};
      require(pending_.empty() || pending_.back().id < next.id, damaged_group);
      pending_.push_back(next);
    }
    for (std::uint64_t left = in_.length(); left > 0; --left) read_consumer();
    for (std::uint64_t left = type_ >= type_code::stream_with_released_entries ? in_.length() : 0; left > 0; --left) {
      add(claim(), nullptr);
    }
    for (const delivery& each : pending_) {
      require(each.claimed, damaged_group);
      if (each.owner != nullptr) add(each, each.owner);
    }
  }

 private:
  struct delivery {
    stream_id id;
    unix_ms time;
    std::uint64_t count;
    bool claimed = false;
    stream_consumer* owner = nullptr;
  };

  void read_consumer() {
    stream_consumer* const consumer = group_.add_consumer(in_.string(), 0);
    require(consumer != nullptr, damaged_group);
    consumer->seen_at = read_time();
    consumer->active_at = type_ >= type_code::stream_with_activity ? read_time() : consumer->seen_at;
    for (std::uint64_t left = in_.length(); left > 0; --left) claim().owner = consumer;
  }

  /// Never so far back that an idle time overflows.
  unix_ms read_time() { return std::max(in_.little_endian<std::int64_t>(), stream_consumer::never_active); }

  delivery& claim() {
    const stream_id id = read_binary_id(in_);
    const auto found = std::ranges::lower_bound(pending_, id, {}, &delivery::id);
    require(found != pending_.end() && found->id == id && !std::exchange(found->claimed, true), damaged_group);
    return *found;
  }

  void add(const delivery& entry, stream_consumer* owner) {
    group_.set_pending(entry.id, owner, std::max<unix_ms>(entry.time, 0), entry.count);
  }

  reader& in_;
  type_code type_;
  consumer_group& group_;
  std::vector<delivery> pending_;
};

class stream_decoder final : public value_decoder {
 public:
  explicit stream_decoder(type_code type) : type_{type} {}

  bool read_some(reader& in) override {
    if (!nodes_left_) nodes_left_ = in.length();
    if (*nodes_left_ > 0) {
      --*nodes_left_;
      read_node(in);
      return true;
    }
    if (!groups_left_) {
      read_counters(in);
      groups_left_ = in.length();
    }
    if (*groups_left_ > 0) {
      --*groups_left_;
      read_group(in);
      return true;
    }
    if (type_ >= type_code::stream_with_producers) read_producers(in);
    return false;
  }

  std::unique_ptr<collection> take() override { return std::move(value_); }

 private:
  void read_node(reader& in) {
    reader key{in.string()};
    const stream_id base = read_binary_id(key);
    require(key.at_end(), damaged_entries);
    packed_reader node{packing::listpack, in.string()};
    const std::int64_t live = node.integer();
    node.integer();
    names_.clear();
    for (std::int64_t left = node.integer(); left > 0; --left) names_.emplace_back(node.text());
    require(node.integer() == 0, damaged_entries);

    const std::size_t size_before = value_->size();
    bool chunk_has_shared_names = false;
    while (!node.at_end()) {
      const std::int64_t flags = node.integer();
      const stream_id id{base.ms + static_cast<std::uint64_t>(node.integer()),
                         base.sequence + static_cast<std::uint64_t>(node.integer())};
      const bool has_shared_names = (flags & entry_flag::shared_names) != 0;
      read_fields(node, has_shared_names);
      // The number of the entry's elements, which only a walk backwards needs.
      node.integer();
      if ((flags & entry_flag::deleted) != 0) continue;
      require(id > value_->last_id && !fields_.empty(), damaged_entries);
      // A chunk shares the names of its first entry. Under other names, each entry would get a copy of the node's.
      const bool brings_shared_names = has_shared_names && !std::exchange(chunk_has_shared_names, true);
      const bool starts_chunk = brings_shared_names || value_->size() == size_before;
      value_->append(id, fields_, {.entries = starts_chunk ? 1U : 0U, .bytes = 0});
    }
    require(std::cmp_equal(live, value_->size() - size_before), damaged_entries);
  }

  void read_fields(packed_reader& node, bool has_shared_names) {
    fields_.clear();
    digits_.clear();
    const auto lasting_text = [&]() -> std::string_view {
      const std::string_view text = node.text();
      return text.size() <= proto::max_integer_length ? digits_.emplace_back(text) : text;
    };
    const std::int64_t count = has_shared_names ? std::ssize(names_) : node.integer();
    for (std::int64_t index = 0; index < count; ++index) {
      fields_.push_back(has_shared_names ? names_[static_cast<std::size_t>(index)] : lasting_text());
      fields_.push_back(lasting_text());
    }
  }

  void read_counters(reader& in) {
    require(in.length() == value_->size(), damaged_entries);
    const stream_id last = read_id(in);
    require(last >= value_->last_id, damaged_entries);
    value_->last_id = last;
    if (type_ < type_code::stream_with_counters) return;
    // The first ID, which the entries tell.
    read_id(in);
    value_->max_deleted_id = read_id(in);
    value_->entries_added = read_count(in);
    require(value_->entries_added >= value_->size(), damaged_entries);
  }

  void read_group(reader& in) {
    consumer_group* const group = value_->add_group(in.string());
    require(group != nullptr, damaged_group);
    value_->advance(*group, read_id(in));
    if (type_ >= type_code::stream_with_counters) {
      const std::uint64_t read = in.length();
      group->entries_read = read == unknown_entries_read ? std::nullopt : std::optional{read};
    }
    group_decoder{in, type_, *group}.read();
  }

  void read_producers(reader& in) {
    idempotency_state& state = value_->idempotency;
    const idempotency_limits limits{.duration = in.length(), .max_size = in.length()};
    require(limits.duration >= 1 && limits.duration <= idempotency_limits::longest_duration && limits.max_size >= 1 &&
                limits.max_size <= idempotency_limits::largest_size,
            "a stream's limits for producers are out of range");
    state.set_limits(limits);
    for (std::uint64_t producers = in.length(); producers > 0; --producers) {
      const std::string producer{in.string()};
      for (std::uint64_t messages = in.length(); messages > 0; --messages) {
        const std::string message{in.string()};
        state.remember(producer, message, read_id(in));
      }
    }
    state.added = in.length();
    state.duplicates = in.length();
  }

  type_code type_;
  std::unique_ptr<stream> value_ = std::make_unique<stream>();
  std::optional<std::uint64_t> nodes_left_;
  std::optional<std::uint64_t> groups_left_;
  std::vector<std::string> names_;
  std::vector<std::string_view> fields_;
  /// Copies of the texts that may be the digits of a packed integer.
  std::deque<std::string> digits_;
};

}  // namespace

std::unique_ptr<value_decoder> stream_decoder_for(type_code type) { return std::make_unique<stream_decoder>(type); }

}  // namespace strandkv::store::rdb
