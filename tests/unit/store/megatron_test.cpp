#include <gtest/gtest.h>

#include "store/megatron_reader.hpp"
#include "store/megatron_writer.hpp"
#include "support/errors.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

class Megatron : public testing::Test {
 protected:
  Megatron() {
    MegatronWriter writer(files.create("s.bin"), 4, test::scratch_in_memory);
    writer.append(test::counting_batch({{3, 2}, {}, {4}}));
    writer.write_index(files.create("s.idx"));
  }

  /// Each document as "[lengths]", and then all ids.
  std::string read_back() {
    MegatronReader reader(files, "s", IdRange::of(*tokenizer));
    std::string out;
    for (TokenBatch batch; reader.next(batch);) {
      batch.each_document([&](std::span<const std::uint32_t> lengths) {
        out += '[';
        for (const std::uint32_t length : lengths) out += concat(length);
        out += ']';
      });
      with_ids(bytes_of(batch.sequences.ids), 2, [&](auto ids) {
        for (const auto id : ids) out += concat(id);
      });
    }
    return out;
  }

  MemoryFileSystem files;
  std::shared_ptr<const Tokenizer> tokenizer = test::toy_tokenizer();
};

TEST_F(Megatron, TheIndexHasTheDocumentedLayout) {
  Bytes expected;
  expected.append(std::string_view("MMIDIDX\0\0\1\0\0\0\0\0\0\0\4", 18));
  for (const std::int64_t count : {3, 4}) append_value(expected, count);
  for (const std::int32_t length : {3, 2, 4}) append_value(expected, length);
  for (const std::int64_t value : {0, 12, 20, 0, 2, 2, 3}) append_value(expected, value);
  EXPECT_EQ(files.contents("s.idx"), bytes_of(expected));
}

TEST_F(Megatron, IdsComeBackInTheTokenizersWidth) { EXPECT_EQ(read_back(), "[32][][4]012345678"); }

TEST_F(Megatron, EveryTruncationIsRefused) {
  for (const char* path : {"s.idx", "s.bin"}) {
    const std::string whole(files.contents(path));
    for (std::size_t size = 0; size < whole.size(); ++size) {
      test::put_file(files, path, whole.substr(0, size));
      EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "damaged", [&] { read_back(); })) << path << size;
    }
    test::put_file(files, path, whole);
  }
}

TEST_F(Megatron, EveryDamagedIndexByteIsRefused) {
  const std::string whole(files.contents("s.idx"));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(~damaged[at]);
    test::put_file(files, "s.idx", damaged);
    EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "damaged", [&] { read_back(); })) << at;
  }
}

TEST_F(Megatron, AnIdOutsideTheVocabularyIsRefused) {
  for (const std::int32_t id : {-1, 131, 65536}) {
    files.open("s.bin")->write(8, bytes_of(std::span(&id, 1)));
    EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, concat("the id ", id), [&] { read_back(); }));
  }
}

}  // namespace
}  // namespace tokenloom
