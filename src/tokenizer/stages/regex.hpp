#pragma once

// The part of TextPattern that PCRE2 does.

#include "tokenizer/stages/text_pattern.hpp"

namespace tokenloom {

using Dialect = TextPattern::Dialect;

[[noreturn]] void refuse_pattern(std::string_view source, std::string_view reason);
std::shared_ptr<void> compile_regex(std::string_view source, Dialect dialect);
/// Appends to an empty `matches`. `source` is for messages.
void find_regex(const void* code, std::string_view source, std::string_view text, Buffer<ByteSpan>& matches);

}  // namespace tokenloom
