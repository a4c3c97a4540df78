#include <utility>
#include <vector>

#include "base/concat.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/load/merges.hpp"

namespace tokenloom {
namespace {

constexpr std::string_view gpt2_like_classes[] = {"GPT2", "Roberta", "Bart",    "Longformer", "LED",
                                                  "Mvp",  "Deberta", "CodeGen", "Blenderbot"};

/// A merges.txt that is cut short still parses, and would give plausible wrong ids. It shows in a token that
/// no merge makes although it is two tokens joined; those that never had a merge, such as "<|endoftext|>",
/// are not.
void check_merges_are_complete(const SourceFile& file, std::vector<bool> explained,
                               const TokenizerDefinition& definition, const Roles& roles) {
  const Vocabulary& vocabulary = definition.vocabulary;
  explained.resize(vocabulary.size());
  for (const AddedToken& token : definition.added_tokens) explained[token.id] = true;
  for (const Role role : all_roles) {
    if (const auto id = roles[role].id) explained[*id] = true;
  }
  constexpr std::size_t max_checked_bytes = 256;
  for (TokenId id = 0; id < vocabulary.size(); ++id) {
    if (explained[id] || !vocabulary.has(id) || vocabulary[id].size() > max_checked_bytes) continue;
    const std::string_view token = vocabulary[id];
    for (std::size_t cut = 1; cut < token.size(); ++cut) {
      if (!vocabulary.find(token.substr(0, cut)) || !vocabulary.find(token.substr(cut))) continue;
      file.fail(concat("no merge makes the token ", in_quotes(token), " (id ", id,
                       "); the file looks truncated, or belongs to another vocabulary"),
                file.line_count());
    }
  }
}

}  // namespace

Roles read_vocab_json(const SourceFile& file, JsonValue root, const SourceFile& merges,
                      const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  loading.configuration.require_class(gpt2_like_classes);
  read_vocabulary(file, root, definition.vocabulary);
  check_byte_tokens(file, definition.vocabulary);
  ModelRecipe recipe{ModelRecipe::Kind::byte_bpe, read_merges(merges, definition.vocabulary)};
  std::vector<bool> is_merged(definition.vocabulary.size());
  for (const Merge& merge : recipe.merges) is_merged[merge.result] = true;

  if (loading.configuration.flag("add_prefix_space").value_or(false))
    definition.pre_tokenizer.push_back({PreTokenizerStep::Kind::prefix_space});
  definition.pre_tokenizer.push_back({PreTokenizerStep::Kind::pattern, SplitPattern::gpt2});
  loading.set_model(std::move(recipe), definition.vocabulary);
  definition.decoder.steps = {{DecoderStep::Kind::byte_level}};
  loading.configuration.read_added_tokens(definition);
  Roles roles = loading.find_roles();
  check_merges_are_complete(merges, std::move(is_merged), definition, roles);
  loading.use_usual_template(roles);
  return roles;
}

}  // namespace tokenloom
