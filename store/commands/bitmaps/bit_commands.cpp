#include <algorithm>
#include <cstdint>
#include <optional>

#include "store/commands/bitmaps/bit_offset.hpp"
#include "store/commands/bitmaps/bitmap_commands.hpp"
#include "store/commands/strings/index_range.hpp"
#include "store/commands/strings/length_limit.hpp"
#include "store/commands/strings/string_value.hpp"
#include "store/dispatch/handler.hpp"
#include "store/types/bitmap/bits.hpp"

namespace strandkv::store {
namespace {

void getbit(command_context& context, arg_reader& args, reply_writer& reply, const request_runner& limits) {
  const std::string_view name = args.next();
  const std::uint64_t offset = to_bit_offset(args, args.next(), string_length_limit(context, limits));
  if (args.failed()) return reply.error(args.error());

  const record* const key = context.db().find(name);
  if (is_other_than_string(key)) return reply.error(errors::wrong_type);
  reply.integer(bitmap::read_bits(text_or_empty(key), offset, 1));
}
constexpr command_declaration getbit_command{getbit,
                                             {.name = "getbit",
                                              .syntax = "key offset",
                                              .summary = "Gives one bit of a string.",
                                              .since = "2.2.0",
                                              .group = command_group::bitmap,
                                              .arity = 3,
                                              .flags = flag::readonly | flag::fast,
                                              .keys = {key_at(1, key_use::read)}}};

void setbit(command_context& context, arg_reader& args, reply_writer& reply, const request_runner& limits) {
  const std::string_view name = args.next();
  const std::uint64_t offset = to_bit_offset(args, args.next(), string_length_limit(context, limits));
  const auto bit = static_cast<std::uint64_t>(args.integer_in(0, 1, "ERR bit is not an integer or out of range"));
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  if (key.holds_other_than(value_type::string)) return reply.error(errors::wrong_type);
  const std::string_view bytes = text_or_empty(key.current());
  const std::uint64_t old = bitmap::read_bits(bytes, offset, 1);
  const std::size_t size = std::max<std::size_t>(bytes.size(), bitmap::bytes_for(offset + 1));
  if (old != bit || size != bytes.size()) {
    bitmap::write_bits(key.resize_text(size), offset, 1, bit);
    key.changed(event_class::string, "setbit");
  }
  reply.integer(old);
}
constexpr command_declaration setbit_command{setbit,
                                             {.name = "setbit",
                                              .syntax = "key offset value",
                                              .summary = "Changes one bit of a string, and gives what it was.",
                                              .since = "2.2.0",
                                              .group = command_group::bitmap,
                                              .arity = 4,
                                              .flags = flag::write | flag::denyoom,
                                              .keys = {key_at(1, key_use::modify)}}};

struct bit_range_request {
  inclusive_indices indices;
  bool counts_bits = false;

  /// Reads `[BYTE | BIT]`, the last word.
  void read_unit(arg_reader& args) {
    counts_bits = args.accept("BIT");
    if (!counts_bits) args.accept("BYTE");
    args.expect_end();
  }

  position_range bits_within(std::string_view bytes) const {
    if (counts_bits) return indices.within(8 * std::uint64_t{bytes.size()});
    const position_range whole_bytes = indices.within(bytes.size());
    return {.begin = 8 * whole_bytes.begin, .end = 8 * whole_bytes.end};
  }
};

void bitcount(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  if (args.remaining() == 1 || args.remaining() > 3) return reply.error(errors::syntax);
  bit_range_request request;
  if (args.more()) request.indices = {.first = args.integer(), .last = args.integer()};
  request.read_unit(args);
  if (args.failed()) return reply.error(args.error());

  const record* const key = context.db().find(name);
  if (is_other_than_string(key)) return reply.error(errors::wrong_type);
  if (request.indices.is_reversed_from_end()) return reply.integer(0);
  const position_range range = request.bits_within(text_or_empty(key));
  reply.integer(bitmap::count_ones(text_or_empty(key), range.begin, range.end));
}
constexpr command_declaration bitcount_command{bitcount,
                                               {.name = "bitcount",
                                                .syntax = "key [start end [BYTE | BIT]]",
                                                .summary = "Counts the bits that are set in a string.",
                                                .since = "2.6.0",
                                                .group = command_group::bitmap,
                                                .arity = -2,
                                                .flags = flag::readonly,
                                                .keys = {key_at(1, key_use::read)}}};

void bitpos(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const std::int64_t bit = args.integer();
  if (bit != 0 && bit != 1) args.fail("ERR The bit argument must be 1 or 0.");
  if (args.remaining() > 3) args.fail(errors::syntax);
  bit_range_request request;
  if (args.more()) request.indices.first = args.integer();
  const bool has_end = args.more();
  const std::string_view last = has_end ? args.next() : "-1";
  request.read_unit(args);
  // Parsed last because Redis reports a bad unit before a bad end.
  request.indices.last = args.to_integer(last);
  if (args.failed()) return reply.error(args.error());

  const record* const key = context.db().find(name);
  if (key == nullptr) return reply.integer(bit == 0 ? 0 : -1);
  if (is_other_than_string(key)) return reply.error(errors::wrong_type);
  const position_range range = request.bits_within(key->text());
  const std::optional<std::uint64_t> found = bitmap::find_bit(key->text(), range.begin, range.end, bit == 1);
  if (found) return reply.integer(*found);
  // With no end given, the string counts as followed by zeros.
  bit == 0 && !has_end && !range.empty() ? reply.integer(range.end) : reply.integer(-1);
}
constexpr command_declaration bitpos_command{
    bitpos,
    {.name = "bitpos",
     .syntax = "key bit [start [end [BYTE | BIT]]]",
     .summary = "Finds the first bit of a string that is set, or that is clear.",
     .since = "2.8.7",
     .group = command_group::bitmap,
     .arity = -3,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)}}};

}  // namespace

void add_bit_commands(command_table& table, request_runner& limits) {
  table.with(limits).add(getbit_command, setbit_command, bitcount_command, bitpos_command);
}

}  // namespace strandkv::store
