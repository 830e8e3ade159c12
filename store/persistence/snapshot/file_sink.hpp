#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "store/persistence/files/staged_file.hpp"
#include "store/persistence/snapshot/byte_sink.hpp"

namespace strandkv::store {

/// A file that appears once the snapshot is whole. Constructing it touches no file.
class file_sink final : public byte_sink {
 public:
  file_sink(std::shared_ptr<file_system> files, std::string path) : files_{std::move(files)}, path_{std::move(path)} {}

  void append(std::string_view bytes) override {
    constexpr std::uint64_t most_unsynced = std::uint64_t{16} * 1024 * 1024;
    if (!file_) file_.emplace(files_, path_);
    file_->append(bytes);
    if (file_->size() - synced_ < most_unsynced) return;
    file_->sync();
    synced_ = file_->size();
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
  std::uint64_t synced_ = 0;
};

}  // namespace strandkv::store
