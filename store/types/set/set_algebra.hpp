#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "store/types/set/member_set.hpp"

namespace strandkv::store {

enum class set_operation : std::uint8_t { intersect, unite, subtract };

/// At least one set. Null stands for an empty one.
using set_operands = std::vector<const member_set*>;

/// Gives `visit` each member of the result once, for as long as it returns true.
void visit_combination(set_operation operation, set_operands sets, const std::function<bool(std::string_view)>& visit);

std::unique_ptr<member_set> combination_of(set_operation operation, set_operands sets);

}  // namespace strandkv::store
