#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "proto/reply_writer.hpp"

struct lua_State;

namespace strandkv::store::lua {

struct machine;

/// Takes a command's reply and builds the Lua value for it on a stack. It raises no Lua error, as the command's frames
/// have destructors: past the memory limit it drops the rest of the reply instead.
class value_builder final : public proto::reply_writer {
 public:
  enum class outcome : std::uint8_t { value, error, too_big };

  explicit value_builder(machine& owner) : owner_{owner} {}

  /// Reserves stack, which can raise an error.
  void start(lua_State* thread, proto::protocol version);
  /// Leaves one value on the stack.
  outcome finish();

 private:
  /// An aggregate is gathered as a list, and gets its own shape once it is complete.
  struct open_list {
    proto::aggregate kind;
    std::size_t size;
    int filled = 0;
  };

  void write_status(std::string_view text) override;
  void write_error(std::string_view text) override;
  void write_integer(std::int64_t value) override;
  void write_bulk(std::string_view bytes) override;
  void write_real(double value) override;
  void write_boolean(bool value) override;
  void write_big_number(std::string_view digits) override;
  void write_verbatim(std::string_view text, std::string_view format) override;
  void write_null(bool in_place_of_array) override;
  void write_header(proto::aggregate kind, std::size_t size) override;
  open_aggregate write_open() override;
  void write_close(open_aggregate opened, proto::aggregate kind, std::size_t size) override;

  /// Unless there is no room for `bytes` more, has `push` push a value, and puts that in its place.
  template <class Push>
  void add(std::size_t bytes, const Push& push);
  bool has_room_for(std::size_t bytes);
  void place_value();
  void close_list();

  machine& owner_;
  lua_State* thread_ = nullptr;
  int base_ = 0;
  outcome outcome_ = outcome::value;
  std::vector<open_list> lists_;
};

}  // namespace strandkv::store::lua
