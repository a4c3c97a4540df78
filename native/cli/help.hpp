#pragma once

#include <cstddef>
#include <string>

#include "job/job_options.hpp"

namespace tokenloom {

/// The commands that are not jobs.
inline constexpr auto tool_names = std::to_array<std::string_view>({"inspect", "verify", "compile", "as"});

std::string general_help();
/// For the command that `words` begin with.
std::string command_help(std::span<const std::string> words, std::size_t columns);
/// docs/reference.md: every command and option, from the same tables as the help.
std::string reference_page();

}  // namespace tokenloom
