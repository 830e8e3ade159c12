#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include "proto/short_copy.hpp"
#include "store/dispatch/arg_reader.hpp"

namespace strandkv::store {

/// A copy of a command's words, in one allocation, for running it later.
class stored_arguments {
 public:
  stored_arguments() = default;
  explicit stored_arguments(arguments words) : count_{words.size()}, heap_bytes_{words.size_bytes()} {
    for (const std::string_view word : words) heap_bytes_ += word.size();
    views_.reset(static_cast<std::string_view*>(::operator new(heap_bytes_)));
    char* text = reinterpret_cast<char*>(views_.get() + count_);
    for (std::size_t index = 0; index < count_; ++index) {
      std::construct_at(views_.get() + index, text, words[index].size());
      text = proto::short_copy(text, words[index]);
    }
  }

  arguments words() const { return {views_.get(), count_}; }
  std::size_t heap_bytes() const { return heap_bytes_; }

 private:
  struct release {
    void operator()(std::string_view* views) const { ::operator delete(views); }
  };

  std::unique_ptr<std::string_view, release> views_;
  std::size_t count_ = 0;
  std::size_t heap_bytes_ = 0;
};

}  // namespace strandkv::store
