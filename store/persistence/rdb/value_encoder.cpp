#include "store/persistence/rdb/value_encoder.hpp"

namespace strandkv::store::rdb {
namespace {

class string_encoder final : public value_encoder {
 public:
  explicit string_encoder(std::string_view text) : text_{text} {}

  value_format format() const override { return string_format; }
  bool write_some(writer& out, std::size_t enough) override {
    if (text_.size() <= writer::longest_compressed) {
      out.string(text_);
      return false;
    }
    if (written_ == 0) out.length(text_.size());
    const std::string_view piece = text_.substr(written_, enough);
    out.bytes(piece);
    written_ += piece.size();
    return written_ < text_.size();
  }

 private:
  std::string_view text_;
  std::size_t written_ = 0;
};

}  // namespace

std::unique_ptr<value_encoder> encoder_for(const record& key) {
  return std::make_unique<string_encoder>(key.type() == value_type::string ? key.text() : "");
}

}  // namespace strandkv::store::rdb
