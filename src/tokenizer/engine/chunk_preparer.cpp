#include "tokenizer/engine/chunk_preparer.hpp"

#include "tokenizer/padded.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {

using Marks = EncodingPlan::Marks;

ChunkPreparer::ChunkPreparer(const TokenizerDefinition& definition, const EncodingPlan& plan)
    : normalizer_(plan.normalizing == EncodingPlan::Normalizing::late && !definition.normalizer.empty()
                      ? &definition.normalizer
                      : nullptr),
      bert_(normalizer_ != nullptr && plan.pattern == SplitPattern::bert ? &normalizer_->steps[0].bert
                                                                         : nullptr),
      steps_(plan.late_steps),
      marks_(plan.marks),
      has_inner_cuts_(!plan.inner_cuts.empty()) {
  if (normalizer_ != nullptr && normalizer_->is(NormalizerStep::Kind::normal_form) && steps_.empty()) {
    plain_ = CharacterSet::all();
    for (char32_t code_point = 0; code_point < CharacterSet::limit; ++code_point) {
      if (!unicode::is_nfc_starter(code_point)) plain_.remove(code_point);
    }
  }
  if (marks_ == Marks::none) return;
  plain_ = normalizer_ != nullptr ? normalizer_->steps[0].sentencepiece.map->inert() : CharacterSet::all();
  plain_.remove(' ');
  plain_.remove(unicode::decode(&space_mark.front()).code_point);
  for (char32_t code_point = 0; marks_ == Marks::one_a_word && code_point <= 0x3000; ++code_point) {
    if (unicode::is_whitespace(code_point)) plain_.remove(code_point);
  }
}

/// Most chunks are a space and a word that needs nothing but its mark.
inline bool ChunkPreparer::mark_if_plain(std::string_view chunk, Bytes& out) const {
  const std::size_t spaces = std::min(chunk.find_first_not_of(' '), chunk.size());
  const std::string_view word = chunk.substr(spaces);
  const bool splits_at_marks = steps_.size() > 1;
  if (word.empty() || (marks_ == Marks::one_a_space && splits_at_marks && spaces > 1) ||
      plain_.span(word) < word.size())
    return false;
  const std::size_t marks = marks_ == Marks::one_a_space ? spaces : std::size_t{!continues(chunk)};
  char* end = out.room(marks * space_mark.size() + word.size() + 1);
  for (std::size_t mark = 0; mark < marks; ++mark) end += space_mark.copy(end, space_mark.size());
  copy_padded(end, word.data(), word.size());
  end[word.size()] = word_separator;
  out.set_end(end + word.size() + !steps_.empty());
  return true;
}

void ChunkPreparer::prepare_otherwise(std::string_view chunk, Bytes& out) {
  if (marks_ == Marks::none && plain_.span(chunk) == chunk.size())
    return copy_padded(out.extend(chunk.size()), chunk.data(), chunk.size());
  if (marks_ != Marks::none && mark_if_plain(chunk, out)) return;
  const std::size_t start = out.size();
  prepare_in_steps(chunk, out);
  if (marks_ == Marks::one_a_word && continues(chunk) && bytes_of(out).substr(start).starts_with(space_mark))
    out.set_end(std::shift_left(&out[start], out.end(), std::ssize(space_mark)));
}

void ChunkPreparer::prepare_in_steps(std::string_view chunk, Bytes& out) {
  if (normalizer_ != nullptr) {
    normalized_.clear();
    normalizer_->normalize(chunk, steps_.empty() ? out : normalized_, scratch_);
    chunk = bytes_of(normalized_);
  }
  splitter_.split(steps_, chunk, {}, false);
  for (const ByteSpan word : splitter_.words()) {
    out.append(part_of(splitter_.text(), word));
    out.push_back(word_separator);
  }
}

}  // namespace tokenloom
