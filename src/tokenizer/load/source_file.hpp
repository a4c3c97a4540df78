#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "tokenizer/files.hpp"

namespace tokenloom {

/// One of a tokenizer's files. Text is valid UTF-8 without a byte-order mark. It borrows from the
/// TokenizerFiles.
class SourceFile {
 public:
  enum Content : std::uint8_t { utf8, binary };

  /// Empty if there is no such file. Throws if it should be text and is not.
  static std::optional<SourceFile> open(const TokenizerFiles& files, const std::string& name,
                                        Content content = utf8);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  /// A copy whose text lies in a Buffer.
  SourceFile padded() const;
  /// Throws unless it is a JSON object.
  JsonDocument parse_object() const;

  /// Calls `visit(line, number)` for each line, without its LF or CRLF. Numbers start at 1.
  template <typename Visit>
  void each_line(const Visit& visit) const {
    std::uint64_t number = 0;
    for (std::size_t start = 0; start < text_.size();) {
      const std::size_t end = std::min(text_.find('\n', start), text_.size());
      std::string_view line = text_.substr(start, end - start);
      if (line.ends_with('\r')) line.remove_suffix(1);
      visit(line, ++number);
      start = end + 1;
    }
  }
  std::uint64_t line_count() const;

  [[noreturn]] void fail(std::string cause, std::uint64_t line = 0,
                         ErrorCode code = ErrorCode::bad_tokenizer) const;
  /// For what is valid but not implemented. `part` is as in "the normalizer NFC".
  [[noreturn]] void refuse(std::string_view part) const;

  /// A member of `object` that is missing or null gives `fallback`. One of another type is an error.
  bool flag(JsonValue object, std::string_view key, bool fallback) const;
  std::string_view text(JsonValue object, std::string_view key, std::string_view fallback) const;

 private:
  SourceFile(std::string path, std::string_view text, Content content);

  std::string path_;
  std::string_view text_;
  std::shared_ptr<Bytes> copy_;
};

}  // namespace tokenloom
