#include <gtest/gtest.h>
#include <zlib.h>

#include "base/checksum.hpp"
#include "base/figures.hpp"
#include "base/memory_file_system.hpp"
#include "base/random.hpp"
#include "base/spool.hpp"

namespace tokenloom {
namespace {

TEST(Buffer, KeepsItsValuesAndItsPaddingAsItGrowsPastHugePages) {
  Buffer<std::uint32_t> values;
  for (std::uint32_t value = 0; value < 5'000'000; ++value) {
    values.push_back(value);
    if (values.size() == values.capacity()) std::memset(values.end(), 0xFF, buffer_padding);
  }
  EXPECT_EQ(std::ranges::adjacent_find(values, [](auto first, auto next) { return next != first + 1; }),
            values.end());
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values.data()) % 64, 0U);
}

TEST(Checksum, PartsAddUpToTheWhole) {
  const std::string_view text = "123456789";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    Checksum sum = Checksum::of(text.substr(0, cut));
    sum.append(Checksum::of(text.substr(cut)));
    EXPECT_EQ(sum, (Checksum{9, 0xCBF43926}));
  }
}

TEST(Checksum, APartMayPassFourGiB) {
  const Checksum mebibyte = Checksum::of(std::string(std::size_t{1} << 20, 'x'));
  Checksum huge;
  uLong expected = Checksum::of("start").crc;
  for (int count = 0; count < 5000; ++count) {
    huge.append(mebibyte);
    expected = crc32_combine(expected, mebibyte.crc, 1 << 20);
  }
  Checksum sum = Checksum::of("start");
  sum.append(huge);
  EXPECT_EQ(sum.crc, expected);
}

TEST(Spool, ReadsBackWhatItWasGivenAtAnyLimit) {
  for (const std::size_t limit : {0U, 100U, 300'000U, 10'000'000U}) {
    Random random(limit, Purpose::pair);
    MemoryFileSystem files;
    Spool spool([&] { return files.create_temporary("."); }, limit);
    std::string expected;
    while (expected.size() < 700'000) {
      const std::string part(random.below(random.coin() ? 40 : 9000), static_cast<char>(random.next()));
      spool.append(part);
      expected += part;
      const std::uint32_t offset = random.below(static_cast<std::uint32_t>(expected.size() + 1));
      std::string read(expected.size() - offset, '?');
      spool.read(offset, read);
      ASSERT_EQ(read, expected.substr(offset));
    }
    EXPECT_EQ(spool.in_memory() != nullptr, limit > expected.size());
    std::string all;
    spool.each_block([&](std::string_view block) { all += block; });
    EXPECT_EQ(all, expected);
  }
}

TEST(Figures, ReadAsPeopleWriteThem) {
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(grouped(1234567), "1,234,567");
  EXPECT_EQ(percent(1, 2000, 3), "0.050%");
  EXPECT_EQ(percent(0, 0), "0.0%");
  EXPECT_EQ(byte_size(999'960), "1.0 MB");
  EXPECT_EQ(counted(1, "shard"), "1 shard");
}

}  // namespace
}  // namespace tokenloom
