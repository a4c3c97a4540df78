#include "tokenizer/load/merges.hpp"

#include <array>
#include <bit>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/padded.hpp"

namespace tokenloom {
namespace {

/// A bit for each space among the first bytes of a text in a Buffer, up to 16. There is no branch.
unsigned first_spaces(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto bits_of = [](std::uint64_t complement) {
    const std::uint64_t other = complement ^ ~(ones * ' ');
    const std::uint64_t zeros = ~(((other & ones * 0x7F) + ones * 0x7F) | other) >> 7 & ones;
    return static_cast<unsigned>(zeros * 0x0102040810204080 >> 56);
  };
  const ShortKey key =
      ShortKey::of(std::to_address(text.begin()), std::min(text.size(), ShortKey::max_bytes));
  return bits_of(key.low) | bits_of(key.high) << 8;
}

/// Turns merges from text into ids, a batch at a time. Their text lies in a Buffer. `line` is 0 in JSON.
class MergeReader {
 public:
  MergeReader(const SourceFile& file, const Vocabulary& vocabulary) : file_(file), vocabulary_(vocabulary) {
    merges_.reserve(vocabulary.token_count());
  }

  /// Two tokens with a space between them.
  void add(std::string_view pair, std::uint64_t line) {
    const unsigned spaces = first_spaces(pair);
    std::size_t space = std::countr_zero(spaces);
    int space_count = std::popcount(spaces);
    for (std::size_t at = ShortKey::max_bytes; at < pair.size(); ++at) {
      space = pair[at] == ' ' ? at : space;
      space_count += pair[at] == ' ';
    }
    if (space_count != 1) [[unlikely]] {
      finish_batch();
      file_.fail(concat("expected two tokens with a space between them, found ", in_quotes(pair)), line);
    }
    add(pair.substr(0, space), pair.substr(space + 1), line);
  }

  void add(std::string_view left, std::string_view right, std::uint64_t line) {
    parts_[2 * count_] = left;
    parts_[(2 * count_) + 1] = right;
    lines_[count_] = line;
    if (++count_ == lines_.size()) finish_batch();
  }

  Buffer<Merge> finish() {
    finish_batch();
    return std::move(merges_);
  }

 private:
  static constexpr std::size_t batch_size = 128;

  void finish_batch() {
    std::array<TokenId, 2 * batch_size> ids;
    std::array<TokenId, batch_size> results;
    vocabulary_.find_all({parts_.data(), 2 * count_}, ids.data());
    find_results(results.data());
    for (std::size_t index = 0; index < count_; ++index) {
      const std::string_view left = parts_[2 * index];
      const std::string_view right = parts_[(2 * index) + 1];
      const Merge merge{ids[2 * index], ids[(2 * index) + 1], results[index]};
      if (merge.left == no_token || left.empty()) refuse(index, left);
      if (merge.right == no_token || right.empty()) refuse(index, right);
      if (merge.result == no_token) refuse(index, concat(left, right));
      if (merges_.size() == max_vocabulary_size)
        file_.fail(concat("there are more than ", max_vocabulary_size, " merges"), lines_[index],
                   ErrorCode::limit);
      merges_.push_back(merge);
    }
    count_ = 0;
  }

  /// Trainers number tokens as they merge them, and converters list a token's merges together. So the results
  /// are guessed, and looked up only from the first wrong guess on.
  void find_results(TokenId* results) {
    const auto makes = [this](std::size_t index, TokenId id) {
      return vocabulary_.has(id) && vocabulary_.joins(id, parts_[2 * index], parts_[(2 * index) + 1]);
    };
    std::size_t guessed = 0;
    for (TokenId last = merges_.empty() ? 0 : merges_.back().result; guessed < count_; ++guessed) {
      if (makes(guessed, last + 1)) {
        ++last;
      } else if (!makes(guessed, last)) {
        break;
      }
      results[guessed] = last;
    }
    const std::span rest(parts_.data() + (2 * guessed), 2 * (count_ - guessed));
    std::size_t byte_count = 1;
    for (const std::string_view part : rest) byte_count += part.size();
    char* end = joined_.room(byte_count);
    std::array<std::string_view, batch_size> tokens;
    for (std::size_t index = 0; index < rest.size() / 2; ++index) {
      const char* const begin = end;
      for (const std::string_view part : rest.subspan(2 * index, 2))
        copy_padded<32>(std::exchange(end, end + part.size()), std::to_address(part.begin()), part.size());
      tokens[index] = {begin, end};
    }
    vocabulary_.find_all({tokens.data(), rest.size() / 2}, results + guessed);
  }

  [[noreturn]] void refuse(std::size_t index, std::string_view token) const {
    file_.fail(concat("the merge ", in_quotes(concat(parts_[2 * index], ' ', parts_[(2 * index) + 1])),
                      " needs the token ", in_quotes(token), ", which is not in the vocabulary"),
               lines_[index]);
  }

  const SourceFile& file_;
  const Vocabulary& vocabulary_;
  std::array<std::string_view, 2 * batch_size> parts_;
  std::array<std::uint64_t, batch_size> lines_{};
  std::size_t count_ = 0;
  Bytes joined_;
  Buffer<Merge> merges_;
};

}  // namespace

Buffer<Merge> read_merges(const SourceFile& file, const Vocabulary& vocabulary) {
  const SourceFile padded = file.padded();
  MergeReader reader(file, vocabulary);
  padded.each_line([&](std::string_view line, std::uint64_t number) {
    if (!line.empty() && !line.starts_with("#version")) reader.add(line, number);
  });
  return reader.finish();
}

Buffer<Merge> read_merges(const SourceFile& file, JsonValue list, const Vocabulary& vocabulary) {
  if (!list.is_array()) file.fail("\"merges\" must be an array");
  MergeReader reader(file, vocabulary);
  list.each_element([&](JsonValue merge) {
    if (const auto pair = merge.text()) return reader.add(*pair, 0);
    const auto left = merge.at(0).text();
    const auto right = merge.at(1).text();
    if (!left || !right || merge.size() != 2) {
      reader.finish();  // An earlier fault comes first.
      file.fail("a merge must be a string or a pair of strings");
    }
    reader.add(*left, *right, 0);
  });
  return reader.finish();
}

}  // namespace tokenloom
