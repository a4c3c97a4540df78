#include "tokenizer/stages/normalizer.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

using Kind = NormalizerStep::Kind;

/// Real normalizers make text at most 11 times as long. A chain of replacements could make it any size.
void check_growth(std::size_t before, std::uint64_t after) {
  if (after > std::min<std::uint64_t>((std::uint64_t{before} * 32) + 1024, UINT32_MAX))
    throw Error(ErrorCode::limit, "the normalizer makes a text over 32 times as long, or longer than 4 GiB");
}

/// `transform(out, alignments)` gives an origin for each character, not each byte.
template <typename Transform>
void by_characters(const Rewriter& rewriter, Buffer<ByteSpan>& spans, const Transform& transform) {
  if (rewriter.origins == nullptr) return transform(nullptr);
  std::size_t offset = rewriter.out.size();
  spans.clear();
  transform(&spans);
  for (const ByteSpan origin : spans) {
    const unsigned size = unicode::decode(rewriter.out.data() + offset).size;
    std::fill_n(rewriter.origins->extend(size), size, origin);
    offset += size;
  }
}

void delete_characters(const Rewriter& rewriter, unicode::Properties unwanted) {
  for (std::size_t offset = 0; offset < rewriter.source.size();) {
    const unicode::Decoded next = unicode::decode(rewriter.source.data() + offset);
    if (!unicode::has_any(next.code_point, unwanted)) rewriter.copy(offset, offset + next.size);
    offset += next.size;
  }
}

void strip(const Rewriter& rewriter, bool left) {
  ByteSpan kept = byte_span(0, rewriter.source.size());
  while (kept.begin < kept.end) {
    const ByteSpan edge = left ? rewriter.character_at(kept.begin) : rewriter.character_before(kept.end);
    if (!unicode::is_whitespace(unicode::decode(rewriter.source.data() + edge.begin).code_point)) break;
    kept = left ? ByteSpan{edge.end, kept.end} : ByteSpan{kept.begin, edge.begin};
  }
  rewriter.copy(kept.begin, kept.end);
}

void replace(const NormalizerStep& step, const Rewriter& rewriter, Buffer<ByteSpan>& matches) {
  step.pattern.find_all(rewriter.source, matches);
  check_growth(rewriter.source.size(), std::uint64_t{matches.size()} * step.content.size());
  std::size_t copied = 0;
  for (const ByteSpan match : matches) {
    rewriter.copy(copied, match.begin);
    rewriter.put(step.content, rewriter.character_before(match.end));
    copied = match.end;
  }
  rewriter.copy(copied, rewriter.source.size());
}

void run(const NormalizerStep& step, const Rewriter& rewriter, Buffer<ByteSpan>& spans);

/// Turns origins in the last text into origins in the first.
void compose(Origins& earlier, Origins& later) {
  for (ByteSpan& origin : later) origin = origin_of(earlier, origin);
  earlier.swap(later);
  later.clear();
}

/// Marks that NFD moves leave their origins behind, so this takes BERT's steps one after another.
void align_bert(const BertNormalizer& steps, const Rewriter& rewriter, Buffer<ByteSpan>& spans) {
  Bytes text;
  Bytes next;
  const BertNormalizer cleaning{steps.clean_text, steps.handle_chinese_chars, false, false};
  for (std::size_t offset = 0; offset < rewriter.source.size();) {
    const ByteSpan character = rewriter.character_at(offset);
    next.clear();
    cleaning.normalize(part_of(rewriter.source, character), next);
    Rewriter{{}, text, rewriter.origins}.put(bytes_of(next), character);
    offset = character.end;
  }
  Origins later;
  const auto then = [&](const auto& rewrite) {
    next.clear();
    rewrite(Rewriter{bytes_of(text), next, &later});
    compose(*rewriter.origins, later);
    text.swap(next);
  };
  if (steps.strip_accents) {
    then([&](const Rewriter& each) {
      run({.kind = Kind::normal_form, .form = unicode::NormalForm::nfd}, each, spans);
    });
    then([](const Rewriter& each) { delete_characters(each, unicode::property::nonspacing_mark); });
  }
  if (steps.lowercase) then([&](const Rewriter& each) { run({Kind::lowercase}, each, spans); });
  rewriter.out.append(text);
}

void run(const NormalizerStep& step, const Rewriter& rewriter, Buffer<ByteSpan>& spans) {
  const std::string_view text = rewriter.source;
  if (text.empty()) return;
  switch (step.kind) {
    case Kind::bert:
      return rewriter.origins == nullptr ? step.bert.normalize(text, rewriter.out)
                                         : align_bert(step.bert, rewriter, spans);
    case Kind::normal_form:
      return by_characters(rewriter, spans, [&](Buffer<ByteSpan>* each) {
        unicode::normalize(step.form, text, rewriter.out, each);
      });
    case Kind::lowercase:
      return by_characters(rewriter, spans,
                           [&](Buffer<ByteSpan>* each) { unicode::lowercase(text, rewriter.out, each); });
    case Kind::strip_accents:
      return delete_characters(rewriter, unicode::property::combining_mark);
    case Kind::strip_left:
    case Kind::strip_right:
      return strip(rewriter, step.kind == Kind::strip_left);
    case Kind::replace:
      return replace(step, rewriter, spans);
    case Kind::prepend:
      rewriter.put(step.content, rewriter.character_at(0));
      return rewriter.copy(0, text.size());
    case Kind::precompiled:
      return step.sentencepiece.map->apply_by_grapheme(rewriter);
    case Kind::sentencepiece:
      return step.sentencepiece.normalize(rewriter);
  }
}

}  // namespace

bool Normalizer::lowercases() const {
  return std::ranges::any_of(steps, [](const NormalizerStep& step) {
    return step.kind == Kind::lowercase || (step.kind == Kind::bert && step.bert.lowercase);
  });
}

void Normalizer::normalize(std::string_view text, Bytes& out, Scratch& scratch, Origins* origins) const {
  if (origins != nullptr) origins->clear();
  if (empty()) return Rewriter{text, out, origins}.copy(0, text.size());
  const std::size_t first_size = text.size();
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const bool last = index + 1 == steps.size();
    Bytes& target = last ? out : scratch.texts[index % 2];
    if (!last) target.clear();
    const bool composes = origins != nullptr && index > 0;
    if (composes) scratch.origins.clear();
    run(steps[index], {text, target, composes ? &scratch.origins : origins}, scratch.spans);
    if (composes) compose(*origins, scratch.origins);
    if (!last) check_growth(first_size, target.size());
    text = bytes_of(target);
  }
}

}  // namespace tokenloom
