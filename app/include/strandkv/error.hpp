#pragma once

#include <type_traits>

#include <boost/system/error_code.hpp>

namespace strandkv {

/// Why a server's run or an in-process call failed. For a run, `server::failure` has the details.
enum class errc {
  /// A setting is unknown, or its value was refused.
  bad_setting = 1,
  /// It never became ready: the port is taken, say, or the data files are locked or damaged.
  cannot_start,
  /// It was running, and could not store what it had to.
  storage_failed,
  /// A server runs only once.
  already_run,
  /// A call found the server stopped, or it stopped during the call. In that case a write may or may not be stored.
  stopped,
  /// A call's session has been closed, as a client's connection can be.
  session_closed,
};

const boost::system::error_category& error_category();

inline boost::system::error_code make_error_code(errc code) { return {static_cast<int>(code), error_category()}; }

}  // namespace strandkv

template <>
struct boost::system::is_error_code_enum<strandkv::errc> : std::true_type {};
