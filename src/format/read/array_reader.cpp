#include "base/concat.hpp"
#include "format/npy.hpp"
#include "format/read/shard_reader.hpp"

namespace tokenloom {
namespace {

/// The magic and the version come before a header's size.
constexpr std::size_t npy_magic_bytes = 8;

std::string_view description_in(std::string_view header) { return header.substr(0, header.find('}') + 1); }

/// Reads a .npy stream for each field, side by side.
class ArrayReader : public ShardReader {
 public:
  ArrayReader(std::vector<ByteStream> arrays, const StoredShard& shard)
      : arrays_(std::move(arrays)), layout_(shard.layout), rows_left_(shard.row_count) {
    for (std::size_t index = 0; index < layout_.size(); ++index) {
      const std::string whole = npy_header(layout_[index], shard.row_count);
      std::string_view ours = whole;
      ByteStream& array = arrays_[index];
      expect_sound(array.take(npy_magic_bytes) == split_off(ours, npy_magic_bytes), "it is no NumPy array");
      const auto header_bytes = load_unaligned<std::uint16_t>(split_off(ours, 2).data());
      const std::string_view expected = description_in(split_off(ours, header_bytes));
      const std::string_view found = description_in(array.take(array.take_value<std::uint16_t>()));
      expect_sound(found == expected, concat(layout_[index].name, " is ", found, ", not ", expected));
      expect_sound(array.take(ours.size()) == ours, "a ragged array is malformed");
      openings_.push_back(pickled_row_opening(layout_[index]));
    }
  }

  bool next(Record& record) override {
    for (std::size_t index = 0; index < layout_.size(); ++index) {
      const Field& field = layout_[index];
      ByteStream& array = arrays_[index];
      if (rows_left_ == 0) {
        const std::string trailer = npy_trailer(field);
        expect_sound(array.take(trailer.size()) == trailer && array.at_end(),
                     field.name + " has too many rows");
      } else if (field.is_ragged()) {
        read_ragged_row(index, record[index]);
      } else {
        append_raw_values(array.take(field.row_bytes()), field.type, record[index]);
      }
    }
    if (rows_left_ == 0) return false;
    --rows_left_;
    return true;
  }

 private:
  void read_ragged_row(std::size_t index, std::vector<double>& values) {
    const Field& field = layout_[index];
    ByteStream& array = arrays_[index];
    const std::string_view opening = array.take(openings_[index].size());
    const auto count = load_unaligned<std::uint32_t>(opening.data() + pickled_count_offset());
    set_pickled_count(field, count, openings_[index]);
    expect_sound(opening == openings_[index], "a ragged row is malformed");
    append_raw_values(array.take(std::uint64_t{count} * field.value_bytes()), field.type, values);
    expect_sound(array.take(pickled_row_ending.size()) == pickled_row_ending, "a ragged row is malformed");
  }

  std::vector<ByteStream> arrays_;
  const Layout& layout_;
  std::uint64_t rows_left_;
  std::vector<std::string> openings_;
};

}  // namespace

std::unique_ptr<ShardReader> read_npy(const StoredShard& shard) {
  std::vector<ByteStream> arrays;
  arrays.reserve(shard.files.size());
  for (const std::shared_ptr<File>& file : shard.files) arrays.emplace_back(file);
  return std::make_unique<ArrayReader>(std::move(arrays), shard);
}

// Follows the members' own headers, whose first extra field is ZIP64's.
std::unique_ptr<ShardReader> read_npz(const StoredShard& shard) {
  using Coding = ByteStream::Coding;
  std::vector<ByteStream> arrays;
  std::uint64_t offset = 0;
  for (const Field& field : shard.layout) {
    ByteStream header(shard.files[0], Coding::plain, offset, 1024);
    const std::string fixed(header.take(30));
    const auto name_bytes = load_unaligned<std::uint16_t>(&fixed[26]);
    expect_sound(fixed.starts_with("PK\x03\x04") && header.take(name_bytes) == field.name + ".npy",
                 concat("the array ", field.name, " is not where it belongs"));
    const auto size = load_unaligned<std::uint64_t>(header.take(20).data() + 12);
    offset += fixed.size() + name_bytes + load_unaligned<std::uint16_t>(&fixed[28]);
    expect_sound(size < std::uint64_t{1} << 56, "an array is impossibly large");
    arrays.emplace_back(shard.files[0], fixed[8] == 0 ? Coding::plain : Coding::deflate, offset, size);
    offset += size;
  }
  return std::make_unique<ArrayReader>(std::move(arrays), shard);
}

}  // namespace tokenloom
