#pragma once

#include <string>

namespace strandkv::app {

// Pages of the manual in Markdown, made from the declarations.

std::string settings_reference();
std::string commands_reference();

}  // namespace strandkv::app
