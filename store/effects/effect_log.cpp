#include "store/effects/effect_log.hpp"

#include <array>

#include "proto/numbers.hpp"
#include "proto/resp_writer.hpp"

namespace strandkv::store {

void effect_log::record(std::size_t database, std::span<const std::string_view> command) {
  if (in_scope()) {
    ++effects_in_scope_;
    if (effects_in_scope_ == 1) scope_start_ = pending_.size();
    if (effects_in_scope_ == 2) pending_.insert(scope_start_, "*1\r\n$5\r\nMULTI\r\n");
  }
  if (database_ != database) {
    database_ = database;
    const proto::number_text index{database};
    proto::encode_command(pending_, std::to_array<std::string_view>({"SELECT", index}));
  }
  proto::encode_command(pending_, command);
}

void effect_log::take_pending(proto::byte_buffer& empty) {
  const std::size_t complete = pending_size();
  empty.append(pending_.view().substr(complete));
  pending_.truncate(complete);
  pending_.swap(empty);
  taken_ += complete;
  scope_start_ = 0;
}

void effect_log::close_scope() {
  if (effects_in_scope_ > 1) pending_.append("*1\r\n$4\r\nEXEC\r\n");
  effects_in_scope_ = 0;
}

}  // namespace strandkv::store
