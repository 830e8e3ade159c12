#include "store/memory/memory_meter.hpp"

#include <algorithm>

#include "store/core.hpp"
#include "store/platform/process.hpp"

namespace strandkv::store {

void write_size(info_writer& out, std::string_view name, std::uint64_t bytes) {
  constexpr std::string_view units = "BKMGTP";
  auto scaled = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; scaled >= 1024 && unit + 1 < units.size(); ++unit) scaled /= 1024;
  out.field(name, bytes);
  out.field(fmt::format("{}_human", name), fmt::format("{:.{}f}{}", scaled, unit == 0 ? 0 : 2, units[unit]));
}

memory_meter::memory_meter(core& parts, const client_limits& clients)
    : keys_{parts.keys}, clients_{clients}, info_{parts.info} {
  parts.schedule.on_tick.add([this] { refresh(); });
  parts.info.add("memory", [this](info_writer& out) { write_report(out); });
  parts.info.on_reset.add([this] { peak_ = 0; });
}

void memory_meter::refresh() {
  other_bytes_ = 0;
  info_.on_count_memory(other_bytes_);
  peak_ = std::max(peak_, used());
}

std::size_t memory_meter::dataset_bytes() const {
  std::size_t total = 0;
  for (const database& each : keys_.databases()) total += each.table().record_bytes;
  return total;
}

void memory_meter::write_report(info_writer& out) {
  refresh();
  const std::size_t now = used();
  const std::uint64_t resident = platform::resident_bytes();
  const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
  };
  write_size(out, "used_memory", now);
  write_size(out, "used_memory_rss", resident);
  write_size(out, "used_memory_peak", peak_);
  out.field("used_memory_peak_perc", fmt::format("{:.2f}%", 100 * ratio(now, peak_)));
  out.field("used_memory_overhead", now - dataset_bytes());
  out.field("used_memory_startup", fixed_bytes);
  out.field("used_memory_dataset", dataset_bytes());
  out.field("used_memory_dataset_perc", fmt::format("{:.2f}%", 100 * ratio(dataset_bytes(), now - fixed_bytes)));
  write_size(out, "total_system_memory", platform::physical_memory_bytes());
  out.field("mem_fragmentation_ratio", fmt::format("{:.2f}", ratio(resident, now)));
  out.field("mem_fragmentation_bytes", static_cast<std::int64_t>(resident - now));
  out.field("mem_not_counted_for_evict", 0);
  out.field("mem_clients_normal", client_bytes());
  out.field("lazyfree_pending_objects", keys_.state().garbage.pending_objects());
  out.field("lazyfreed_objects", keys_.state().garbage.freed_objects());
}

}  // namespace strandkv::store
