#include "job/wire.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

Result sample_result() {
  Result result;
  result.place.amount = std::uint64_t{1} << 40;
  result.report.first_cause = "a cause";
  result.counts[Counter::tokens] = 9;
  result.tokens = test::counting_batch({{2, 1}, {3}});
  result.pieces.resize(2);
  result.pieces[1].bytes.append(std::string_view("piece"));
  result.pieces[1].seal(nullptr);
  return result;
}

TEST(Wire, CarriesNestedFieldsAndReplacesWhatWasThere) {
  const Result sent = sample_result();
  Bytes bytes;
  wire::pack(sent, bytes);
  Result received;
  received.printed.push_back('x');
  received.pieces.resize(5);
  wire::unpack(bytes_of(bytes), received);

  EXPECT_EQ(received.place.amount, sent.place.amount);
  EXPECT_EQ(received.report.first_cause, "a cause");
  EXPECT_EQ(received.counts[Counter::tokens], 9U);
  EXPECT_EQ(bytes_of(received.tokens.sequences.ids), bytes_of(sent.tokens.sequences.ids));
  EXPECT_EQ(bytes_of(received.tokens.document_sizes), bytes_of(sent.tokens.document_sizes));
  EXPECT_TRUE(received.printed.empty());
  ASSERT_EQ(received.pieces.size(), 2U);
  EXPECT_EQ(bytes_of(received.pieces[1].bytes), "piece");
  EXPECT_EQ(received.pieces[1].written, Checksum::of("piece"));
}

TEST(Wire, RefusesEveryOtherLength) {
  Bytes bytes;
  wire::pack(sample_result(), bytes);
  Result received;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(wire::unpack(bytes_of(bytes).substr(0, size), received), Error);
  }
  bytes.push_back(0);
  EXPECT_THROW(wire::unpack(bytes_of(bytes), received), Error);
}

}  // namespace
}  // namespace tokenloom
