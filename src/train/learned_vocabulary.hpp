#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "train/token_pair.hpp"

namespace tokenloom {

inline constexpr auto trained_file_names =
    std::to_array<std::string_view>({"vocab.json", "merges.txt", "tokenizer.json"});
/// The texts of those files, in the same order.
using TrainedFiles = std::array<std::string, trained_file_names.size()>;

/// A byte-level vocabulary as it grows, with Hugging Face's ids: the special tokens, the bytes in the order
/// of their spellings, then the merges' results. A token spelt like a special one shares its id.
class LearnedVocabulary {
 public:
  explicit LearnedVocabulary(const std::vector<std::string>& special_tokens);

  std::uint32_t size() const { return static_cast<std::uint32_t>(tokens_.size()); }
  std::uint32_t special_count() const { return static_cast<std::uint32_t>(special_ids_.size()); }
  std::size_t merge_count() const { return merges_.size(); }
  const std::array<std::uint32_t, 256>& byte_ids() const { return byte_ids_; }

  /// Returns the id of the joined token.
  std::uint32_t add_merge(TokenPair pair);
  TrainedFiles files() const;

 private:
  std::uint32_t add(std::string token);
  std::string tokenizer_json() const;

  std::vector<std::string> tokens_;
  std::map<std::string, std::uint32_t> special_ids_;
  std::array<std::uint32_t, 256> byte_ids_{};
  std::vector<TokenPair> merges_;
};

}  // namespace tokenloom
