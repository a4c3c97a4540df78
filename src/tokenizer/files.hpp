#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tokenloom {

/// A tokenizer's files, as a host has read them.
struct TokenizerFiles {
  std::string folder{};  ///< Put before a file's name in messages. It decides no output.
  std::string
      chosen{};  ///< The file that the user pointed at, under any name; empty for a folder or a hub name.
  std::map<std::string, std::string> contents{};  ///< By base name.
};

/// Which files to look for next in a folder or a hub repository, best first; empty when the search is over.
/// `tried` says for each name looked for so far whether it exists. `chosen` is as in TokenizerFiles, and is
/// asked for first. Hosts loop over this, so that the order of preference is written once and nothing
/// needless is fetched.
std::vector<std::string> next_tokenizer_files(std::string_view chosen,
                                              const std::map<std::string, bool>& tried);

}  // namespace tokenloom
