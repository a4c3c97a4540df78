#include "tokenizer/load/source_file.hpp"

#include <algorithm>
#include <utility>

#include "base/concat.hpp"
#include "base/limits.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

std::optional<SourceFile> SourceFile::open(const TokenizerFiles& files, const std::string& name,
                                           Content content) {
  const auto found = files.contents.find(name);
  if (found == files.contents.end()) return std::nullopt;
  const bool needs_slash = !files.folder.empty() && !files.folder.ends_with('/');
  return SourceFile(concat(files.folder, needs_slash ? "/" : "", name), found->second, content);
}

SourceFile::SourceFile(std::string path, std::string_view text, Content content)
    : path_(std::move(path)), text_(text) {
  if (text_.size() > max_tokenizer_file_bytes) {
    fail(concat("the file passes the limit of ", max_tokenizer_file_bytes >> 20, " MiB"), 0,
         ErrorCode::limit);
  }
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
  if (text_.empty()) fail("the file is empty");
  if (text_.starts_with("version https://git-lfs")) {
    fail("this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`");
  }
  if (content == binary) return;
  const bool half_zeros =
      text_.size() >= 4 && ((text_[0] == 0 && text_[2] == 0) || (text_[1] == 0 && text_[3] == 0));
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || half_zeros) {
    fail("the file is UTF-16; convert it to UTF-8");
  }
  if (const std::size_t offset = unicode::find_invalid_utf8(text_); offset != std::string_view::npos) {
    const bool at_end = text_.size() - offset < unicode::max_utf8_size && !text_.ends_with('\n');
    fail(concat("invalid UTF-8", at_end ? "; the file looks truncated" : ""),
         std::ranges::count(text_.substr(0, offset), '\n') + 1);
  }
}

SourceFile SourceFile::padded() const {
  SourceFile padded = *this;
  padded.copy_ = std::make_shared<Bytes>();
  padded.copy_->append(text_);
  padded.text_ = bytes_of(*padded.copy_);
  return padded;
}

JsonDocument SourceFile::parse_object() const {
  JsonDocument document(text_, path_, ErrorCode::bad_tokenizer, JsonDocument::Numbers::as_written);
  if (!document.root().is_object()) fail("expected a JSON object");
  return document;
}

std::uint64_t SourceFile::line_count() const {
  // A narrow sum is vectorised well, and no file is too large for it.
  std::uint32_t count = text_.ends_with('\n') ? 0 : 1;
  for (const char byte : text_) count += byte == '\n';
  return count;
}

void SourceFile::fail(std::string cause, std::uint64_t line, ErrorCode code) const {
  throw Error(code, std::move(cause), {path_, line});
}

void SourceFile::refuse(std::string_view part) const {
  fail(concat(part, " is not supported"), 0, ErrorCode::unsupported);
}

bool SourceFile::flag(JsonValue object, std::string_view key, bool fallback) const {
  const JsonValue value = object[key];
  if (value && !value.flag()) fail(concat(in_quotes(key), " must be true or false"));
  return value.flag().value_or(fallback);
}

std::string_view SourceFile::text(JsonValue object, std::string_view key, std::string_view fallback) const {
  const JsonValue value = object[key];
  if (value && !value.text()) fail(concat(in_quotes(key), " must be a string"));
  return value.text().value_or(fallback);
}

}  // namespace tokenloom
