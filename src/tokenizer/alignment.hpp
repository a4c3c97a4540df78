#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

class Segmenter;

/// A token and its place in a text: Hugging Face's `ids`, `offsets` (but in bytes) and `word_ids`.
struct AlignedToken {
  TokenId id;
  std::uint32_t begin;  ///< Never inside a character, so the tokens of a split character share its span.
  std::uint32_t end;
  std::uint32_t word;  ///< From 0. An added token is a word of its own.

  bool operator==(const AlignedToken&) const = default;
};

/// Gives the same ids as an Encoder, more slowly and with no cache. Each thread needs its own.
class Aligner {
 public:
  explicit Aligner(std::shared_ptr<const Tokenizer> tokenizer);
  Aligner(Aligner&&) noexcept;
  Aligner& operator=(Aligner&&) noexcept;
  ~Aligner();

  /// `text` must be valid UTF-8. Adds no special tokens.
  std::vector<AlignedToken> align(std::string_view text);

 private:
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::unique_ptr<Segmenter> segmenter_;
};

}  // namespace tokenloom
