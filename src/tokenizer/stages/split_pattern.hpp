#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tokenloom {

/// The ways of splitting text into words that have code of their own.
enum class SplitPattern : std::uint8_t {
  gpt2,
  bert,    ///< Whitespace separates words and is dropped; each punctuation mark is a word.
  cl100k,  ///< In the form that Llama 3 has.
  qwen,    ///< The same, but each digit is a word.
  o200k,
  whitespace,       ///< Whitespace separates words and is dropped.
  word_characters,  ///< \w+|[^\w\s]+
  whole,            ///< The text is one word.
  separated,        ///< `word_separator` ends each word.
};

/// UTF-8 never has this byte.
inline constexpr char word_separator = '\xFF';

/// Takes the next word off the front of `text`, which is valid UTF-8. Empty when there is none.
std::string_view take_word(SplitPattern pattern, std::string_view& text);

struct NamedPattern {
  SplitPattern pattern;
  std::string_view name;
  std::string_view expression;  ///< As tokenizer.json files spell it.
};

inline constexpr NamedPattern named_patterns[] = {
    {SplitPattern::gpt2, "gpt2",
     R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)"},
    {SplitPattern::cl100k, "cl100k",
     R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|)"
     R"(\s*[\r\n]+|\s+(?!\S)|\s+)"},
    {SplitPattern::qwen, "qwen",
     R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|)"
     R"(\s*[\r\n]+|\s+(?!\S)|\s+)"},
    {SplitPattern::o200k, "o200k",
     R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)"
     R"((?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
     R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*)"
     R"((?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
     R"(\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)"},
};

inline std::optional<SplitPattern> find_pattern(std::string_view NamedPattern::* key,
                                                std::string_view value) {
  for (const NamedPattern& each : named_patterns) {
    if (each.*key == value) return each.pattern;
  }
  return std::nullopt;
}

}  // namespace tokenloom
