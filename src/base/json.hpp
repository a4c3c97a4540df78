#pragma once

#include <yyjson.h>

#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace tokenloom {

/// The shortest decimal that reads back as `value`, the same in every locale and on every target.
std::string format_number(double value);
std::optional<double> parse_number(std::string_view text);
/// Empty unless all of `text` is a whole number.
inline std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

/// A value inside a JsonDocument. Looking up what is not there gives a missing value, so look-ups chain.
class JsonValue {
 public:
  explicit JsonValue(yyjson_val* value = nullptr) : value_(value) {}

  /// False if missing or null.
  explicit operator bool() const { return value_ != nullptr && !yyjson_is_null(value_); }
  bool is_array() const { return yyjson_is_arr(value_); }
  bool is_object() const { return yyjson_is_obj(value_); }
  std::size_t size() const { return yyjson_get_len(value_); }
  JsonValue operator[](std::string_view key) const {
    return JsonValue(yyjson_obj_getn(value_, key.data(), key.size()));
  }
  JsonValue at(std::size_t index) const { return JsonValue(yyjson_arr_get(value_, index)); }

  // Each is empty if the value is missing or of another type.
  std::optional<std::string_view> text() const {
    if (!yyjson_is_str(value_)) return std::nullopt;
    return std::string_view(unsafe_yyjson_get_str(value_), unsafe_yyjson_get_len(value_));
  }
  std::optional<std::uint64_t> count() const {
    if (yyjson_is_raw(value_)) return parse_count(digits());
    return yyjson_is_uint(value_) ? std::optional(yyjson_get_uint(value_)) : std::nullopt;
  }
  std::optional<double> number() const {
    if (yyjson_is_raw(value_)) return parse_number(digits());
    return yyjson_is_num(value_) ? std::optional(yyjson_get_num(value_)) : std::nullopt;
  }
  /// A number as it is written, if the document keeps that. Else empty.
  std::string_view digits() const {
    return yyjson_is_raw(value_)
               ? std::string_view(unsafe_yyjson_get_raw(value_), unsafe_yyjson_get_len(value_))
               : "";
  }
  std::optional<bool> flag() const {
    return yyjson_is_bool(value_) ? std::optional(yyjson_get_bool(value_)) : std::nullopt;
  }
  bool equals(JsonValue other) const { return yyjson_equals(value_, other.value_); }

  /// Calls `visit(JsonValue)` for each element of an array.
  template <typename Visit>
  void each_element(const Visit& visit) const {
    yyjson_arr_iter cursor = yyjson_arr_iter_with(value_);
    while (yyjson_val* element = yyjson_arr_iter_next(&cursor)) visit(JsonValue(element));
  }
  /// Calls `visit(std::string_view key, JsonValue)` for each member of an object, in the file's order.
  template <typename Visit>
  void each_member(const Visit& visit) const {
    yyjson_obj_iter cursor = yyjson_obj_iter_with(value_);
    while (yyjson_val* key = yyjson_obj_iter_next(&cursor)) {
      visit(std::string_view(unsafe_yyjson_get_str(key), unsafe_yyjson_get_len(key)),
            JsonValue(yyjson_obj_iter_get_val(key)));
    }
  }

 private:
  yyjson_val* value_;
};

/// A parsed JSON file. It copies what it needs from the text, and its strings lie in a Buffer.
class JsonDocument {
 public:
  enum class Numbers : std::uint8_t { parsed, as_written };

  /// Skips a byte-order mark. Malformed JSON throws `code`, with `file` and the line.
  JsonDocument(std::string_view text, const std::string& file, ErrorCode code,
               Numbers numbers = Numbers::parsed);
  JsonValue root() const { return JsonValue(yyjson_doc_get_root(document_.get())); }

 private:
  std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document_;
};

/// An object or array being built inside a JsonWriter. For an array's elements the key is ignored.
class JsonNode {
 public:
  JsonNode(yyjson_mut_doc* document, yyjson_mut_val* value) : document_(document), value_(value) {}

  JsonNode object(std::string_view key = {}) const;
  JsonNode array(std::string_view key = {}) const;
  /// Bytes that are not UTF-8, as a file's name may hold, become "?".
  void text(std::string_view key, std::string_view value) const;
  void count(std::string_view key, std::uint64_t value) const;
  void integer(std::string_view key, std::int64_t value) const;
  void number(std::string_view key, double value) const;
  void flag(std::string_view key, bool value) const;
  void null(std::string_view key) const;

 private:
  JsonNode add(std::string_view key, yyjson_mut_val* value) const;

  yyjson_mut_doc* document_;
  yyjson_mut_val* value_;
};

/// Builds a JSON object, keeping its members in order.
class JsonWriter {
 public:
  JsonWriter();
  JsonNode root() const { return {document_.get(), yyjson_mut_doc_get_root(document_.get())}; }
  std::string compact() const;
  /// Indented, with a final line feed.
  std::string pretty() const;

 private:
  std::unique_ptr<yyjson_mut_doc, void (*)(yyjson_mut_doc*)> document_;
};

}  // namespace tokenloom
