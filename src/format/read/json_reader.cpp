#include <charconv>

#include "base/concat.hpp"
#include "format/read/shard_reader.hpp"
#include "format/shelve.hpp"

namespace tokenloom {
namespace {

void parse_record(std::string_view text, const Layout& layout, Record& record) {
  const JsonDocument document(text, "", ErrorCode::bad_input);
  expect_sound(document.root().is_object() && document.root().size() == layout.size(),
               "a record has other fields");
  for (std::size_t index = 0; index < layout.size(); ++index) {
    const auto add = [&](JsonValue value) {
      const std::optional<double> number = value.number();
      if (!number)
        throw Error(ErrorCode::bad_input, layout[index].name + " holds something other than numbers");
      record[index].push_back(*number);
    };
    const JsonValue value = document.root()[layout[index].name];
    layout[index].is_scalar() ? add(value) : value.each_element(add);
  }
}

class JsonLinesReader : public ShardReader {
 public:
  explicit JsonLinesReader(const StoredShard& shard) : lines_(shard.stream()), layout_(shard.layout) {}

  bool next(Record& record) override {
    if (lines_.at_end()) return false;
    parse_record(lines_.take_through('\n'), layout_, record);
    return true;
  }

 private:
  ByteStream lines_;
  const Layout& layout_;
};

class ShelveReader : public ShardReader {
 public:
  explicit ShelveReader(const StoredShard& shard)
      : values_(shard.files[0]), keys_(shard.files[1]), layout_(shard.layout) {}

  bool next(Record& record) override {
    if (!chunk_ || chunk_->take(1) == "]") {
      if (keys_.at_end()) return false;
      open_chunk();
    }
    // No record holds an object.
    parse_record(chunk_->take_through('}'), layout_, record);
    return true;
  }

 private:
  std::uint64_t take_number(char delimiter) {
    const std::string_view text = keys_.take_through(delimiter);
    std::uint64_t number = 0;
    const char* last = &text.back();
    expect_sound(std::from_chars(&text.front(), last, number).ptr == last && number < std::uint64_t{1} << 56,
                 "its list of keys is malformed");
    return number;
  }

  void open_chunk() {
    expect_sound(keys_.take_through('(') == concat("'chunk_", chunk_count_++, "', ("), "it has a stray key");
    const std::uint64_t offset = take_number(',');
    keys_.take(1);
    const std::uint64_t size = take_number(')');
    keys_.take(1);
    const std::size_t opening_bytes = pickled_bytes_opening.size() + sizeof(std::uint32_t);
    ByteStream pickle(values_, ByteStream::Coding::plain, offset, opening_bytes);
    expect_sound(pickle.take(pickled_bytes_opening.size()) == pickled_bytes_opening &&
                     pickle.take_value<std::uint32_t>() == size - opening_bytes - 1,
                 "a value is not pickled bytes");
    chunk_.emplace(values_, ByteStream::Coding::gzip, offset + opening_bytes, size - opening_bytes - 1);
    expect_sound(chunk_->take(1) == "[", "a chunk is not a JSON array");
  }

  std::shared_ptr<File> values_;
  ByteStream keys_;
  const Layout& layout_;
  std::optional<ByteStream> chunk_;
  std::uint64_t chunk_count_ = 0;
};

}  // namespace

std::unique_ptr<ShardReader> read_json_lines(const StoredShard& shard) {
  return std::make_unique<JsonLinesReader>(shard);
}

std::unique_ptr<ShardReader> read_shelve(const StoredShard& shard) {
  return std::make_unique<ShelveReader>(shard);
}

}  // namespace tokenloom
