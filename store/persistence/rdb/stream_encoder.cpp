#include <algorithm>
#include <functional>
#include <iterator>
#include <list>
#include <span>
#include <utility>
#include <vector>

#include "store/persistence/rdb/listpack.hpp"
#include "store/persistence/rdb/stream_format.hpp"
#include "store/persistence/rdb/value_encoder.hpp"
#include "store/types/stream/stream.hpp"

namespace strandkv::store::rdb {
namespace {

void write_binary_id(writer& out, stream_id id) {
  out.big_endian(id.ms);
  out.big_endian(id.sequence);
}

void write_id(writer& out, stream_id id) {
  out.length(id.ms);
  out.length(id.sequence);
}

value_format oldest_format_of(const stream& value) {
  bool has_activity = false;
  for (const auto& [name, group] : value.groups()) {
    if (group.released_count() > 0) return {type_code::stream_with_released_entries, version::released_entries};
    has_activity = has_activity || std::ranges::any_of(group.consumers(), [](const auto& named) {
                     return named.second.active_at != named.second.seen_at;
                   });
  }
  const idempotency_state& producers = value.idempotency;
  if (producers.added > 0 || !producers.producers().empty() || producers.limits() != idempotency_limits{}) {
    return {type_code::stream_with_producers, version::stream_producers};
  }
  if (has_activity) return {type_code::stream_with_activity, version::consumer_activity};
  if (!value.groups().empty() || value.entries_added != value.size() || value.max_deleted_id != stream_id{}) {
    return {type_code::stream_with_counters, version::stream_counters};
  }
  return {type_code::stream, version::streams};
}

void write_entry(listpack_writer& node, const stream_entry& entry, stream_id base,
                 std::span<const std::string_view> names) {
  bool has_shared_names = entry.field_count() == names.size();
  std::size_t index = 0;
  entry.for_each_field([&](std::string_view name, std::string_view /*value*/) {
    has_shared_names = has_shared_names && name == names[index++];
  });
  const auto fields = static_cast<std::int64_t>(entry.field_count());
  node.integer(has_shared_names ? entry_flag::shared_names : 0);
  node.integer(static_cast<std::int64_t>(entry.id().ms - base.ms));
  node.integer(static_cast<std::int64_t>(entry.id().sequence - base.sequence));
  if (!has_shared_names) node.integer(fields);
  entry.for_each_field([&](std::string_view name, std::string_view value) {
    if (!has_shared_names) node.text(name);
    node.text(value);
  });
  const std::int64_t elements_so_far = 3 + (has_shared_names ? fields : 1 + 2 * fields);
  node.integer(elements_so_far);
}

/// Writes the chunk that starts at `next`, and moves past it.
void write_node(writer& out, entry_log::iterator& next) {
  const stream_id base = next.id();
  writer key;
  write_binary_id(key, base);
  out.string(key.view());

  std::vector<std::string_view> names;
  (*next).for_each_field([&](std::string_view name, std::string_view /*value*/) { names.push_back(name); });
  listpack_writer node;
  node.integer(static_cast<std::int64_t>(next.chunk().count()));
  node.integer(0);
  node.integer(std::ssize(names));
  for (const std::string_view name : names) node.text(name);
  node.integer(0);

  for (std::size_t left = next.chunk().count(); left > 0; --left, ++next) write_entry(node, *next, base, names);
  node.finish(out);
}

/// A stream is lists within lists, any of which can be huge. So the work that is left is a stack of tasks, each of
/// which writes a little and may plan more.
class stream_encoder final : public value_encoder {
 public:
  explicit stream_encoder(const stream& value) : value_{value}, format_{oldest_format_of(value)} {
    plan({once([this](writer& out) { out.length(value_.entries().chunk_count()); }),
          [this, next = value.entries().begin()](writer& out) mutable {
            if (next == value_.entries().end()) return false;
            write_node(out, next);
            return true;
          },
          once([this](writer& out) { write_counters(out); }),
          counted(value.groups(),
                  [this](writer& out, const auto& named) { write_group(out, named.first, named.second); }),
          once([this](writer& out) { write_producers(out); })});
  }

  value_format format() const override { return format_; }

  bool write_some(writer& out, std::size_t enough) override {
    while (!tasks_.empty() && out.size() < enough) {
      if (!tasks_.front()(out)) tasks_.pop_front();
    }
    return !tasks_.empty();
  }

 private:
  /// Returns false once it is done, and plans nothing in that call.
  using task = std::function<bool(writer&)>;

  /// These come before whatever was planned earlier, the running task included.
  void plan(std::initializer_list<task> steps) { tasks_.insert(tasks_.begin(), steps); }

  template <class Write>
  static task once(Write write) {
    return [write, done = false](writer& out) mutable {
      if (std::exchange(done, true)) return false;
      write(out);
      return true;
    };
  }

  /// The count, and then that many of the range's first items.
  template <class Range, class Write>
  static task counted(const Range& items, Write write, std::size_t count = ~std::size_t{0}) {
    return [write, next = items.begin(), left = std::min(count, items.size()), begun = false](writer& out) mutable {
      if (!std::exchange(begun, true)) out.length(left);
      if (left == 0) return false;
      --left;
      write(out, *next++);
      return true;
    };
  }

  static void write_pending_id(writer& out, const pending_entry& entry) { write_binary_id(out, entry.id); }

  void write_counters(writer& out) const {
    out.length(value_.size());
    write_id(out, value_.last_id);
    if (format_.type < type_code::stream_with_counters) return;
    write_id(out, value_.first_id());
    write_id(out, value_.max_deleted_id);
    out.length(value_.entries_added);
  }

  void write_group(writer& out, std::string_view name, const consumer_group& group) {
    out.string(name);
    write_id(out, group.last_delivered);
    out.length(group.entries_read.value_or(unknown_entries_read));
    if (format_.type >= type_code::stream_with_released_entries) {
      plan({counted(group.pending_by_age(), write_pending_id, group.released_count())});
    }
    plan({counted(group.pending(),
                  [](writer& to, const pending_entry& entry) {
                    write_pending_id(to, entry);
                    to.little_endian(entry.delivered_at);
                    to.length(entry.deliveries);
                  }),
          counted(group.consumers(), [this](writer& to, const auto& named) { write_consumer(to, named.second); })});
  }

  void write_consumer(writer& out, const stream_consumer& consumer) {
    out.string(consumer.name);
    out.little_endian(consumer.seen_at);
    if (format_.type >= type_code::stream_with_activity) out.little_endian(consumer.active_at);
    plan({counted(consumer.pending, write_pending_id)});
  }

  void write_producers(writer& out) {
    if (format_.type < type_code::stream_with_producers) return;
    const idempotency_state& state = value_.idempotency;
    out.length(state.limits().duration);
    out.length(state.limits().max_size);
    plan({counted(state.producers(),
                  [](writer& to, const auto& named) {
                    to.string(named.first);
                    to.length(named.second.messages.size());
                    for (const idempotency_state::message& sent : named.second.messages) {
                      to.string(sent.name);
                      write_id(to, sent.entry);
                    }
                  }),
          once([&state](writer& to) {
            to.length(state.added);
            to.length(state.duplicates);
          })});
  }

  const stream& value_;
  value_format format_;
  std::list<task> tasks_;
};

}  // namespace

std::unique_ptr<value_encoder> stream_encoder_for(const stream& value) {
  return std::make_unique<stream_encoder>(value);
}

}  // namespace strandkv::store::rdb
