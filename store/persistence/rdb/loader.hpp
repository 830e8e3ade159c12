#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <boost/container/static_vector.hpp>

#include "store/keyspace/keyspace.hpp"
#include "store/persistence/library_store.hpp"
#include "store/persistence/rdb/reader.hpp"
#include "store/persistence/rdb/value_decoder.hpp"
#include "store/support/time_slice.hpp"

namespace strandkv::store::rdb {

struct load_options {
  /// Null to verify the data and keep none of it. Keys whose deadline `has_passed` are left out.
  keyspace* keys = nullptr;
  /// Null in a server without scripting, where a library stops the load.
  library_store* libraries = nullptr;
  bool verify_checksum = true;
  /// Whether a key or library that exists is replaced. If not, it stops the load.
  bool merge = false;
};

struct load_statistics {
  std::uint64_t keys_loaded = 0;
  std::uint64_t keys_expired = 0;
};

/// Reads an RDB file into the keyspace, a slice at a time. Observers of keys hear nothing of it.
class loader {
 public:
  loader(byte_source& source, const load_options& options);

  /// Returns whether more is left. Throws `format_error`, whose text gives the offset and, if there is one, the key.
  bool load_some(const time_slice& slice);
  void load_all();

  /// How far it has come; once it is done, the size of the RDB. More than that may have been read from the source.
  std::uint64_t offset() const { return in_.offset(); }
  const load_statistics& statistics() const { return statistics_; }
  std::size_t stream_database() const { return stream_database_; }

 private:
  struct destroy_record {
    void operator()(record* unused) const { record::destroy(unused); }
  };
  struct arrival {
    std::unique_ptr<record, destroy_record> key;
    std::uint64_t hash;
  };
  /// What opcodes have said about the next key.
  struct key_details {
    unix_ms deadline = never;
    std::optional<std::int64_t> idle_seconds{};
    std::optional<std::int64_t> frequency{};
  };

  void read_header();
  void read_item();
  void read_cluster_or_module_state();
  void read_aux_field();
  void read_table_sizes();
  void select_database();
  void read_library();
  void read_end();
  void begin_key(type_code type);
  void continue_collection();
  void finish_key(record* finished);
  void insert_arrivals();
  key_table& table() const { return *(*options_.keys)[database_].shared_table(); }

  reader in_;
  load_options options_;
  load_statistics statistics_;
  std::optional<version> version_;
  bool done_ = false;
  std::size_t database_ = 0;
  std::size_t stream_database_ = 0;
  /// How many more keys the tables may be sized for.
  std::uint64_t reservable_;
  key_details details_;
  /// While `in_value_`, the name of the key that is being read.
  proto::byte_buffer key_;
  bool in_value_ = false;
  std::unique_ptr<value_decoder> decoder_;
  /// Records wait here while their segments, and then their buckets, are fetched.
  boost::container::static_vector<arrival, 32> arrivals_;
};

}  // namespace strandkv::store::rdb
