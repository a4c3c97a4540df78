#include "unicode/abbreviations.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/buffer.hpp"
#include "unicode/properties.hpp"

namespace tokenloom::unicode {
namespace {

/// Up to eight ASCII letters, as they lie in memory.
using Word = std::uint64_t;

constexpr Word pack(std::string_view letters) {
  Word word = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) word |= static_cast<Word>(letters[i]) << (8 * i);
  return word;
}

/// Nearly every word asked about is absent, so one bit for each hash answers first.
template <std::size_t Count>
class WordSet {
 public:
  /// Words have at most seven letters, so that eight letters of a longer word never match.
  consteval explicit WordSet(const std::string_view (&words)[Count]) {
    for (std::size_t i = 0; i < Count; ++i) {
      words_[i] = pack(words[i]);
      hashes_[hash(words_[i]) / 64] |= std::uint64_t{1} << (hash(words_[i]) % 64);
    }
  }

  bool contains(Word word) const {
    return (hashes_[hash(word) / 64] >> (hash(word) % 64) & 1) != 0 && std::ranges::count(words_, word) > 0;
  }

 private:
  static constexpr int hash_bits = 13;
  static constexpr std::size_t hash(Word word) {
    return static_cast<std::size_t>(word * 0x9E3779B97F4A7C15 >> (64 - hash_bits));
  }

  std::array<Word, Count> words_{};
  std::array<std::uint64_t, (1 << hash_bits) / 64> hashes_{};
};

/// These lead into what follows. Those that often end a sentence ("etc.", "Inc.", "Jr.") are left out.
constexpr WordSet titles({"Adm", "Brig", "Capt", "Cdr",  "Cf",  "Cmdr", "Col",  "Cpl",  "Dr",  "Drs",
                          "Fr",  "Ft",   "Gen",  "Gov",  "Hon", "Lt",   "Maj",  "Mlle", "Mme", "Messrs",
                          "Mr",  "Mrs",  "Ms",   "Msgr", "Mt",  "Mx",   "Pres", "Prof", "Pvt", "Rep",
                          "Rev", "Rt",   "Sen",  "Sgt",  "Ste", "Supt", "cf",   "v",    "viz", "vs"});

/// These lead into a number: "No. 5".
constexpr WordSet number_prefixes({"Apr", "Art",  "Aug", "Ch", "Dec",    "Eq",  "Feb", "Fig", "Figs", "Jan",
                                   "Jul", "Jun",  "Mar", "No", "Nos",    "Nov", "Nr",  "Oct", "Op",   "Sec",
                                   "Sep", "Sept", "Vol", "al", "approx", "b",   "c",   "ca",  "ch",   "d",
                                   "eq",  "fig",  "no",  "p",  "pp",     "r",   "vol"});

/// After an initial, these show that it also ended the sentence: "World War I. The".
constexpr WordSet openers({"A",      "After", "All",   "Also", "An",      "And",  "As",  "At",    "Because",
                           "Before", "Both",  "But",   "By",   "During",  "Each", "For", "From",  "He",
                           "Her",    "Here",  "His",   "How",  "However", "I",    "If",  "In",    "It",
                           "Its",    "Later", "Many",  "Most", "My",      "Now",  "On",  "One",   "Our",
                           "She",    "Since", "So",    "Some", "Such",    "That", "The", "Their", "Then",
                           "There",  "These", "They",  "This", "Those",   "Thus", "To",  "We",    "What",
                           "When",   "Where", "While", "Why",  "With",    "You"});

struct Letters {
  Word word;
  unsigned size;
};

/// The top bit of each byte that is not an ASCII letter.
constexpr std::uint64_t non_letters(std::uint64_t bytes) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  const std::uint64_t folded = (bytes & each_byte * 0x7F) | each_byte * 0x20;
  const std::uint64_t from_a = folded + each_byte * (0x80 - 'a');
  const std::uint64_t past_z = folded + each_byte * (0x7F - 'z');
  return (bytes | ~from_a | past_z) & each_byte * 0x80;
}

/// The ASCII letters that end `text`, up to eight. It takes no loop, since it runs for every sentence.
Letters last_letters(std::string_view text) {
  std::uint64_t bytes = 0;
  if (text.size() >= 8) [[likely]] {
    bytes = load_unaligned<std::uint64_t>(text.data() + text.size() - 8);
  } else {
    for (const char byte : text) bytes = bytes >> 8 | std::uint64_t{static_cast<unsigned char>(byte)} << 56;
  }
  const unsigned size = static_cast<unsigned>(std::countl_zero(non_letters(bytes))) / 8;
  const unsigned half_shift = 32 - 4 * size;  // One shift by 64 would be undefined.
  return {bytes >> half_shift >> half_shift, size};
}

bool is_alphanumeric(char32_t code_point) {
  return has_any(code_point, property::letter | property::mark | property::number);
}

/// Whether a word can start after `text`. It cannot inside "5°C", "AT&T" or "JOHN'S".
bool allows_word_start(std::string_view text) {
  if (text.empty()) return true;
  const char32_t last = decode_before(text.data() + text.size()).code_point;
  return is_whitespace(last) || std::u32string_view(U".([\"-–—“‘«").contains(last);
}

bool starts_with_opener(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && size < 8 && (text[size] | 0x20) >= 'a' && (text[size] | 0x20) <= 'z') ++size;
  if (!openers.contains(pack(text.substr(0, size)))) return false;
  // Not the next initial of "J. A. Smith", nor the start of "J. Heß".
  return size == text.size() || (text[size] != '.' && !is_alphanumeric(decode(&text[size]).code_point));
}

/// Whether `text` ends with a lone capital, or with lone letters joined by stops ("p.m").
bool ends_with_initial(std::string_view text) {
  const Decoded last = decode_before(text.data() + text.size());
  text.remove_suffix(last.size);
  if (is_upper(last.code_point)) return allows_word_start(text);
  if (!text.ends_with('.') || text.size() < 2 || !is_lower(last.code_point)) return false;
  const Decoded previous = decode_before(&text.back());
  return is_letter(previous.code_point) && allows_word_start(text.substr(0, text.size() - 1 - previous.size));
}

}  // namespace

bool is_abbreviation_stop(std::string_view before, std::string_view after) {
  if (before.empty() || after.empty()) return false;
  const Letters letters = last_letters(before);
  const bool number_follows = after.front() >= '0' && after.front() <= '9';
  if (titles.contains(letters.word) || (number_follows && number_prefixes.contains(letters.word))) {
    return allows_word_start(before.substr(0, before.size() - letters.size));
  }
  // "St." is both "Saint" and "Street", so it may end a sentence as an initial may.
  if (letters.word == pack("St")) {
    return allows_word_start(before.substr(0, before.size() - letters.size)) && !starts_with_opener(after);
  }
  if (letters.size > 1 || !ends_with_initial(before)) return false;
  return before.ends_with("e.g") || before.ends_with("i.e") || !starts_with_opener(after);
}

}  // namespace tokenloom::unicode
