// Bytes that NumPy, TensorFlow and MindSpore are known to read.

#include <gtest/gtest.h>

#include "format/crc32c.hpp"
#include "format/format.hpp"
#include "format/json_numbers.hpp"
#include "format/npy.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

template <typename T>
Column ragged_column(std::initializer_list<T> values) {
  Column column;
  column.values.append(bytes_of(std::span(values)));
  column.row_ends.push_back(static_cast<std::uint32_t>(values.size()));
  return column;
}

/// The first piece of one example.
template <typename... Rows>
std::string encoded(Container container, const Layout& layout, Rows... rows) {
  Columns columns;
  (columns.push_back(std::move(rows)), ...);
  std::vector<Piece> pieces;
  make_format({container}, layout)->encode(columns, 1, pieces);
  return std::string(bytes_of(pieces[0].bytes));
}

std::string in_hex(std::string_view bytes) {
  std::vector<std::string> pairs;
  for (const char byte : bytes) pairs.push_back(to_hex(static_cast<unsigned char>(byte), 2));
  return join(pairs, " ");
}

const Field integers{"a", Content::ids, DataType::int32, 8, Shape::ragged};
const Field floats{"w", Content::weights, DataType::float32, 8, Shape::ragged};

TEST(KnownBytes, ARaggedNumpyArray) {
  const std::string file = npy_header(integers, 1) + encoded(Container::npz, {integers}, ragged_column({7})) +
                           npy_trailer(integers);
  EXPECT_EQ(Checksum::of(file), (Checksum{414, 0xE500674E}));
}

TEST(KnownBytes, ATfRecord) {
  EXPECT_EQ(in_hex(encoded(Container::tfrecord, {integers, floats}, ragged_column({1, 300}),
                           ragged_column({1.0F}))),
            "1f 00 00 00 00 00 00 00 51 4b 44 18 0a 1d 0a 0c 0a 01 61 12 07 1a 05 0a 03 01 ac 02 "
            "0a 0d 0a 01 77 12 08 12 06 0a 04 00 00 80 3f 33 89 87 f5");
}

TEST(KnownBytes, AMindRecordArray) {
  EXPECT_EQ(in_hex(encoded(Container::mindrecord, {integers}, ragged_column({50256, 15496, 11, 50256, -1}))),
            "12 00 00 00 00 00 00 00 00 00 00 05 92 00 50 c4 00 00 88 3c 0b 50 c4 00 00 ff");
}

TEST(Crc32c, BothKernelsAgreeAtEveryLength) {
  EXPECT_EQ(portable_crc32c("123456789"), 0xE3069283);
  std::string text;
  for (int size = 0; size < 100; ++size, text += static_cast<char>(size * 37))
    EXPECT_EQ(crc32c(text), portable_crc32c(text));
}

TEST(JsonNumbers, AreThoseOfTheStandardLibraryAroundEachPowerOfTen) {
  std::vector<std::int64_t> values = {INT64_MIN, INT64_MAX};
  for (std::int64_t power = 1; power < 1'000'000'000'000; power *= 10) {
    for (std::int64_t step = -20; step <= 20; ++step)
      values.insert(values.end(), {power + step, -power + step});
  }
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), [](std::int64_t value) { return std::to_string(value); });
  Bytes out;
  append_json_numbers(std::span<const std::int64_t>(values), out);
  EXPECT_EQ(bytes_of(out), join(texts, ","));
}

}  // namespace
}  // namespace tokenloom
