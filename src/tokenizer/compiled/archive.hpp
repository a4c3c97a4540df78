#pragma once

// The values that a compiled tokenizer is made of. Both classes have the same calls, so that one function can
// describe a part to either.

#include <cstdint>
#include <string>
#include <string_view>

#include "tokenizer/stages/text_pattern.hpp"

namespace tokenloom::compiled {

/// Its line ends show a transfer that has changed them.
inline constexpr std::string_view magic = "\x89LOOM\r\n";
inline constexpr char version = 1;
inline constexpr std::size_t checksum_bytes = 8;

/// A merge may spell a token of up to this size, which then takes no room. It bounds what a file can cost.
inline constexpr std::size_t max_joined_bytes = 128;

/// Throws bad_tokenizer at anything that a Writer cannot have written.
class Reader {
 public:
  static constexpr bool reads = true;

  /// Checks the frame. `file` must outlive it.
  explicit Reader(std::string_view file);

  static void require(bool holds) {
    if (!holds) [[unlikely]]
      fail();
  }
  [[noreturn]] static void fail();

  std::uint64_t take_number(std::uint64_t most);
  /// Up to `checksum_bytes` more may be read.
  std::string_view take_bytes(std::uint64_t count);
  std::size_t bytes_left() const { return rest_.size(); }

  /// An integer, a switch or an enumerator.
  template <typename T>
  void number(T& value, T most) {
    value = static_cast<T>(take_number(static_cast<std::uint64_t>(most)));
  }
  void flag(bool& value) { number(value, true); }
  void bytes(std::string& value);
  void text(std::string& value, std::size_t most_bytes = SIZE_MAX);
  void pattern(TextPattern& value);

 private:
  std::string_view rest_;
};

class Writer {
 public:
  static constexpr bool reads = false;

  static void require(bool /*holds*/) {}

  void put_number(std::uint64_t value);
  void put_bytes(std::string_view bytes) { body_ += bytes; }

  template <typename T>
  void number(const T& value, T /*most*/) {
    put_number(static_cast<std::uint64_t>(value));
  }
  void flag(bool value) { number(value, true); }
  void bytes(std::string_view value);
  void text(std::string_view value, std::size_t /*most_bytes*/ = 0) { bytes(value); }
  void pattern(const TextPattern& value);

  /// The whole file.
  std::string finish() const;

 private:
  std::string body_;
};

}  // namespace tokenloom::compiled
