#pragma once

#include <string>

#include "store/support/clock.hpp"
#include "store/support/info_registry.hpp"
#include "store/support/rate_meter.hpp"

namespace strandkv::store {

struct core;

/// INFO, and its lines about the process and the dispatcher. Other parts add theirs to the registry.
class server_info {
 public:
  explicit server_info(core& parts);

 private:
  void write_server(info_writer& out) const;
  void write_totals(info_writer& out) const;
  void write_commands(info_writer& out) const;
  void write_errors(info_writer& out) const;

  core& parts_;
  unix_ms started_at_;
  std::string run_id_;
  rate_meter command_rate_;
};

}  // namespace strandkv::store
