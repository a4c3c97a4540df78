#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// Decodes ids as they come, and holds back those that end inside a character. Its pieces add up to what
/// `Tokenizer::decode` gives for all the ids, unless byte tokens among them spell invalid UTF-8.
class StreamDecoder {
 public:
  StreamDecoder(std::shared_ptr<const Tokenizer> tokenizer, bool skip_special);

  /// Appends the text that `ids` complete, as valid UTF-8. Throws bad_input, and takes none, if an id has no
  /// token.
  void push(std::span<const TokenId> ids, std::string& text);
  /// Appends what was held back, with U+FFFD for an unfinished character, and starts a new text.
  void finish(std::string& text);

 private:
  bool ends_inside_character() const;
  void flush(std::string& text);

  std::shared_ptr<const Tokenizer> tokenizer_;
  bool skip_special_;
  /// A token's text depends on whether any came before, so some ids that are already out stay in front.
  std::vector<TokenId> ids_;
  std::size_t context_count_ = 0;
  std::string context_text_;
};

}  // namespace tokenloom
