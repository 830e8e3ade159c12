#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "store/persistence/files/file_system.hpp"

namespace strandkv::test {

enum class file_call : std::uint8_t { open, read, create, write, resize, sync, rename, remove, sync_folder };

/// Files in memory, as hostile as a disk may be. It has one folder at first, "/data", which is also ".".
/// For one thread only.
class simulated_file_system final : public store::file_system {
 public:
  /// The unit that reaches the disk whole or not at all. Small, so that short writes tear too.
  static constexpr std::size_t sector_size = 32;

  /// Decides whether a call fails, and how. A failed write may have written a part. A failed sync behaves as on Linux:
  /// the unsynced bytes can still be read, but no later sync stores them.
  std::function<std::optional<std::errc>(file_call, const std::string& path)> fault;
  /// Writes that would make all files together larger than this fail.
  std::size_t capacity = std::numeric_limits<std::size_t>::max();

  /// How many calls that change or sync something were made.
  std::size_t operations() const { return operations_; }
  /// That many more operations succeed. From the next one on, the process counts as dead: every call fails.
  void crash_after(std::size_t count) { crash_at_ = operations_ + count; }
  bool crashed() const { return operations_ > crash_at_; }
  /// Lets a new process use the files as the last one left them, synced or not.
  void revive() { crash_at_ = no_crash; }
  /// What is found after a power cut now: each unsynced sector, size and change of a name survives or not, by `seed`.
  std::shared_ptr<simulated_file_system> after_power_cut(std::uint64_t seed) const;

  /// These are for the test itself: they never fail, do not count, and `put` is durable and makes the folder.
  void put(const std::string& path, std::string bytes);
  /// Throws `std::out_of_range` if there is no such file.
  const std::string& content(const std::string& path) const;
  /// All files by path, with their content.
  std::map<std::string, std::string> contents() const;

  std::unique_ptr<store::file> open(const std::string& path, store::open_mode mode) override;
  store::path_kind kind_of(const std::string& path) override;
  std::string resolve(const std::string& path) override;
  std::vector<std::string> list(const std::string& folder) override;
  void create_folder(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void sync_folder(const std::string& path) override;
  std::unique_ptr<store::file_lock> try_lock(const std::string& path) override;

 private:
  static constexpr std::size_t no_crash = std::numeric_limits<std::size_t>::max();

  struct node;
  class open_file;
  class held_lock;
  /// A null node is a folder.
  using name_table = std::map<std::string, std::shared_ptr<node>>;
  /// Takes `from` away and gives `target` the name `to`, atomically. Either name may be empty.
  struct name_change {
    std::string from{};
    std::string to{};
    std::shared_ptr<node> target{};

    void apply(name_table& names) const;
  };

  void begin(file_call call, const std::string& path);
  void change_name(name_change change);
  const std::shared_ptr<node>& existing_file(const std::string& path) const;
  std::size_t used_bytes() const;

  name_table names_{{"/data", nullptr}};
  name_table durable_names_ = names_;
  std::vector<name_change> unsynced_names_;
  std::shared_ptr<std::set<std::string>> locks_ = std::make_shared<std::set<std::string>>();
  std::size_t operations_ = 0;
  std::size_t crash_at_ = no_crash;
};

}  // namespace strandkv::test
