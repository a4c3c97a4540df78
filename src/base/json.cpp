#include "base/json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/buffer.hpp"
#include "base/concat.hpp"

namespace tokenloom {
namespace {

template <typename T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

/// Each block starts with its size, since yyjson does not give that when it frees one.
constexpr std::size_t header_bytes = 16;

void* resize_block(void* /*context*/, void* data, std::size_t /*old_size*/, std::size_t size) noexcept try {
  if (size > PTRDIFF_MAX) return nullptr;
  char* const old = data == nullptr ? nullptr : static_cast<char*>(data) - header_bytes;
  const std::size_t old_bytes = data == nullptr ? 0 : load_unaligned<std::size_t>(old) + header_bytes;
  auto* const block = static_cast<char*>(detail::grow_buffer(old, old_bytes, old_bytes, size + header_bytes));
  std::memcpy(block, &size, sizeof size);
  return block + header_bytes;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void free_block(void* /*context*/, void* data) {
  char* const block = static_cast<char*>(data) - header_bytes;
  detail::free_buffer(block, load_unaligned<std::size_t>(block) + header_bytes);
}

constexpr yyjson_alc buffer_allocator = {
    [](void* context, std::size_t size) { return resize_block(context, nullptr, 0, size); }, resize_block,
    free_block, nullptr};

std::string write(const yyjson_mut_val* value, yyjson_write_flag flags) {
  std::size_t size = 0;
  const std::unique_ptr<char, void (*)(void*)> text(allocated(yyjson_mut_val_write(value, flags, &size)),
                                                    std::free);
  return {text.get(), size};
}

yyjson_mut_val* make_text(yyjson_mut_doc* document, std::string_view text) {
  std::string copy(text);
  if (!simdjson::validate_utf8(copy)) {
    std::ranges::replace_if(copy, [](char byte) { return (byte & 0x80) != 0; }, '?');
  }
  return allocated(yyjson_mut_strncpy(document, copy.data(), copy.size()));
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, const std::string& file, ErrorCode code, Numbers numbers)
    : document_(nullptr, yyjson_doc_free) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  yyjson_read_err error{};
  const yyjson_read_flag flags =
      YYJSON_READ_ALLOW_INF_AND_NAN | (numbers == Numbers::as_written ? YYJSON_READ_NUMBER_AS_RAW : 0);
  // Python writes Infinity into tokenizer_config.json. Without the in-situ flag the text is only read.
  document_.reset(
      yyjson_read_opts(const_cast<char*>(text.data()), text.size(), flags, &buffer_allocator, &error));
  if (document_) return;
  if (error.code == YYJSON_READ_ERROR_MEMORY_ALLOCATION) throw std::bad_alloc();
  const auto line = static_cast<std::uint64_t>(std::ranges::count(text.substr(0, error.pos), '\n')) + 1;
  if (text.empty()) throw Error(code, "the file is empty", {file});
  const bool cut_short = error.code == YYJSON_READ_ERROR_UNEXPECTED_END;
  throw Error(code, concat("malformed JSON: ", error.msg, cut_short ? "; it looks cut short" : ""),
              {file, line});
}

JsonNode JsonNode::add(std::string_view key, yyjson_mut_val* value) const {
  if (yyjson_mut_is_arr(value_)) {
    yyjson_mut_arr_append(value_, allocated(value));
  } else {
    yyjson_mut_obj_add(value_, make_text(document_, key), allocated(value));
  }
  return {document_, value};
}

JsonNode JsonNode::object(std::string_view key) const { return add(key, yyjson_mut_obj(document_)); }
JsonNode JsonNode::array(std::string_view key) const { return add(key, yyjson_mut_arr(document_)); }
void JsonNode::text(std::string_view key, std::string_view value) const {
  add(key, make_text(document_, value));
}
void JsonNode::count(std::string_view key, std::uint64_t value) const {
  add(key, yyjson_mut_uint(document_, value));
}
void JsonNode::integer(std::string_view key, std::int64_t value) const {
  add(key, yyjson_mut_sint(document_, value));
}
void JsonNode::number(std::string_view key, double value) const {
  add(key, yyjson_mut_real(document_, value));
}
void JsonNode::flag(std::string_view key, bool value) const { add(key, yyjson_mut_bool(document_, value)); }
void JsonNode::null(std::string_view key) const { add(key, yyjson_mut_null(document_)); }

JsonWriter::JsonWriter() : document_(allocated(yyjson_mut_doc_new(nullptr)), yyjson_mut_doc_free) {
  yyjson_mut_doc_set_root(document_.get(), allocated(yyjson_mut_obj(document_.get())));
}

std::string JsonWriter::compact() const { return write(yyjson_mut_doc_get_root(document_.get()), 0); }

std::string JsonWriter::pretty() const {
  return write(yyjson_mut_doc_get_root(document_.get()), YYJSON_WRITE_PRETTY_TWO_SPACES) + '\n';
}

std::string format_number(double value) {
  yyjson_mut_val number{};
  yyjson_mut_set_real(&number, value);
  return write(&number, YYJSON_WRITE_ALLOW_INF_AND_NAN);
}

std::optional<double> parse_number(std::string_view text) {
  // People write ".15", which JSON does not allow.
  const std::string terminated = concat(text.starts_with('.') ? "0" : "", text);
  yyjson_val number{};
  const char* end = yyjson_read_number(terminated.c_str(), &number, 0, nullptr, nullptr);
  if (end != terminated.c_str() + terminated.size()) return std::nullopt;
  return yyjson_get_num(&number);
}

}  // namespace tokenloom
