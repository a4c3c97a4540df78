#pragma once

#include <cstddef>
#include <string>

#include "job/job_options.hpp"

namespace tokenloom {

std::string general_help();
std::string command_help(JobKind kind, std::size_t columns);
/// docs/reference.md: every command and option, from the same tables as the help.
std::string reference_page();

}  // namespace tokenloom
