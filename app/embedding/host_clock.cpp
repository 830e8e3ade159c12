#include "app/embedding/host_clock.hpp"

#include <utility>

namespace strandkv::app {
namespace {

class host_clock final : public store::clock {
 public:
  explicit host_clock(std::shared_ptr<const time_source> source) : source_{std::move(source)} {}

  std::chrono::system_clock::time_point now() const override { return source_->now(); }

 private:
  std::shared_ptr<const time_source> source_;
};

}  // namespace

std::shared_ptr<const store::clock> engine_clock(std::shared_ptr<const time_source> source) {
  if (!source) return std::make_shared<store::system_clock>();
  return std::make_shared<host_clock>(std::move(source));
}

}  // namespace strandkv::app
