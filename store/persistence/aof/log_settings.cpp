#include "store/persistence/aof/log_settings.hpp"

#include "store/persistence/files/data_folder.hpp"

namespace strandkv::store::aof {

log_settings::log_settings(setting_registry& registry)
    : enabled{registry,
              {.name = "appendonly",
               .summary = "Keeps a log of all writes. Unless it is given, it is off when `save` is given as empty."},
              true},
      file_name{registry,
                {.name = "appendfilename",
                 .summary = "What the names of the log's files start with.",
                 .change = mutability::start_up},
                "appendonly.aof",
                plain_file_name_check("appendfilename")},
      folder_name{registry,
                  {.name = "appenddirname",
                   .summary = "The folder inside `dir` that holds the log.",
                   .change = mutability::start_up},
                  "appendonlydir",
                  plain_file_name_check("appenddirname")},
      sync{registry,
           {.name = "appendfsync",
            .summary = "When the log is synced: each second, before each reply, or when the system likes."},
           sync_policy::everysec,
           {"everysec", "always", "no"}},
      no_sync_during_snapshots{registry,
                               {.name = "no-appendfsync-on-rewrite",
                                .summary = "Acts as `appendfsync no` while a snapshot or a rewrite is running."},
                               false},
      timestamps{registry,
                 {.name = "aof-timestamp-enabled",
                  .summary = "Notes each second in the log, so that it can be cut at a time."},
                 false},
      rewrite_growth_percent{
          registry,
          {.name = "auto-aof-rewrite-percentage",
           .summary = "Rewrites the log once it has grown by this much since the last rewrite; 0 is never."},
          {.initial = 100, .max = INT32_MAX}},
      rewrite_min_size{
          registry,
          {.name = "auto-aof-rewrite-min-size", .summary = "A smaller log is not rewritten automatically."},
          {.initial = std::int64_t{64} * 1024 * 1024, .written_as = notation::bytes}},
      load_truncated{
          registry,
          {.name = "aof-load-truncated",
           .summary = "Sets aside the unfinished end that a crash left in the log, rather than refuse to start."},
          true},
      longest_corrupt_tail{
          registry,
          {.name = "aof-load-corrupt-tail-max-size",
           .summary = "Damage within this many bytes of the log's end is set aside like an unfinished end."},
          {}} {}

}  // namespace strandkv::store::aof
