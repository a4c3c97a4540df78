#pragma once

#include <string>

#include "job/inspect/inspect.hpp"

namespace tokenloom {

/// The page that `inspect` prints on standard output: in colour on a terminal, and with brackets elsewhere.
std::string draw_inspection(const Inspection& inspection, std::uint64_t first_example);

}  // namespace tokenloom
