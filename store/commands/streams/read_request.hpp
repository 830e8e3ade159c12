#pragma once

#include <optional>
#include <string_view>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {

/// The arguments of XREAD and XREADGROUP.
struct read_request {
  enum class reader : std::uint8_t { alone, in_group };

  /// Also checks the keys' types and groups, as Redis reports those errors between those of the IDs.
  static read_request read(const command_context& context, arg_reader& args, reader kind);

  std::size_t count = any_number;
  /// Nothing without BLOCK.
  std::optional<unix_ms> deadline;
  std::optional<std::string_view> group;
  std::string_view consumer;
  bool keep_pending = true;
  std::optional<unix_ms> claim_after_idle;
  arguments keys;
  /// For each key, the ID after which to read. `>` is the highest ID.
  id_list after;
};

}  // namespace strandkv::store
