// The order of the parts is given in write.cpp.

#include "tokenizer/compiled/read.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "tokenizer/compiled/archive.hpp"
#include "tokenizer/compiled/layout.hpp"
#include "tokenizer/load/file_names.hpp"
#include "tokenizer/stages/unigram.hpp"

namespace tokenloom {
namespace {

using compiled::Reader;
using Kind = ModelRecipe::Kind;

void read_tokens(Reader& reader, Vocabulary& vocabulary) {
  vocabulary.leave_gaps_below(static_cast<TokenId>(reader.take_number(max_vocabulary_size)));
  Bytes text;
  text.reserve(1);
  text.append(reader.take_bytes(reader.take_number(UINT32_MAX)));
  Reader::require(unicode::find_invalid_utf8(bytes_of(text)) == std::string_view::npos);
  const char* next = text.data();
  TokenId id = 0;
  for (std::uint64_t count = reader.take_number(max_vocabulary_size); count > 0; --count, ++id) {
    const std::uint64_t entry = reader.take_number((static_cast<std::uint64_t>(text.end() - next) * 2) + 1);
    const std::string_view token(next, static_cast<std::size_t>(entry / 2));
    if (entry % 2 != 0) id += static_cast<TokenId>(reader.take_number(max_vocabulary_size));
    next += token.size();
    Reader::require(id < vocabulary.size() && !vocabulary.has(id) &&
                    (next == text.end() || !unicode::is_continuation(*next)));
    vocabulary.append(token, id);
  }
}

void take_merge(const Merge& merge, Vocabulary& vocabulary) {
  Reader::require(vocabulary.has(merge.left) && vocabulary.has(merge.right) &&
                  merge.result < vocabulary.size());
  const std::string_view left = vocabulary[merge.left];
  const std::string_view right = vocabulary[merge.right];
  Reader::require(!left.empty() && !right.empty());
  if (vocabulary.has(merge.result)) return Reader::require(vocabulary.joins(merge.result, left, right));
  Reader::require(left.size() + right.size() <= compiled::max_joined_bytes);
  vocabulary.append_joined(merge.left, merge.right, merge.result);
}

void read_merges(Reader& reader, Vocabulary& vocabulary, Buffer<Merge>& merges) {
  const std::size_t width = 2 + static_cast<std::size_t>(reader.take_number(1));
  const bool counts_up = reader.take_number(1) != 0;
  auto expected = static_cast<TokenId>(reader.take_number(max_vocabulary_size));
  const std::uint64_t count = reader.take_number(max_vocabulary_size);
  const char* next = std::to_address(reader.take_bytes(count * (counts_up ? 2 : 3) * width).begin());
  const std::uint32_t mask = (1U << (8 * width)) - 1;
  const auto take_id = [&] {
    return load_unaligned<std::uint32_t>(std::exchange(next, next + width)) & mask;
  };
  merges.resize(static_cast<std::size_t>(count));
  // No source could spell out more, and comparing them takes time.
  std::uint64_t result_bytes = 0;
  for (Merge& merge : merges) {
    merge.left = take_id();
    merge.right = take_id();
    merge.result = (expected + (counts_up ? 0 : take_id())) & mask;
    expected = merge.result + 1;
    take_merge(merge, vocabulary);
    Reader::require((result_bytes += vocabulary[merge.result].size()) <= 2ULL * max_tokenizer_file_bytes);
  }
}

void read_pieces(Reader& reader, const Vocabulary& vocabulary, Buffer<ScoredPiece>& pieces) {
  pieces.resize(static_cast<std::size_t>(reader.take_number(vocabulary.token_count())));
  const char* score = std::to_address(reader.take_bytes(pieces.size() * sizeof(double)).begin());
  TokenId id = 0;
  for (ScoredPiece& piece : pieces) {
    const auto entry = static_cast<std::uint32_t>(reader.take_number(2ULL * max_vocabulary_size));
    id += entry / 2;
    piece = {id++, entry % 2 != 0, load_unaligned<double>(std::exchange(score, score + sizeof(double)))};
    Reader::require(vocabulary.has(piece.id) && vocabulary[piece.id].size() - 1 < Unigram::max_piece_bytes &&
                    std::abs(piece.score) <= Unigram::max_score);
  }
}

void read_sentencepiece_rules(Reader& reader, const Vocabulary& vocabulary, ModelRecipe& recipe) {
  std::vector<AddedToken> user_defined;
  compiled::describe(reader, user_defined, vocabulary);
  recipe.user_defined = std::make_shared<AddedTokenMatcher>(std::move(user_defined), false);
  if (!recipe.has_byte_fallback) return;
  for (const TokenId id : find_fallback_tokens(vocabulary)) Reader::require(id != no_token);
}

ModelRecipe read_model(Reader& reader, TokenizerDefinition& definition, Vocabulary& vocabulary) {
  ModelRecipe recipe{};
  reader.number(recipe.kind, Kind::sentencepiece_unigram);
  vocabulary.reserve(static_cast<std::size_t>(
      reader.take_number(std::min<std::uint64_t>(reader.bytes_left(), max_vocabulary_size))));
  read_tokens(reader, vocabulary);
  if (recipe.has_merges()) read_merges(reader, vocabulary, recipe.merges);
  Reader::require(!vocabulary.index_appended() && vocabulary.token_count() > 0);
  if (recipe.has_pieces()) read_pieces(reader, vocabulary, recipe.pieces);
  compiled::describe_model(reader, recipe, definition, vocabulary);
  if (recipe.is_sentencepiece()) read_sentencepiece_rules(reader, vocabulary, recipe);
  return recipe;
}

}  // namespace

bool is_compiled(const std::string& name, std::string_view bytes) {
  return name.ends_with(compiled_extension) || bytes.starts_with(compiled::magic);
}

Roles read_compiled(std::string_view bytes, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  Reader reader(bytes);
  bool renumbers = false;
  reader.flag(renumbers);
  Vocabulary& vocabulary = renumbers ? definition.inner_vocabulary : definition.vocabulary;
  ModelRecipe recipe = read_model(reader, definition, vocabulary);
  const std::shared_ptr<const AddedTokenMatcher> user_defined = recipe.user_defined;
  const bool is_sentencepiece = recipe.is_sentencepiece();
  // Only a fairseq dictionary renumbers, or gives a SentencePiece model other tokens than its pieces.
  Reader::require(renumbers ? is_sentencepiece || recipe.kind == Kind::byte_bpe
                            : !is_sentencepiece || recipe.piece_count == vocabulary.size());
  loading.set_model(std::move(recipe), vocabulary);

  read_tokens(reader, definition.vocabulary);
  Reader::require(!definition.vocabulary.index_appended());
  RoleSources roles;
  compiled::describe_stages(reader, definition, roles);
  Reader::require(reader.bytes_left() == 0);
  Reader::require(definition.spelling != Spelling::wordpiece || is_bert_split(definition.pre_tokenizer));
  Reader::require(!is_sentencepiece ||
                  (definition.normalizer.steps.size() == 1 && definition.pre_tokenizer.empty()));
  for (NormalizerStep& step : definition.normalizer.steps) {
    Reader::require((step.kind == NormalizerStep::Kind::sentencepiece) == is_sentencepiece);
    step.sentencepiece.user_defined = user_defined;
  }

  definition.added_tokens = std::move(roles.added_tokens);
  loading.also_special = std::move(roles.also_special);
  return loading.find_roles(std::move(roles.named));
}

}  // namespace tokenloom
