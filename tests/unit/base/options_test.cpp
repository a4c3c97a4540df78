#include "base/options.hpp"

#include <gtest/gtest.h>

#include "support/errors.hpp"

namespace tokenloom {
namespace {

class Options : public testing::Test {
 protected:
  enum class Colour : std::uint8_t { red, green };

  Options() {
    table.integer("max-length", length, 5, 100, "");
    table.integer("seed", seed, 0, UINT64_MAX, "");
    table.probability("rate", rate, "");
    table.choice("colour", colour, {"red", "green"}, "");
    table.flag("shuffle", shuffle, "");
  }

  testing::AssertionResult refuses(const std::string& name, const std::string& value,
                                   std::string_view message) const {
    return test::fails_with(ErrorCode::bad_option, message, [&] { table.set({{name, value}}); });
  }

  std::uint32_t length = 12;
  std::optional<std::uint64_t> seed;
  double rate = 0.15;
  Colour colour = Colour::red;
  bool shuffle = true;
  OptionTable table;
};

TEST_F(Options, DefaultsComeFromTheFields) {
  EXPECT_EQ(table.find("max-length").default_value, "12");
  EXPECT_EQ(table.find("seed").default_value, "");
  EXPECT_EQ(table.find("rate").default_value, "0.15");
  EXPECT_EQ(table.find("shuffle").default_value, "true");
}

TEST_F(Options, ValuesReachTheFields) {
  table.set({{"seed", "18446744073709551615"}, {"rate", ".5"}, {"colour", "green"}, {"shuffle", "false"}});
  EXPECT_EQ(seed, UINT64_MAX);
  EXPECT_EQ(rate, 0.5);
  EXPECT_EQ(colour, Colour::green);
  EXPECT_FALSE(shuffle);
}

TEST_F(Options, BadValuesAreRefusedWithTheRange) {
  for (const char* value : {"4", "101", "-5", "7.5", "", "8 ", "ten"}) {
    EXPECT_TRUE(refuses("max-length", value, "from 5 to 100"));
  }
  for (const char* value : {"15", "-0.1", "nan", "0,15", ""})
    EXPECT_TRUE(refuses("rate", value, "from 0 to 1"));
  EXPECT_TRUE(refuses("seed", "18446744073709551616", "whole number"));
  EXPECT_TRUE(refuses("colour", "blue", "one of red, green"));
}

TEST_F(Options, AMisspeltNameGetsASuggestion) {
  EXPECT_TRUE(refuses("max_lenght", "7", "did you mean --max-length?"));
  EXPECT_EQ(nearest_word("banana", {"max-length", "seed"}), std::nullopt);
}

}  // namespace
}  // namespace tokenloom
