#include "tokenizer/compiled/archive.hpp"

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include <array>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "tokenizer/hash.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::compiled {

Reader::Reader(std::string_view file) {
  constexpr std::size_t header_bytes = magic.size() + sizeof version;
  if (!file.starts_with(magic)) {
    throw Error(
        ErrorCode::bad_tokenizer,
        "this is no compiled tokenizer, or it has been copied as text; `tokenloom compile` makes one");
  }
  require(file.size() >= header_bytes + checksum_bytes);
  if (static_cast<std::uint8_t>(file[magic.size()]) > version)
    throw Error(ErrorCode::unsupported, "a newer Tokenloom compiled this; upgrade, or compile it again");
  file.remove_suffix(checksum_bytes);
  require(hash_token_bytes(file) == load_unaligned<std::uint64_t>(std::to_address(file.end())));
  rest_ = file.substr(header_bytes);
}

void Reader::fail() {
  throw Error(ErrorCode::bad_tokenizer,
              "this compiled tokenizer is damaged or cut short; copy or compile it again");
}

std::uint64_t Reader::take_number(std::uint64_t most) try {
  const char* next = std::to_address(rest_.begin());
  const std::uint64_t value = protozero::decode_varint(&next, std::to_address(rest_.end()));
  rest_ = {next, std::to_address(rest_.end())};
  require(value <= most);
  return value;
} catch (const protozero::exception&) {
  fail();
}

std::string_view Reader::take_bytes(std::uint64_t count) {
  require(count <= rest_.size());
  const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
  rest_.remove_prefix(taken.size());
  return taken;
}

void Reader::bytes(std::string& value) { value = take_bytes(take_number(UINT32_MAX)); }

void Reader::text(std::string& value, std::size_t most_bytes) {
  bytes(value);
  require(value.size() <= most_bytes && unicode::find_invalid_utf8(value) == std::string_view::npos);
}

void Reader::pattern(TextPattern& value) {
  TextPattern::Dialect dialect{};
  std::string source;
  number(dialect, TextPattern::Dialect::tiktoken);
  text(source);
  value = {source, dialect};
}

void Writer::put_number(std::uint64_t value) { protozero::add_varint_to_buffer(&body_, value); }

void Writer::bytes(std::string_view value) {
  put_number(value.size());
  put_bytes(value);
}

void Writer::pattern(const TextPattern& value) {
  number(value.dialect(), TextPattern::Dialect::tiktoken);
  text(value.source());
}

std::string Writer::finish() const {
  const std::string file = concat(magic, version, body_);
  return concat(file, bytes_of(std::array{hash_token_bytes(file)}));
}

}  // namespace tokenloom::compiled
