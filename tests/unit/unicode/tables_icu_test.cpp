#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "tools/unicode/generate.hpp"

namespace tokenloom::unicode {
namespace {

TEST(Tables, AreWhatTheGeneratorWrites) {
  for (const auto& [name, text] : generator::generate_files()) {
    std::ostringstream committed;
    committed << std::ifstream(TOKENLOOM_SOURCE_DIR "/src/unicode/" + name, std::ios::binary).rdbuf();
    EXPECT_TRUE(committed.str() == text) << name << " is stale: see docs/unicode.md";
  }
}

}  // namespace
}  // namespace tokenloom::unicode
