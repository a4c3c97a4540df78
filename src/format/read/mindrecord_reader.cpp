#include <deque>

#include "format/mindrecord.hpp"
#include "format/read/shard_reader.hpp"

namespace tokenloom {
namespace {

std::uint64_t take_big_endian(std::string_view& bytes, std::size_t size) {
  std::uint64_t value = 0;
  for (const char byte : split_off(bytes, size)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

void parse_integers(std::string_view bytes, std::vector<double>& values) {
  const std::uint64_t count = take_big_endian(bytes, 4);
  const std::string_view codes = split_off(bytes, (count + 3) / 4);
  for (std::size_t index = 0; index < count; ++index) {
    const unsigned size = 1U << ((static_cast<unsigned char>(codes[index / 4]) >> (6 - index % 4 * 2)) & 3);
    // A stream's buffer is padded, so 8 bytes can be loaded anywhere in it.
    const auto bits = load_unaligned<std::uint64_t>(split_off(bytes, size).data());
    values.push_back(
        static_cast<double>(static_cast<std::int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size)));
  }
}

/// The records of all pages of one type.
class Pages {
 public:
  Pages(std::shared_ptr<File> file, JsonValue header, std::string_view type) : file_(std::move(file)) {
    const auto number = [](JsonValue value) { return value.count().value_or(0) % (std::uint64_t{1} << 30); };
    header["page"].each_element([&](JsonValue page) {
      if (page["page_type"].text() != type) return;
      places_.emplace_back(
          number(header["header_size"]) + number(page["page_id"]) * number(header["page_size"]),
          number(page["page_size"]));
    });
  }

  std::optional<std::string_view> next_record() {
    for (; !page_ || page_->at_end(); places_.pop_front()) {
      if (places_.empty()) return std::nullopt;
      page_.emplace(file_, ByteStream::Coding::plain, places_.front().first, places_.front().second);
    }
    return page_->take(page_->take_value<std::uint64_t>());
  }

 private:
  std::shared_ptr<File> file_;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> places_;  ///< Each page's offset and used size.
  std::optional<ByteStream> page_;
};

class MindRecordReader : public ShardReader {
 public:
  MindRecordReader(const StoredShard& shard, JsonValue header)
      : layout_(shard.layout),
        arrays_(blob_fields(layout_)),
        blobs_(shard.files[0], header, "BLOB_DATA"),
        raws_(shard.files[0], header, "RAW_DATA") {}

  bool next(Record& record) override {
    std::optional<std::string_view> blob = blobs_.next_record();
    std::optional<std::string_view> raw = raws_.next_record();
    expect_sound(blob.has_value() == raw.has_value(), "its two kinds of page disagree on the number of rows");
    if (!blob || !raw) return false;
    for (const std::size_t index : arrays_) {
      const std::uint64_t size = arrays_.size() == 1 ? blob->size() : take_big_endian(*blob, 8);
      const std::string_view bytes = split_off(*blob, size);
      layout_[index].type == DataType::float32 ? append_raw_values(bytes, DataType::float32, record[index])
                                               : parse_integers(bytes, record[index]);
    }
    split_off(*raw, 1);
    for (std::size_t index = 0; index < layout_.size(); ++index) {
      if (!layout_[index].is_scalar()) continue;
      const std::uint64_t name_bytes = take_big_endian(*raw, 1) - 0xA0;
      expect_sound(split_off(*raw, name_bytes) == layout_[index].name, "a record has other fields");
      const std::uint64_t first = take_big_endian(*raw, 1);
      record[index].push_back(static_cast<double>(first < 0x80 ? first : take_big_endian(*raw, 8)));
    }
    return true;
  }

 private:
  const Layout& layout_;
  std::vector<std::size_t> arrays_;
  Pages blobs_;
  Pages raws_;
};

}  // namespace

std::unique_ptr<ShardReader> read_mindrecord(const StoredShard& shard) {
  ByteStream start(shard.files[0]);
  const JsonDocument header(start.take(start.take_value<std::uint64_t>()), "", ErrorCode::bad_input);
  return std::make_unique<MindRecordReader>(shard, header.root());
}

}  // namespace tokenloom
