#include "base/simd.hpp"

#include <hwy/targets.h>

#include <cstdint>

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

/// Remembered, because Highway reports only the forced target once there is one.
const std::vector<std::int64_t>& available_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string target_name(std::int64_t target) {
  std::string name = hwy::TargetName(target);
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : available_targets()) names.push_back(target_name(target));
  return names;
}

std::string current_simd_target() { return target_name(hwy::SupportedAndGeneratedTargets().front()); }

void force_simd_target(std::string_view name) {
  for (const std::int64_t target : available_targets()) {
    if (target_name(target) != name) continue;
    hwy::SetSupportedTargetsForTest(target);
    return;
  }
  throw Error(ErrorCode::bad_option,
              concat("the SIMD target ", in_quotes(name), " is not available here; choose from ",
                     join(simd_targets(), ", ")));
}

}  // namespace tokenloom
