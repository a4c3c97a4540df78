#include "tokenizer/stages/byte_level_extras.hpp"

#include <algorithm>
#include <utility>

#include "tokenizer/stages/byte_alphabet.hpp"

namespace tokenloom {

ByteLevelExtras::ByteLevelExtras(std::unique_ptr<const Model> merger, const Vocabulary& vocabulary,
                                 bool takes_whole_words)
    : merger_(std::move(merger)),
      vocabulary_(vocabulary),
      whole_word_count_(takes_whole_words ? vocabulary.size() : 0) {
  for (std::size_t byte = 0; byte < dropped_.size(); ++byte) {
    std::string token;
    unicode::append(token, byte_spellings[byte]);
    dropped_[byte] = !vocabulary.find(token);
    drops_bytes_ |= dropped_[byte];
  }
}

void ByteLevelExtras::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  if (whole_word_count_ == 0) return merge(words, scratch, ids);
  for (std::size_t done = 0; done < words.size(); done += batch_size)
    take_or_merge(words.subspan(done, std::min(batch_size, words.size() - done)), scratch, ids);
}

void ByteLevelExtras::find_whole(std::span<const Word> words, Bytes& scratch, TokenId* found) const {
  std::size_t byte_count = 0;
  for (const Word& word : words) byte_count += word.text.size();
  scratch.clear();
  scratch.reserve(byte_count * 2);
  std::array<std::string_view, batch_size> spellings;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const char* const begin = scratch.end();
    append_spelling(scratch, words[index].text);
    spellings[index] = {begin, scratch.end()};
  }
  vocabulary_.find_all({spellings.data(), words.size()}, found);
}

// The words that are no tokens go to the merger together, and its ids are then spread among the others.
void ByteLevelExtras::take_or_merge(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  std::array<TokenId, batch_size> whole;
  find_whole(words, scratch, whole.data());
  std::array<Word, batch_size> others;
  std::size_t count = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    others[count] = words[index];
    count += whole[index] >= whole_word_count_;
  }
  std::size_t begin = ids.size();
  merge({others.data(), count}, scratch, ids);

  const std::size_t first = begin;
  scratch.clear();
  scratch.append(bytes_of(std::span(ids).subspan(first)));
  ids.resize(first);
  const Word* other = others.data();
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (whole[index] < whole_word_count_) {
      ids.push_back(whole[index]);
    } else if (const std::size_t size = (other++)->ids_end - begin; size > 0) {
      copy_padded(ids.extend(size), &scratch[(begin - first) * sizeof(TokenId)], size * sizeof(TokenId));
      begin += size;
    }
    words[index].ids_end = ids.size();
  }
}

void ByteLevelExtras::merge(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  const auto is_dropped = [this](char byte) { return dropped_[static_cast<std::uint8_t>(byte)]; };
  std::size_t done = 0;
  // Runs of ordinary words still go to the merger together.
  const auto merge_until = [&](std::size_t index) {
    if (done < index) merger_->encode(words.subspan(done, index - done), scratch, ids);
    done = index + 1;
  };
  for (std::size_t index = 0; drops_bytes_ && index < words.size(); ++index) {
    Word& word = words[index];
    if (std::ranges::none_of(word.text, is_dropped)) continue;
    merge_until(index);
    Bytes kept;
    kept.set_end(std::ranges::remove_copy_if(word.text, kept.room(word.text.size()), is_dropped).out);
    Word rest{.text = bytes_of(kept), .is_broken = true};
    if (!kept.empty()) merger_->encode({&rest, 1}, scratch, ids);
    word.ids_end = ids.size();
  }
  merge_until(words.size());
}

}  // namespace tokenloom
