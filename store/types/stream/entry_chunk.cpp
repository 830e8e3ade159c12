#include "store/types/stream/entry_chunk.hpp"

#include <algorithm>

#include "proto/short_copy.hpp"
#include "store/support/allocation.hpp"

namespace strandkv::store {
namespace {

/// Which words of a `field_list` are meant.
struct word_selection {
  std::size_t first;
  std::size_t step;
};
constexpr word_selection only_names{0, 2};
constexpr word_selection only_values{1, 2};
constexpr word_selection names_and_values{0, 1};

std::size_t packed_size_of(field_list fields, word_selection words) {
  std::size_t size = 0;
  for (std::size_t index = words.first; index < fields.size(); index += words.step) {
    size += varint_size(fields[index].size()) + fields[index].size();
  }
  return size;
}

void write_texts(char*& out, field_list fields, word_selection words) {
  for (std::size_t index = words.first; index < fields.size(); index += words.step) {
    write_varint(out, fields[index].size());
    out = proto::short_copy(out, fields[index]);
  }
}

}  // namespace

entry_chunk::entry_chunk(stream_id id, field_list fields, std::size_t expected_bytes) : base_ms_{id.ms} {
  names_end_ = begin_ = varint_size(fields.size() / 2) + packed_size_of(fields, only_names);
  bytes_.set_capacity(allocated_size(std::max(expected_bytes, names_end_)));
  char* out = bytes_.data();
  write_varint(out, fields.size() / 2);
  write_texts(out, fields, only_names);
  bytes_.commit_to(out);
  append(id, fields);
}

entry_chunk::entry_chunk(const entry_chunk& other)
    : base_ms_{other.base_ms_},
      last_appended_{other.last_appended_},
      names_end_{other.names_end_},
      begin_{other.begin_},
      count_{other.count_},
      appended_{other.appended_} {
  bytes_.set_capacity(other.bytes_.capacity());
  bytes_.append(other.bytes_.view());
}

stream_entry entry_chunk::entry_at(std::size_t offset) const {
  stream_entry entry;
  entry.values_ = bytes_.data() + offset;
  entry.id_ = read_id(entry.values_);
  entry.field_count_ = read_varint(entry.values_);
  if (entry.field_count_ == 0) {
    entry.names_ = bytes_.data();
    entry.field_count_ = read_varint(entry.names_);
  }
  return entry;
}

std::size_t entry_chunk::lower_bound(stream_id id) const {
  if (id > last_appended_) return end();
  // Readers mostly ask for the newest entries, so the search starts at the end that is nearer in time.
  const bool near_end = id.ms >= base_ms_ && id.ms - base_ms_ >= last_appended_.ms - id.ms && id > id_at(begin_);
  std::size_t offset = near_end ? end() : begin_;
  if (near_end) {
    while (id_at(before(offset)) >= id) offset = before(offset);
  } else {
    while (offset != end() && id_at(offset) < id) offset = after(offset);
  }
  return offset;
}

bool entry_chunk::has_names_of(field_list fields) const {
  const char* in = bytes_.data();
  if (read_varint(in) != fields.size() / 2) return false;
  for (std::size_t index = 0; index < fields.size(); index += 2) {
    if (stream_entry::read_text(in) != fields[index]) return false;
  }
  return true;
}

void entry_chunk::append(stream_id id, field_list fields) {
  const std::size_t own_names = has_names_of(fields) ? 0 : fields.size() / 2;
  const word_selection words = own_names == 0 ? only_values : names_and_values;
  const std::size_t body =
      varint_size(id.ms - base_ms_) + varint_size(id.sequence) + varint_size(own_names) + packed_size_of(fields, words);
  const std::size_t size = framed_size(body);
  if (end() + size > bytes_.capacity()) bytes_.set_capacity(allocated_size(end() + std::max(size, end() / 4)));

  char* out = bytes_.data() + end();
  char* last = out + size - 1;
  write_varint(out, body);
  write_varint(out, id.ms - base_ms_);
  write_varint(out, id.sequence);
  write_varint(out, own_names);
  write_texts(out, fields, words);
  write_varint<-1>(last, body);
  bytes_.commit(size);
  last_appended_ = id;
  ++count_;
  ++appended_;
}

std::size_t entry_chunk::erase(std::size_t offset) {
  --count_;
  const std::size_t next = after(offset);
  const auto close_gap = [this](std::size_t first, std::size_t last) {
    bytes_.commit_to(std::copy(bytes_.data() + last, bytes_.data() + end(), bytes_.data() + first));
  };
  // Trimming erases from the front, which moves nothing.
  if (offset == begin_) {
    offset = begin_ = next;
  } else {
    close_gap(offset, next);
  }
  constexpr std::size_t worth_releasing = 1024;
  const std::size_t front_gap = begin_ - names_end_;
  if (bytes_.capacity() > worth_releasing && end() - front_gap < bytes_.capacity() / 4) {
    if (front_gap > 0) close_gap(names_end_, begin_);
    begin_ = names_end_;
    offset -= front_gap;
    release_spare_room();
  }
  return offset;
}

void entry_chunk::release_spare_room() {
  if (allocated_size(end()) < bytes_.capacity()) bytes_.set_capacity(allocated_size(end()));
}

}  // namespace strandkv::store
