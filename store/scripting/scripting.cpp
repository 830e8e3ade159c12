#include "store/scripting/scripting.hpp"

#include "store/core.hpp"
#include "store/memory/memory_meter.hpp"
#include "store/scripting/commands.hpp"

namespace strandkv::store {

class scripting::feature final : public script_support {
 public:
  explicit feature(core& parts) : pauses{parts}, runner{parts, pauses}, cache{runner}, libraries{runner} {
    parts.calls.set_script_support(*this);
    add_script_commands(parts.commands, runner, cache);
    add_function_commands(parts.commands, runner, libraries);
    parts.info.add("memory", [this](info_writer& out) { write_memory(out); });
    parts.info.add("stats", [this](info_writer& out) { out.field("evicted_scripts", cache.evictions()); });
    parts.info.on_reset.add([this] { cache.reset_statistics(); });
    parts.info.on_count_memory.add([this](std::size_t& bytes) { bytes += lua_bytes() + source_bytes(); });
  }

  void run_suspendably(const call& accepted) override { pauses.run(accepted); }
  bool has_written() const override { return runner.has_written(); }

  command_flag flags_of(const call& incoming) const override {
    if (incoming.origin == call_origin::script) return runner.flags_within_script(incoming.target);
    return flags_for_script(incoming.target.spec.flags, declared_flags(incoming));
  }

  suspender pauses;
  script_runner runner;
  script_cache cache;
  function_libraries libraries;

 private:
  /// Nothing if there is no such script, which the command will report.
  std::optional<script_flag> declared_flags(const call& incoming) const {
    const std::string_view command = incoming.target.spec.name;
    if (command.starts_with("fcall")) {
      const lua::registered_function* const function = libraries.find_function(incoming.words[1]);
      return function == nullptr ? std::nullopt : std::optional{function->flags | script_flag::declared};
    }
    if (command.starts_with("evalsha")) {
      const cached_script* const script = cache.find(incoming.words[1]);
      return script == nullptr ? std::nullopt : std::optional{script->flags};
    }
    script_header header;
    return read_script_header(incoming.words[1], header) ? std::nullopt : std::optional{header.flags};
  }

  std::size_t lua_bytes() const { return cache.interpreter().heap_bytes() + libraries.interpreter().heap_bytes(); }
  std::size_t source_bytes() const { return cache.source_bytes() + libraries.source_bytes(); }

  void write_memory(info_writer& out) const {
    write_size(out, "used_memory_lua", cache.interpreter().heap_bytes());
    out.field("used_memory_vm_eval", cache.interpreter().heap_bytes());
    out.field("used_memory_scripts_eval", cache.source_bytes());
    out.field("number_of_cached_scripts", cache.size());
    out.field("number_of_functions", libraries.function_count());
    out.field("number_of_libraries", libraries.all().size());
    out.field("used_memory_vm_functions", libraries.interpreter().heap_bytes());
    write_size(out, "used_memory_vm_total", lua_bytes());
    out.field("used_memory_functions", libraries.source_bytes());
    write_size(out, "used_memory_scripts", source_bytes());
  }
};

scripting::scripting(core& parts) : feature_{std::make_unique<feature>(parts)} {}

scripting::~scripting() = default;

library_store* scripting::libraries() { return &feature_->libraries; }

void scripting::abandon_script() { feature_->pauses.abandon(); }

}  // namespace strandkv::store
