#pragma once

#include <span>
#include <string>

#include "base/options.hpp"

namespace tokenloom {

/// Sorts the words after a command's name into the table's options; loose words are its "inputs". Values are
/// left for the core to check. Throws bad_option.
Arguments parse_arguments(const OptionTable& table, std::span<const std::string> words);

}  // namespace tokenloom
