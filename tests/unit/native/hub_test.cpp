// Downloads are tested through the CLI, in tests/cli/test_hub.py.

#include "native/hub.hpp"

#include <gtest/gtest.h>

#include <string>

namespace tokenloom {
namespace {

TEST(HubName, AcceptsNamesWithAndWithoutAnOwner) {
  for (const char* name : {"gpt2", "t", "openai-community/gpt2", "Qwen/Qwen2.5-0.5B", "a_b/_c"}) {
    EXPECT_TRUE(is_hub_name(name)) << name;
  }
  EXPECT_TRUE(is_hub_name(std::string(96, 'a')));
}

TEST(HubName, RejectsPathsAndAddresses) {
  for (const char* text :
       {"",     "/",   ".",   "..",  "/gpt2", "gpt2/",     "./gpt2", "../gpt2", "a/..", "a/b/c", "~/gpt2",
        "a\\b", "a b", "a?b", "a#b", "a%2fb", "https://a", "-a",     "a.",      "a..b", "é"}) {
    EXPECT_FALSE(is_hub_name(text)) << text;
  }
  EXPECT_FALSE(is_hub_name(std::string(97, 'a')));
}

TEST(HubName, RejectsANameThatWouldShareAnothersCacheFolder) { EXPECT_FALSE(is_hub_name("owner--model")); }

}  // namespace
}  // namespace tokenloom
