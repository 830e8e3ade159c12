#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "store/persistence/files/staged_file.hpp"
#include "store/persistence/snapshot/byte_sink.hpp"
#include "store/persistence/snapshot/sync_pace.hpp"

namespace strandkv::store {

/// A file that appears once the snapshot is whole. Constructing it touches no file.
class file_sink final : public byte_sink {
 public:
  file_sink(std::shared_ptr<file_system> files, std::string path) : files_{std::move(files)}, path_{std::move(path)} {}

  void append(std::string_view bytes) override {
    if (!file_) file_.emplace(files_, path_);
    file_->append(bytes);
    const auto began = std::chrono::steady_clock::now();
    if (!pace_.is_due(file_->size(), began)) return;
    file_->sync();
    pace_.note_sync(file_->size(), began, std::chrono::steady_clock::now());
  }
  bool overwrite_start(std::string_view bytes) override {
    file_->overwrite(0, bytes);
    return true;
  }
  void commit() override { file_->commit(); }
  void close() override { file_.reset(); }

 private:
  std::shared_ptr<file_system> files_;
  std::string path_;
  std::optional<staged_file> file_;
  sync_pace pace_;
};

}  // namespace strandkv::store
