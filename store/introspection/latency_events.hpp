#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "store/settings/setting.hpp"

namespace strandkv::store {

struct core;

/// The latency monitor: for each kind of event, the recent seconds in which it took long.
class latency_events {
 public:
  struct sample {
    std::int64_t unix_seconds;
    std::int64_t milliseconds;
  };
  struct history {
    std::deque<sample> samples;
    std::int64_t worst = 0;
  };

  explicit latency_events(core& parts);

  bool enabled() const { return *threshold_ > 0; }
  void note(std::string_view event, std::int64_t milliseconds);
  std::map<std::string, history, std::less<>>& by_event() { return by_event_; }

 private:
  core& parts_;
  integer_setting threshold_;
  std::map<std::string, history, std::less<>> by_event_;
};

}  // namespace strandkv::store
