#pragma once

#include <string>
#include <string_view>

/// Error replies that several families of commands share. Clients match these texts.
namespace strandkv::store::errors {

inline constexpr std::string_view syntax = "ERR syntax error";
inline constexpr std::string_view wrong_type = "WRONGTYPE Operation against a key holding the wrong kind of value";
inline constexpr std::string_view not_integer = "ERR value is not an integer or out of range";
inline constexpr std::string_view not_positive = "ERR value is out of range, must be positive";
inline constexpr std::string_view not_float = "ERR value is not a valid float";
inline constexpr std::string_view no_such_key = "ERR no such key";
inline constexpr std::string_view no_such_database = "ERR DB index is out of range";
inline constexpr std::string_view increment_overflow = "ERR increment or decrement would overflow";
inline constexpr std::string_view increment_not_finite = "ERR increment would produce NaN or Infinity";

inline std::string wrong_arity(std::string_view command) {
  return "ERR wrong number of arguments for '" + std::string{command} + "' command";
}

/// For a subcommand whose arity allows more words than it understands.
inline std::string subcommand_misused(std::string_view parent_in_upper_case, std::string_view subcommand) {
  return "ERR unknown subcommand or wrong number of arguments for '" + std::string{subcommand} + "'. Try " +
         std::string{parent_in_upper_case} + " HELP.";
}

inline std::string invalid_expire_time(std::string_view command) {
  return "ERR invalid expire time in '" + std::string{command} + "' command";
}

}  // namespace strandkv::store::errors
