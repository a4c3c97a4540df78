// A compiled tokenizer holds what the model is built from, and no table, so the engine may change freely.
// Numbers are varints. Between the magic and version and an XXH3 of all before it stand:
//   1. whether the model has a vocabulary of its own, its kind, and the count of its tokens;
//   2. those of them that no merge spells;
//   3. its merges or its scores, and its settings;
//   4. the tokens that it does not know;
//   5. the other stages.

#include "tokenizer/compiled/write.hpp"

#include <algorithm>
#include <vector>

#include "base/compact_build.hpp"
#include "base/error.hpp"
#include "base/sort.hpp"
#include "tokenizer/compiled/archive.hpp"
#include "tokenizer/compiled/layout.hpp"
#include "tokenizer/load/load.hpp"

namespace tokenloom {
namespace {

using compiled::Writer;

/// The count of ids, the tokens' text, and then for each its size and whether it skips ids, and if so how
/// many.
void write_tokens(Writer& writer, const Vocabulary& vocabulary, std::vector<bool> left_out) {
  left_out.resize(vocabulary.size());
  std::vector<TokenId> ids;
  std::string text;
  for (TokenId id = 0; id < vocabulary.size(); ++id) {
    if (!vocabulary.has(id) || left_out[id]) continue;
    ids.push_back(id);
    text += vocabulary[id];
  }
  writer.put_number(vocabulary.size());
  writer.bytes(text);
  writer.put_number(ids.size());
  TokenId next = 0;
  for (const TokenId id : ids) {
    writer.put_number((vocabulary[id].size() * 2ULL) + (id != next));
    if (id != next) writer.put_number(id - next);
    next = id + 1;
  }
}

/// The tokens that a merge makes before any needs them.
std::vector<bool> find_joined(const Vocabulary& vocabulary, std::span<const Merge> merges) {
  std::vector<bool> joined(vocabulary.size());
  std::vector<bool> seen(vocabulary.size());
  for (const auto& [left, right, result] : merges) {
    seen[left] = seen[right] = true;
    if (!seen[result]) joined[result] = vocabulary[result].size() <= compiled::max_joined_bytes;
    seen[result] = true;
  }
  return joined;
}

/// A result is given by how far it is from one more than the last. Often none is, and then they are left out.
void write_merges(Writer& writer, const Vocabulary& vocabulary, std::span<const Merge> merges) {
  const bool is_wide = vocabulary.size() > 1U << 16;
  const bool counts_up = std::ranges::adjacent_find(merges, [](const Merge& merge, const Merge& next) {
                           return next.result != merge.result + 1;
                         }) == merges.end();
  TokenId expected = merges.empty() ? 0 : merges.front().result;
  writer.flag(is_wide);
  writer.flag(counts_up);
  writer.put_number(expected);
  writer.put_number(merges.size());
  const auto put_id = [&](TokenId id) {
    writer.put_bytes(bytes_of(std::span(&id, 1)).substr(0, is_wide ? 3 : 2));
  };
  for (const auto& [left, right, result] : merges) {
    put_id(left);
    put_id(right);
    if (!counts_up) put_id(result - std::exchange(expected, result + 1));
  }
}

/// All scores, and then for each piece the ids that it skips and whether it is user-defined.
void write_pieces(Writer& writer, std::span<const ScoredPiece> pieces) {
  writer.put_number(pieces.size());
  for (const ScoredPiece& piece : pieces) writer.put_bytes(bytes_of(std::span(&piece.score, 1)));
  TokenId next = 0;
  for (const ScoredPiece& piece : pieces)
    writer.put_number(((piece.id - std::exchange(next, piece.id + 1)) * 2ULL) + piece.user_defined);
}

void write_model(Writer& writer, const ModelRecipe& recipe, const Vocabulary& vocabulary,
                 TokenizerDefinition& definition) {
  writer.flag(&vocabulary != &definition.vocabulary);
  writer.number(recipe.kind, recipe.kind);
  writer.put_number(vocabulary.token_count());
  write_tokens(writer, vocabulary, find_joined(vocabulary, recipe.merges));
  if (recipe.has_merges()) write_merges(writer, vocabulary, recipe.merges);
  if (recipe.has_pieces()) write_pieces(writer, recipe.pieces);
  compiled::describe_model(writer, recipe, definition, vocabulary);
  if (!recipe.is_sentencepiece()) return;
  std::vector<AddedToken> user_defined = recipe.user_defined->tokens();
  sort_stably(user_defined, &AddedToken::id);
  compiled::describe(writer, user_defined, vocabulary);
}

std::string write_all(const TokenizerFiles& files, const TokenizerOptions& options) {
  Writer writer;
  TokenizerDefinition definition;
  std::vector<bool> written;
  LoadTrace trace{[&](const ModelRecipe& recipe, const Vocabulary& tokens) {
    write_model(writer, recipe, tokens, definition);
    for (TokenId id = 0; &tokens == &definition.vocabulary && id < tokens.size(); ++id)
      written.push_back(tokens.has(id));
  }};
  load_definition(files, options, definition, &trace);
  write_tokens(writer, definition.vocabulary, std::move(written));
  compiled::describe_stages(writer, definition, trace.role_sources);
  return writer.finish();
}

}  // namespace

std::string compile_tokenizer(const TokenizerFiles& files, const TokenizerOptions& options) {
  require_full_build("compiling a tokenizer");
  std::string bytes = write_all(files, options);
  // A file that is not the same tokenizer must never get out.
  const Tokenizer source(files, options);
  const Tokenizer copy({.chosen = "copy", .contents = {{"copy", bytes}}},
                       {.allow_special = options.allow_special});
  if (copy.fingerprint() != source.fingerprint() || std::ranges::any_of(all_roles, [&](Role role) {
        return copy.find_role(role) != source.find_role(role);
      }))
    throw Error(ErrorCode::unsupported, "this tokenizer cannot be compiled exactly; use its own files");
  return bytes;
}

}  // namespace tokenloom
