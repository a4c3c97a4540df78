#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tokenloom {

/// Joins tokens into text, as the Hugging Face decoder of the same name does.
struct Decoder {
  enum class Kind : std::uint8_t { spaces, byte_level, wordpiece };

  Kind kind = Kind::spaces;
  std::string continuation_prefix = "##";  ///< WordPiece only, as is `cleanup`.
  bool cleanup = true;                     ///< Drops the space before punctuation and English contractions.

  /// Appends valid UTF-8.
  void decode(std::span<const std::string_view> tokens, std::string& text) const;
};

}  // namespace tokenloom
