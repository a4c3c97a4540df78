#pragma once

#include <cstdint>
#include <string>

#include "job/job_options.hpp"

/// The names of cache files. Every option counts unless it is listed as deciding nothing in that file, so a
/// new option can cost a needless rebuild, but never gives a stale file.
namespace tokenloom {

/// All that decides the tokens, but for the inputs.
std::string token_facts(JobOptions options, const Tokenizer& tokenizer);
/// All that decides the plan, but for the tokens.
std::string plan_facts(JobOptions options, const Tokenizer& tokenizer);
/// 32 hexadecimal digits.
std::string name_for(std::string_view facts);

}  // namespace tokenloom
