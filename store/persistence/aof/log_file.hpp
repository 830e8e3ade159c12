#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "proto/byte_buffer.hpp"
#include "store/persistence/files/file_system.hpp"

namespace strandkv::store::aof {

/// The file of the log that batches are appended to. One thread uses it at a time, but another may `sync_to` meanwhile.
/// Calls throw `file_error`.
class log_file {
 public:
  /// Makes a file, and syncs its opening line.
  static std::shared_ptr<log_file> create(file_system& files, const std::string& path);
  /// Goes on with a file that ends in a batch with this salt. It syncs what the last server left.
  static std::shared_ptr<log_file> resume(file_system& files, const std::string& path, std::uint32_t salt);

  std::uint64_t size() const { return size_; }
  std::uint64_t synced_size() const { return synced_; }
  /// After a failed sync the file is not trusted again: the system may have dropped the bytes that it could not store.
  bool is_lost() const { return lost_; }

  /// After a failure, the next call writes to the same place. A `timestamp` of zero is left out.
  void append(std::string_view commands, std::int64_t timestamp = 0);
  /// Makes sure of room for that many more bytes.
  void reserve(std::uint64_t room);
  /// Writes zeros into some of the reserved room, if few are left. Syncing bytes that replace them is quicker, as the
  /// file system need not record a new size.
  void fill_ahead();
  std::string read_from(std::uint64_t offset) const;

  /// `size` is what `size()` was before the call.
  void sync_to(std::uint64_t size);
  /// Cuts off the zeros and syncs, which leaves a file that Redis accepts.
  void trim_and_sync();
  /// The same, and then an empty batch records that all is synced, so that any later fault is known for damage.
  void seal();

 private:
  log_file(std::unique_ptr<file> opened, std::string path, std::uint32_t salt);

  std::unique_ptr<file> file_;
  std::string path_;
  std::uint32_t salt_;
  std::uint64_t size_;
  std::uint64_t filled_ = 0;
  std::uint64_t reserved_ = 0;
  std::atomic<std::uint64_t> synced_ = 0;
  std::atomic<bool> lost_ = false;
  proto::byte_buffer staging_;
};

}  // namespace strandkv::store::aof
