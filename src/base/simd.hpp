#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tokenloom {

/// The instruction sets that this build holds and this CPU has, best first, as Highway names them in lower
/// case.
std::vector<std::string> simd_targets();

/// The one that runs.
std::string current_simd_target();

/// Makes all vector code in the process use one of them. Call it while no other thread works.
/// Throws bad_option for any other name.
void force_simd_target(std::string_view name);

}  // namespace tokenloom
