#include "store/persistence/rdb/loader.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "proto/numbers.hpp"

namespace strandkv::store::rdb {
namespace {

/// A key with its type and value can be shorter, but then its table merely grows as usual.
constexpr std::uint64_t least_reserved_key_size = 16;

}  // namespace

loader::loader(byte_source& source, const load_options& options)
    : in_{source}, options_{options}, reservable_{source.size() / least_reserved_key_size} {
  if (!options.verify_checksum) in_.skip_checksum();
}

bool loader::load_some(const time_slice& slice) {
  constexpr std::uint64_t bytes_between_clock_readings = 4096;
  constexpr std::size_t longest_quoted_key = 200;
  try {
    if (!version_) read_header();
    do {
      const std::uint64_t pause = offset() + bytes_between_clock_readings;
      while (!done_ && offset() < pause) decoder_ ? continue_collection() : read_item();
    } while (!done_ && !slice.used_up());
    insert_arrivals();
  } catch (const format_error& error) {
    const std::string key = in_value_ ? fmt::format(", in key '{}'", key_.view().substr(0, longest_quoted_key)) : "";
    throw format_error{fmt::format("{} (at offset {}{})", error.what(), offset(), key)};
  }
  return !done_;
}

void loader::load_all() {
  while (load_some(time_slice{})) {
  }
}

void loader::read_header() {
  const std::string_view header = in_.bytes(header_size);
  require(starts_like_a_file(header), "this is not an RDB file");
  const std::string_view digits = header.substr(header.starts_with("REDIS") ? 5 : 6);
  std::uint16_t number = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (parsed.ptr != digits.data() + digits.size() || number == 0 || !is_readable(version{number})) {
    throw format_error{fmt::format("RDB version {} is not one that this server reads", digits)};
  }
  version_ = version{number};
}

void loader::read_item() {
  const std::uint8_t code = in_.byte();
  if (code < static_cast<std::uint8_t>(opcode::cluster_or_module_state)) return begin_key(type_code{code});
  switch (opcode{code}) {
    case opcode::cluster_or_module_state:
      return read_cluster_or_module_state();
    case opcode::slot_sizes:
      for (int number = 0; number < 3; ++number) in_.length();
      return;
    case opcode::function:
      return read_library();
    case opcode::prerelease_function:
      throw format_error{"a function has the format of a release candidate of Redis 7.0"};
    case opcode::module_aux:
      throw format_error{"the file holds the data of a module, and modules are not supported"};
    case opcode::idle_time:
      details_.idle_seconds = static_cast<std::int64_t>(std::min<std::uint64_t>(in_.length(), INT32_MAX));
      return;
    case opcode::frequency:
      details_.frequency = in_.byte();
      return;
    case opcode::aux_field:
      return read_aux_field();
    case opcode::table_sizes:
      return read_table_sizes();
    case opcode::deadline_ms:
      details_.deadline = in_.little_endian<std::int64_t>();
      return;
    case opcode::deadline_seconds:
      details_.deadline = in_.signed_integer(4) * 1000;
      return;
    case opcode::select_database:
      return select_database();
    case opcode::end:
      return read_end();
  }
}

void loader::read_cluster_or_module_state() {
  require(version_ == version::valkey, "a key carries the data of a module, and modules are not supported");
  in_.string();
  for (std::uint64_t slot_ranges = in_.length(); slot_ranges > 0; --slot_ranges) {
    in_.length();
    in_.length();
  }
}

void loader::read_aux_field() {
  const bool is_stream_database = in_.string() == stream_database_field;
  const std::int64_t number = proto::parse_integer(in_.string()).value_or(-1);
  if (is_stream_database && number >= 0) stream_database_ = static_cast<std::size_t>(number);
}

void loader::read_table_sizes() {
  const std::uint64_t keys = std::min(in_.length(), reservable_);
  in_.length();
  reservable_ -= keys;
  if (options_.keys != nullptr && keys > 0) table().records.reserve(keys);
}

void loader::select_database() {
  insert_arrivals();
  const std::uint64_t index = in_.length();
  if (options_.keys != nullptr && index >= options_.keys->databases().size()) {
    throw format_error{fmt::format("the file uses database {}, which is beyond the setting 'databases'", index)};
  }
  database_ = index;
}

void loader::read_library() {
  const std::string_view source = in_.string();
  if (options_.keys == nullptr) return;
  require(options_.libraries != nullptr, "the file holds functions, and this server was built without scripting");
  const std::size_t count_before = options_.libraries->sources().size();
  if (const refusal refused = options_.libraries->restore(source)) {
    throw format_error{fmt::format("a library of functions does not load: {}", *refused)};
  }
  require(options_.merge || options_.libraries->sources().size() > count_before, "a library occurs twice");
}

void loader::read_end() {
  constexpr version first_with_checksum{5};
  if (version_ >= first_with_checksum) {
    const std::uint64_t computed = in_.checksum();
    const auto stored = in_.little_endian<std::uint64_t>();
    require(!options_.verify_checksum || stored == 0 || stored == computed, "the checksum is wrong");
  }
  done_ = true;
}

void loader::begin_key(type_code type) {
  in_.string(key_);
  in_value_ = true;
  if (type != type_code::string) {
    decoder_ = decoder_for(type, *version_);
    return;
  }
  proto::byte_buffer long_text;
  const std::string_view text = in_.string(record::longest_inline_text, long_text);
  if (!long_text.empty()) {
    long_text.set_capacity(0);
    return finish_key(record::with_value(key_.view(), details_.deadline, proto::share(std::move(long_text))));
  }
  record* const fresh = record::with_text(key_.view(), details_.deadline, text.size());
  text.copy(fresh->writable_text().data(), text.size());
  finish_key(fresh);
}

void loader::continue_collection() {
  if (decoder_->read_some(in_)) return;
  std::unique_ptr<collection> items = std::exchange(decoder_, nullptr)->take();
  finish_key(items == nullptr ? nullptr : record::with_value(key_.view(), details_.deadline, std::move(items)));
}

void loader::finish_key(record* finished) {
  std::unique_ptr<record, destroy_record> key{finished};
  const key_details details = std::exchange(details_, {});
  in_value_ = false;
  if (key == nullptr) return;
  const bool has_expired = options_.keys != nullptr && options_.keys->has_passed(details.deadline);
  ++(has_expired ? statistics_.keys_expired : statistics_.keys_loaded);
  if (has_expired || options_.keys == nullptr) return;

  const access_clock& access = options_.keys->state().access;
  access.note_creation(*key);
  if (details.idle_seconds) access.set_idle_seconds(*key, *details.idle_seconds);
  if (details.frequency) access.set_frequency(*key, *details.frequency);

  const hash_table<record>& records = table().records;
  const std::uint64_t hash = records.hash_of(key_.view());
  records.prefetch_segment(hash);
  arrivals_.push_back({.key = std::move(key), .hash = hash});
  if (arrivals_.size() == arrivals_.capacity()) insert_arrivals();
}

void loader::insert_arrivals() {
  for (const arrival& next : arrivals_) table().records.prefetch_bucket(next.hash);
  for (arrival& next : arrivals_) {
    if (table().records.find(next.hash, next.key->key()) != nullptr) {
      if (!options_.merge) throw format_error{fmt::format("the key '{}' occurs twice", next.key->key())};
      key_editor old = (*options_.keys)[database_].edit(next.key->key());
      if (old.exists()) old.erase();
    }
    table().add_loaded(next.hash, next.key.release());
  }
  arrivals_.clear();
}

}  // namespace strandkv::store::rdb
