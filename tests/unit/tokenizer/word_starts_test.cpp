#include "tokenizer/word_starts.hpp"

#include "fixtures.hpp"

namespace tokenloom::test {
namespace {

std::vector<std::uint32_t> starts_of(const TokenizerPointer& tokenizer, const Ids& ids,
                                     std::uint32_t offset = 0) {
  Buffer<std::uint32_t> starts;
  WordStarts(tokenizer).find(ids, offset, starts);
  return {starts.begin(), starts.end()};
}

/// The text with a bar between words.
std::string words_of(const TokenizerPointer& tokenizer, const std::string& text) {
  const Ids ids = encode(tokenizer, text);
  const auto starts = starts_of(tokenizer, ids);
  Strings words;
  for (std::size_t word = 0; word < starts.size(); ++word) {
    const auto end = word + 1 < starts.size() ? ids.begin() + starts[word + 1] : ids.end();
    words.push_back(decode(tokenizer, {ids.begin() + starts[word], end}));
  }
  return join(words, "|");
}

TEST(WordStarts, FollowWordPieceMarksAndUnspacedScripts) {
  const auto tokenizer = load(vocab_txt("[UNK]\nplay\n##ing\n,\nの\n##は\n"));
  EXPECT_EQ(words_of(tokenizer, "playinging, play のは"), "playinging|,|play|の|##は");
  EXPECT_THAT(starts_of(tokenizer, {2, 2, 0, 2}, 10), testing::ElementsAre(10, 12, 13));
  EXPECT_THAT(starts_of(tokenizer, {}), testing::IsEmpty());
}

TEST(WordStarts, FollowSpacesPunctuationAndLineBreaks) {
  EXPECT_EQ(words_of(load(hub_files(gpt2)), "Tokenizing unbelievably, it's\nслово中文字"),
            "Tokenizing| unbelievably|,| it|'s|\nслово|中|文|字");
}

TEST(WordStarts, LookAheadWhenATokenHoldsPartOfACharacter) {
  const auto bytes = load(small_bpe_json());
  EXPECT_EQ(words_of(bytes, "xé中한—x\u00A0ก\U00020000😀"), "xé|中한|—x|\u00A0|ก|\U00020000😀");
  // Cut short, followed by something else, and beyond Unicode.
  EXPECT_THAT(starts_of(bytes, {'x', 0xE4, 'x', 0xF7, 0xBF, 0xBF, 0xBF, 0xE4, 0xB8}),
              testing::ElementsAre(0));
}

}  // namespace
}  // namespace tokenloom::test
