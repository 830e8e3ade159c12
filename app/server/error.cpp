#include <string>

#include <strandkv/error.hpp>

namespace strandkv {
namespace {

class server_category final : public boost::system::error_category {
 public:
  const char* name() const noexcept override { return "strandkv"; }

  std::string message(int code) const override {
    switch (static_cast<errc>(code)) {
      case errc::bad_setting:
        return "a setting was refused";
      case errc::cannot_start:
        return "the server could not start";
      case errc::storage_failed:
        return "the server could not store its data";
      case errc::already_run:
        return "the server has been run before";
      case errc::stopped:
        return "the server has stopped";
      case errc::session_closed:
        return "the session has been closed";
    }
    return "unknown error";
  }
};

}  // namespace

const boost::system::error_category& error_category() {
  static const server_category category;
  return category;
}

}  // namespace strandkv
