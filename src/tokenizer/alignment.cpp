#include "tokenizer/alignment.hpp"

#include <algorithm>
#include <utility>

#include "tokenizer/engine/segmenter.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/character_model.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

/// Models that work on bytes or WordPieces give only ids, whose spellings tell their places.
void cut_word(const TokenizerDefinition& definition, std::string_view word, Bytes& scratch,
              Buffer<TokenId>& ids, Buffer<ByteSpan>& spans) {
  ids.clear();
  spans.clear();
  if (definition.spelling == Spelling::characters)
    return static_cast<const CharacterModel&>(*definition.model).cut(word, scratch, {ids, &spans});
  Word whole{word};
  definition.model->encode({&whole, 1}, scratch, ids);
  // For each byte of the word's spelling, its place in the word. Like Hugging Face, this does not count
  // the bytes that a model drops, which shifts the spans after them.
  Origins places;
  for (std::size_t place = 0; place < word.size(); ++place) {
    const bool wide = definition.spelling == Spelling::bytes &&
                      byte_spellings[static_cast<std::uint8_t>(word[place])] >= 0x80;
    for (int count = wide ? 2 : 1; count > 0; --count) places.push_back(byte_span(place, place + 1));
  }
  std::size_t end = 0;
  for (const TokenId id : ids) {
    std::size_t size = definition.model_vocabulary()[id].size();
    if (definition.spelling == Spelling::wordpiece)
      size = ids.size() == 1 ? word.size() : size - (end > 0 ? definition.continuation_prefix.size() : 0);
    const std::size_t begin = std::exchange(end, std::min(end + size, places.size()));
    spans.push_back(origin_of(places, byte_span(begin, end)));
  }
}

/// As Hugging Face's ByteLevel and RobertaProcessing do: a character less for each space at an end of
/// `spelling`.
void trim(AlignedToken& token, std::string_view spelling, std::string_view text, bool keeps_one_space) {
  std::size_t leading = 0;
  std::size_t trailing = 0;
  for (bool only_spaces = true; !spelling.empty();) {
    const auto [code_point, size] = unicode::decode(&spelling.front());
    const bool space = code_point == U'Ġ' || unicode::is_whitespace(code_point);
    only_spaces &= space;
    leading += only_spaces;
    trailing = space ? trailing + 1 : 0;
    spelling.remove_prefix(size);
  }
  if (leading == 1 && keeps_one_space) leading = 0;
  for (; leading > 0 && token.begin < token.end; --leading)
    token.begin += unicode::decode(&text[token.begin]).size;
  if (token.end < trailing) return;
  for (; trailing > 0 && token.begin < token.end; --trailing)
    token.end -= unicode::decode_before(text.data() + token.end).size;
}

}  // namespace

Aligner::Aligner(std::shared_ptr<const Tokenizer> tokenizer)
    : tokenizer_(std::move(tokenizer)),
      segmenter_(std::make_unique<Segmenter>(tokenizer_->definition(), tokenizer_->allows_special(),
                                             EncodingPlan{.tracks_origins = true})) {}

Aligner::Aligner(Aligner&&) noexcept = default;
Aligner& Aligner::operator=(Aligner&&) noexcept = default;
Aligner::~Aligner() = default;

std::vector<AlignedToken> Aligner::align(std::string_view text) {
  const TokenizerDefinition& definition = tokenizer_->definition();
  TextBatch batch;
  batch.add(text);
  const TextBatch& words = segmenter_->split(batch);
  std::vector<AlignedToken> tokens;
  std::uint32_t word_number = 0;
  const auto add = [&](TokenId id, ByteSpan span, std::string_view spelling) {
    AlignedToken token{id, span.begin, std::max(span.begin, span.end), word_number};
    if (definition.trims_offsets)
      trim(token, spelling, text, definition.keeps_first_space && (tokens.empty() || span.begin == 0));
    tokens.push_back(token);
  };

  // sentencepiece has no words, so there each run of marks starts one.
  const bool marks_start_words = definition.normalizer.is(NormalizerStep::Kind::sentencepiece);
  Bytes scratch;
  Buffer<TokenId> ids;
  Buffer<ByteSpan> spans;
  const ByteSpan* added_span = segmenter_->added_token_spans().data();
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (const std::string_view word = words[index]; !word.empty()) {
      const auto origins = segmenter_->origins().subspan(words.ends[index] - word.size(), word.size());
      cut_word(definition, word, scratch, ids, spans);
      for (std::size_t piece = 0; piece < ids.size(); ++piece) {
        word_number += marks_start_words && piece > 0 &&
                       word.substr(spans[piece].begin).starts_with(space_mark) &&
                       !word.substr(0, spans[piece].begin).ends_with(space_mark);
        add(definition.renumbering.empty() ? ids[piece] : definition.renumbering[ids[piece]],
            origin_of(origins, spans[piece]), definition.model_vocabulary()[ids[piece]]);
      }
      ++word_number;
    }
    if (const TokenId follower = segmenter_->followers()[index]; follower < Segmenter::next_segment) {
      add(follower, *added_span,
          part_of(text, {added_span->begin, std::max(added_span->begin, added_span->end)}));
      ++added_span;
      ++word_number;
    }
  }
  return tokens;
}

}  // namespace tokenloom
