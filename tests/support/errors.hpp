#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "base/error.hpp"

namespace tokenloom::test {

/// Passes if `action` throws an Error with this code whose message contains `part`.
template <typename Action>
testing::AssertionResult fails_with(ErrorCode code, std::string_view part, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).contains(part)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << name_of(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace tokenloom::test
