#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "store/persistence/aof/batch_line.hpp"
#include "store/persistence/aof/command_cursor.hpp"
#include "store/persistence/aof/file_window.hpp"

namespace strandkv::store::aof {

/// How a file of the log ends.
struct log_ending {
  enum class kind : std::uint8_t {
    clean,
    /// Zeros that were written ahead of the log, and nothing else.
    unused_space,
    /// What a crash can leave: a cut, torn or zero-filled end, or an unfinished MULTI.
    tail,
    /// What a crash cannot leave. Data that was safe may follow it.
    damage,
  };

  kind what = kind::clean;
  /// All before this offset is sound.
  std::uint64_t offset = 0;
  std::uint64_t file_size = 0;
  std::string_view fault{};
  /// Set if the sound part ends in a batch of ours, so that more can follow.
  std::optional<std::uint32_t> salt{};

  std::uint64_t bytes_left() const { return file_size - offset; }
};

/// Reads one file of a log, ours or Redis's or each in turn, and gives out only what is whole.
class log_reader {
 public:
  /// `start` is after the RDB preamble, if there is one.
  log_reader(file& source, std::uint64_t start);

  /// The commands of the next batch, or the next transaction or command that is in no batch. Valid until the next call.
  /// Nothing once `ending` is known.
  std::optional<std::string_view> next();
  /// The end of what `next` gave.
  std::uint64_t offset() const { return offset_; }
  const log_ending& ending() const { return *ending_; }

 private:
  std::string_view read_annotation();
  std::string_view read_batch(const batch_line& line, std::size_t line_length);
  std::string_view read_unbatched();
  void end_at_zeros();
  std::string_view end_at_fault(std::string_view fault, bool is_cut);
  bool fault_is_before_safe_data();
  std::optional<std::uint64_t> find(std::string_view wanted, std::uint64_t from);

  std::uint64_t file_size_;
  /// It ends before the zeros at the end of the file, as no command ends in one.
  file_window window_;
  std::uint64_t offset_;
  command_cursor cursor_;
  std::optional<std::uint32_t> salt_;
  bool in_batches_ = false;
  std::optional<log_ending> ending_;
};

}  // namespace strandkv::store::aof
