#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace strandkv::store {

/// What every call on files throws when it fails. `what` names the action, the path and the cause.
class file_error : public std::runtime_error {
 public:
  file_error(std::string_view action, std::string_view path, std::error_code cause);

  std::error_code cause() const { return cause_; }

 private:
  std::error_code cause_;
};

/// An open file. It has no position, so one thread may sync it while another writes.
class file {
 public:
  virtual ~file() = default;

  virtual std::uint64_t size() = 0;
  /// Fills less than `room` only at the end of the file.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> room) = 0;
  /// After a failure, any part of `bytes` may have been written.
  virtual void write_at(std::uint64_t offset, std::string_view bytes) = 0;
  /// Sets space aside, where the platform can, so that writes up to `size` will not find the disk full. The file's
  /// size stays as it is.
  virtual void reserve(std::uint64_t size) = 0;
  virtual void resize(std::uint64_t size) = 0;
  /// Makes the content and size survive a power cut. After a failure, whatever was written since the last sync may be
  /// lost even if a further sync succeeds, unless it is written again.
  virtual void sync() = 0;
};

/// Held until it is destroyed or the process ends.
class file_lock {
 public:
  virtual ~file_lock() = default;
};

enum class open_mode : std::uint8_t {
  read,
  /// Reads and writes a file that exists.
  update,
  /// Makes an empty file that only the user can read, in place of any that has the name.
  create,
};

enum class path_kind : std::uint8_t { missing, file, folder };

/// All that the engine does with files, so that tests can lose writes and fail calls. Paths are UTF-8. Any thread may
/// call it. A new, renamed or removed name survives a power cut only once its folder is synced.
class file_system {
 public:
  virtual ~file_system() = default;

  virtual std::unique_ptr<file> open(const std::string& path, open_mode mode) = 0;
  virtual path_kind kind_of(const std::string& path) = 0;
  /// The absolute form of a path that exists.
  virtual std::string resolve(const std::string& path) = 0;
  /// The names in a folder, in no order.
  virtual std::vector<std::string> list(const std::string& folder) = 0;

  /// Private to the user. It may exist already.
  virtual void create_folder(const std::string& path) = 0;
  /// Replaces `to` atomically. Close `to` first: Windows cannot replace an open file.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// The file need not exist.
  virtual void remove(const std::string& path) = 0;
  virtual void sync_folder(const std::string& path) = 0;

  /// Locks a file that exists only for that purpose, and is removed with the lock. Null if someone else holds it.
  virtual std::unique_ptr<file_lock> try_lock(const std::string& path) = 0;
};

std::string join_path(std::string_view folder, std::string_view name);
/// "." for a bare name.
std::string folder_of(std::string_view path);
std::string name_of(std::string_view path);
/// Whether `name` can only mean an entry of the folder that it is joined to.
bool is_plain_file_name(std::string_view name);

/// Up to `length` bytes.
std::string read_part(file& source, std::uint64_t offset, std::size_t length);

/// For cleaning up, where a failure leaves nothing better to do. Returns whether the file is gone.
bool try_remove(file_system& files, const std::string& path) noexcept;

}  // namespace strandkv::store
