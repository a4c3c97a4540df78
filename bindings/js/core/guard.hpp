#pragma once

#include <cstddef>
#include <utility>

namespace tokenloom::js {

/// Values in the module's memory, for the facade to read.
struct Answer {
  const void* first;
  std::size_t count;
};

/// Hands the exception being handled to the facade, which throws it once the call has returned.
void report_exception();

/// Calls `action`, and lets no exception out. One that left the module would not unwind its stack.
template <typename Action>
auto guard(const Action& action) -> decltype(action()) {
  try {
    return action();
  } catch (...) {
    report_exception();
    return decltype(action())();
  }
}

/// `guarded<f>` is `f`, less its exceptions.
template <auto Function>
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is constexpr.
constexpr auto guarded = []<typename R, typename... Parameters>(R (*)(Parameters...)) {
  return +[](Parameters... parameters) -> R {
    return guard([&] { return Function(std::forward<Parameters>(parameters)...); });
  };
}(Function);

}  // namespace tokenloom::js
