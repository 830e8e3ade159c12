#pragma once

#include <optional>
#include <string_view>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {

/// The options of XADD. XTRIM has only those for trimming.
struct append_options {
  /// Reads up to XADD's ID, which it leaves in `id`.
  static append_options read_for_xadd(const command_context& context, arg_reader& args,
                                      const stream_settings& settings);
  static append_options read_for_xtrim(const command_context& context, arg_reader& args,
                                       const stream_settings& settings);

  std::optional<trim_rule> trim;
  bool creates_stream = true;
  /// Empty without IDMP and IDMPAUTO. The message's name is empty unless IDMP gave it.
  std::string_view producer;
  std::string_view message;
  /// Nothing for `*`.
  std::optional<stream_id> id;
  /// False for "ms-*".
  bool sequence_given = true;
};

}  // namespace strandkv::store
