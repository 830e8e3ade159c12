#include "app/standalone/log_output.hpp"

#include <memory>
#include <mutex>
#include <utility>

#include <spdlog/details/file_helper.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace strandkv::app {
namespace {

/// Opens the file for each line, so that logrotate can rename it without telling the server.
class reopening_sink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit reopening_sink(std::string path) : path_{std::move(path)} { spdlog::details::file_helper{}.open(path_); }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    spdlog::details::file_helper file;
    file.open(path_);
    file.write(line);
  }
  void flush_() override {}

  std::string path_;
};

}  // namespace

decltype(options::log) open_log(const std::string& path) {
  spdlog::sink_ptr sink = std::make_shared<spdlog::sinks::stdout_sink_mt>();
  if (!path.empty()) sink = std::make_shared<reopening_sink>(path);
  const auto logger = std::make_shared<spdlog::logger>("strandkv", std::move(sink));
  logger->set_pattern("%P:M %d %b %Y %H:%M:%S.%e %v");
  return [logger](log_level level, std::string_view line) {
    constexpr std::string_view level_marks = ".-*#";
    logger->info("{} {}", level_marks[static_cast<std::size_t>(level)], line);
  };
}

}  // namespace strandkv::app
