#include "store/persistence/files/staged_file.hpp"

#include <utility>

namespace strandkv::store {

staged_file::staged_file(std::shared_ptr<file_system> files, std::string path)
    : files_{std::move(files)}, path_{std::move(path)}, file_{files_->open(temporary_path(path_), open_mode::create)} {}

staged_file::~staged_file() {
  file_.reset();
  if (!renamed_) try_remove(*files_, temporary_path(path_));
}

std::string staged_file::temporary_path(std::string_view path) {
  return join_path(folder_of(path), std::string{temporary_prefix} + name_of(path));
}

void staged_file::append(std::string_view bytes) {
  file_->write_at(size_, bytes);
  size_ += bytes.size();
}

void staged_file::commit() {
  file_->sync();
  file_.reset();
  files_->rename(temporary_path(path_), path_);
  renamed_ = true;
  files_->sync_folder(folder_of(path_));
}

}  // namespace strandkv::store
