#include <gtest/gtest.h>
#include <zlib.h>

#include "format/format.hpp"
#include "format/id_lines.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

std::string shard_of_two_rows(bool compress) {
  const Layout layout = {{"ids", Content::ids, DataType::int32, 3, Shape::padded, -1},
                         {"weights", Content::masked_weights, DataType::float32, 2},
                         {"label", Content::label, DataType::int32, 1, Shape::scalar}};
  const std::unique_ptr<Format> format = make_format({Container::jsonl, compress}, layout);
  MemoryFileSystem files;
  NewShard shard{.row_count = 2};
  shard.files.push_back(files.create("part"));
  const std::unique_ptr<ShardWriter> writer = format->open_shard(std::move(shard));
  Example example;
  for (std::uint32_t row = 0; row < 2; ++row) {
    example.ids.push_back(70000 + row);
    example.masked_ids.push_back(0);
    example.label = row;
    Columns columns(layout.size());
    for (std::size_t index = 0; index < layout.size(); ++index) columns[index].append(layout[index], example);
    std::vector<Piece> pieces;
    format->encode(columns, 1, pieces);
    writer->append(pieces, 1);
  }
  const Checksum checksum = writer->close().front();
  EXPECT_EQ(checksum, Checksum::of(files.contents("part")));
  return std::string(files.contents("part"));
}

TEST(JsonLinesShard, HasOnePaddedObjectALine) {
  EXPECT_EQ(shard_of_two_rows(false),
            "{\"ids\":[70000,-1,-1],\"weights\":[1.0,0.0],\"label\":0}\n"
            "{\"ids\":[70000,70001,-1],\"weights\":[1.0,1.0],\"label\":1}\n");
}

TEST(JsonLinesShard, CompressedPiecesMakeOneGzipMember) {
  std::string compressed = shard_of_two_rows(true);
  std::string plain(1000, '\0');
  z_stream stream{};
  ASSERT_EQ(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
  stream.next_in = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_in = static_cast<uInt>(compressed.size());
  stream.next_out = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_out = static_cast<uInt>(plain.size());
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  EXPECT_EQ(stream.avail_in, 0U);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  EXPECT_EQ(plain, shard_of_two_rows(false));
}

TEST(IdLines, ADocumentIsOneArrayOrAnArrayOfSentences) {
  const TokenBatch batch = test::counting_batch({{2, 1}, {}});
  Bytes out;
  append_id_lines(batch, 4, false, out);
  append_id_lines(batch, 4, true, out);
  EXPECT_EQ(bytes_of(out), "[0,1,2]\n[]\n[[0,1],[2]]\n[]\n");
}

TEST(IdLines, ALineWithAForeignIdIsABadRecord) {
  TokenBatch batch;
  const BlockReport report =
      parse_id_lines("[[5],[6]]\n\n[7,131]\n{\"input_ids\":[8]}\n[1.5]\n", *test::toy_tokenizer(), batch);
  Bytes out;
  append_id_lines(batch, 2, false, out);
  EXPECT_EQ(bytes_of(out), "[5,6]\n[8]\n");
  EXPECT_EQ(report.bad_records, 2U);
  EXPECT_EQ(report.first_bad_line, 3U);
}

}  // namespace
}  // namespace tokenloom
