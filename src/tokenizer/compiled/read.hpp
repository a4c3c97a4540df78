#pragma once

#include <string>
#include <string_view>

#include "tokenizer/load/forms.hpp"

namespace tokenloom {

/// By a file's name or its first bytes.
bool is_compiled(const std::string& name, std::string_view bytes);
Roles read_compiled(std::string_view bytes, const Loading& loading);

}  // namespace tokenloom
