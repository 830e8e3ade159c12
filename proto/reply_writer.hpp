#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "proto/numbers.hpp"
#include "proto/shared_bytes.hpp"

namespace strandkv::proto {

enum class protocol : std::uint8_t { resp2 = 2, resp3 = 3 };

enum class aggregate : std::uint8_t { array, map, set, push, attribute };

/// Takes a reply by its meaning. What it becomes is up to the subclass: RESP bytes, a Lua value or a C++ one.
/// The reply types that RESP2 lacks are turned into those it has here, so no subclass or command does that.
class reply_writer {
 public:
  /// An aggregate whose size is not known yet. The fields are the subclass's own.
  struct open_aggregate {
    std::size_t first = 0;
    std::size_t second = 0;
  };

  reply_writer() = default;
  reply_writer(const reply_writer&) = delete;
  reply_writer& operator=(const reply_writer&) = delete;
  virtual ~reply_writer() = default;

  protocol version() const { return version_; }
  bool resp3() const { return version_ == protocol::resp3; }
  void set_version(protocol version) { version_ = version; }

  void ok() { write_status("OK"); }
  void status(std::string_view text) { write_status(text); }
  /// `text` starts with the error's code, as in "ERR syntax error".
  void error(std::string_view text);
  /// A bool is 0 or 1, as commands answer in both protocols.
  template <std::integral Integer>
  void integer(Integer value) {
    write_integer(static_cast<std::int64_t>(value));
  }
  void bulk(std::string_view bytes) { write_bulk(bytes); }
  void bulk(const shared_bytes& bytes) { write_shared_bulk(bytes); }
  void real(double value) { resp3() ? write_real(value) : write_bulk(number_text{value}); }
  /// A number that has more digits than a double.
  void real(std::string_view digits) { resp3() ? write_real_digits(digits) : write_bulk(digits); }
  void boolean(bool value) { resp3() ? write_boolean(value) : write_integer(value ? 1 : 0); }
  void big_number(std::string_view digits) { resp3() ? write_big_number(digits) : write_bulk(digits); }
  /// Text for people; `format` has three letters.
  void verbatim(std::string_view text, std::string_view format = "txt") {
    resp3() ? write_verbatim(text, format) : write_bulk(text);
  }
  void null() { write_null(/*in_place_of_array=*/false); }
  void null_array() { write_null(/*in_place_of_array=*/true); }

  /// Each of these is followed by its elements; a map's size counts pairs.
  void array(std::size_t size) { write_header(aggregate::array, size); }
  void map(std::size_t size) { header(aggregate::map, size); }
  void set(std::size_t size) { header(aggregate::set, size); }
  void push(std::size_t size) { header(aggregate::push, size); }
  void header(aggregate kind, std::size_t size) {
    const auto [sent_kind, sent_size] = as_sent(kind, size);
    write_header(sent_kind, sent_size);
  }

  /// A pair of a map.
  void field(std::string_view name, std::string_view text) {
    bulk(name);
    bulk(text);
  }
  template <std::integral Integer>
  void field(std::string_view name, Integer value) {
    bulk(name);
    integer(value);
  }

  /// An array of pairs, flat in RESP2 and nested in RESP3. Call `pair` before each.
  void pairs(std::size_t size) { array(resp3() ? size : 2 * size); }
  void pair() {
    if (resp3()) array(2);
  }

  template <std::ranges::sized_range Range>
  void bulks(const Range& items, aggregate kind = aggregate::array) {
    header(kind, std::ranges::size(items));
    for (const auto& item : items) bulk(item);
  }

  /// For when the size is known only after the elements are written. Close the innermost first.
  open_aggregate open() { return write_open(); }
  void close(open_aggregate opened, std::size_t size, aggregate kind = aggregate::array) {
    const auto [sent_kind, sent_size] = as_sent(kind, size);
    write_close(opened, sent_kind, sent_size);
  }

  /// The code of the last error, until `forget_error`. Dispatch counts failed calls by it.
  const std::string& error_code() const { return error_code_; }
  void forget_error() { error_code_.clear(); }

 private:
  std::pair<aggregate, std::size_t> as_sent(aggregate kind, std::size_t size) const {
    if (resp3()) return {kind, size};
    return {aggregate::array, kind == aggregate::map ? 2 * size : size};
  }

  virtual void write_status(std::string_view text) = 0;
  virtual void write_error(std::string_view text) = 0;
  virtual void write_integer(std::int64_t value) = 0;
  virtual void write_bulk(std::string_view bytes) = 0;
  virtual void write_shared_bulk(const shared_bytes& bytes) { write_bulk(bytes.view()); }
  virtual void write_real(double value) = 0;
  virtual void write_real_digits(std::string_view digits) { write_real(parse_double(digits).value_or(0)); }
  virtual void write_boolean(bool value) = 0;
  virtual void write_big_number(std::string_view digits) = 0;
  virtual void write_verbatim(std::string_view text, std::string_view format) = 0;
  virtual void write_null(bool in_place_of_array) = 0;
  virtual void write_header(aggregate kind, std::size_t size) = 0;
  virtual open_aggregate write_open() = 0;
  virtual void write_close(open_aggregate opened, aggregate kind, std::size_t size) = 0;

  protocol version_ = protocol::resp2;
  std::string error_code_;
};

}  // namespace strandkv::proto
