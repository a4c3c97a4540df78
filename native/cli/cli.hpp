#pragma once

#include <string>
#include <vector>

namespace tokenloom {

/// The `tokenloom` command, given the words after its name. Returns the exit status: 0, 1 for failure, 2 for
/// misuse.
int run_cli(const std::vector<std::string>& words);

}  // namespace tokenloom
