#include "format/read/shard_reader.hpp"
#include "format/tfrecord.hpp"

namespace tokenloom {
namespace {

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    if (bytes.empty() || shift >= 64) throw Error(ErrorCode::bad_input, "a number is malformed");
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
}

std::string_view take_field(std::string_view& message, char tag) {
  expect_sound(split_off(message, 1)[0] == tag, "a record is not the expected tf.train.Example");
  const std::uint64_t size = take_varint(message);
  return split_off(message, size);
}

class TfRecordReader : public ShardReader {
 public:
  explicit TfRecordReader(const StoredShard& shard) : records_(shard.stream()), layout_(shard.layout) {}

  bool next(Record& record) override {
    if (records_.at_end()) return false;
    const auto size = load_unaligned<std::uint64_t>(take_checked(sizeof(std::uint64_t)).data());
    std::string_view example = take_checked(size);
    std::string_view entries = take_field(example, proto_tag(1));
    for (std::size_t index = 0; index < layout_.size(); ++index) {
      const Field& field = layout_[index];
      std::string_view entry = take_field(entries, proto_tag(1));
      expect_sound(take_field(entry, proto_tag(1)) == field.name, "a record has other fields");
      std::string_view feature = take_field(entry, proto_tag(2));
      std::string_view list = take_field(feature, feature_tag(field));
      std::string_view values = take_field(list, proto_tag(1));
      if (field.type == DataType::float32) {
        append_raw_values(values, field.type, record[index]);
        continue;
      }
      while (!values.empty())
        record[index].push_back(static_cast<double>(static_cast<std::int64_t>(take_varint(values))));
    }
    expect_sound(entries.empty(), "a record has other fields");
    return true;
  }

 private:
  std::string_view take_checked(std::uint64_t size) {
    std::string_view bytes = records_.take(size + sizeof(std::uint32_t));
    const std::string_view data = split_off(bytes, size);
    expect_sound(load_unaligned<std::uint32_t>(bytes.data()) == tfrecord_checksum(data),
                 "a record fails its checksum");
    return data;
  }

  ByteStream records_;
  const Layout& layout_;
};

}  // namespace

std::unique_ptr<ShardReader> read_tfrecord(const StoredShard& shard) {
  return std::make_unique<TfRecordReader>(shard);
}

}  // namespace tokenloom
