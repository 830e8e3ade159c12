#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "store/dispatch/session.hpp"
#include "store/settings/setting.hpp"
#include "store/support/info_registry.hpp"

namespace strandkv::store {

struct core;

struct output_limit {
  std::int64_t hard = 0;
  std::int64_t soft = 0;
  std::int64_t soft_seconds = 0;
};

/// `client-output-buffer-limit`: one limit each for normal clients, replicas and subscribers.
class output_limit_setting final : public value_setting<std::array<output_limit, 3>> {
 public:
  explicit output_limit_setting(setting_registry& settings);
  std::string text() const override;

 private:
  refusal parse(std::string_view text) override;
};

struct memory_share {
  std::int64_t amount = 0;
  bool is_percentage = false;
};

/// `maxmemory-clients`.
class memory_share_setting final : public value_setting<memory_share> {
 public:
  explicit memory_share_setting(setting_registry& settings);
  std::string text() const override;

 private:
  refusal parse(std::string_view text) override;
};

/// Closes the clients that cost too much memory, alone or together.
class client_limits {
 public:
  explicit client_limits(core& parts);

  /// Call when a client's buffers may have grown, before its replies are sent.
  void check(session& client);
  /// The memory of all clients, as last checked.
  std::size_t total_memory() const { return total_memory_; }

 private:
  struct usage {
    std::size_t memory = 0;
    unix_ms over_soft_limit_since = never;
    bool was_authenticated = false;
  };
  struct buffer_peaks {
    std::size_t input = 0;
    std::size_t output = 0;
  };

  bool is_over_output_limit(const session& client, std::size_t unsent_bytes, usage& used) const;
  std::size_t memory_limit() const;
  void evict_largest();
  void forget_old_peaks();
  void write_statistics(info_writer& out) const;

  core& parts_;
  output_limit_setting output_limits_;
  memory_share_setting memory_limit_;
  std::size_t default_memory_limit_;
  boost::unordered_flat_map<const session*, usage> usage_;
  std::size_t total_memory_ = 0;
  /// Of the period that is under way, and of the one before it.
  std::array<buffer_peaks, 2> peaks_{};
  unix_ms peak_period_ = 0;
  std::uint64_t output_disconnections_ = 0;
  std::uint64_t evictions_ = 0;
};

}  // namespace strandkv::store
