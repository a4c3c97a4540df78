#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

constexpr std::string_view bert_like_classes[] = {
    "Bert", "DistilBert", "Electra", "MobileBert", "ConvBert", "SqueezeBert", "LayoutLM", "Lxmert", "MPNet"};

/// Hugging Face trims only the end, and so makes an empty token of bert-base-chinese's U+2028.
std::string_view without_trailing_whitespace(std::string_view line) {
  while (!line.empty()) {
    const unicode::Decoded last = unicode::decode_before(line.data() + line.size());
    if (!unicode::is_whitespace(last.code_point)) break;
    line.remove_suffix(last.size);
  }
  return line;
}

/// Markers such as [CLS] and <S> are not words.
bool has_cased_words(const Vocabulary& vocabulary) {
  for (TokenId id = 0; id < vocabulary.size(); ++id) {
    if (!vocabulary.has(id) || vocabulary[id].starts_with('[') || vocabulary[id].starts_with('<')) continue;
    for (std::string_view rest = vocabulary[id]; !rest.empty();) {
      const unicode::Decoded next = unicode::decode(&rest.front());
      if (unicode::has_any(next.code_point, unicode::property::changed_by_lowercase)) return true;
      rest.remove_prefix(next.size);
    }
  }
  return false;
}

void choose_normalizer(const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  bool lowercase = false;
  if (const auto flag = loading.options.lowercase) {
    lowercase = *flag;
    definition.casing_source = lowercase ? "from --lowercase" : "from --no-lowercase";
  } else if (const auto configured = loading.configuration.flag("do_lower_case")) {
    lowercase = *configured;
    definition.casing_source = "from tokenizer_config.json";
  } else {
    lowercase = !has_cased_words(definition.vocabulary);
    definition.casing_source =
        lowercase ? "the vocabulary has no cased words" : "the vocabulary has cased words";
  }
  definition.normalizer.steps = {{NormalizerStep::Kind::bert}};
  definition.normalizer.steps[0].bert = {
      .handle_chinese_chars = loading.configuration.flag("tokenize_chinese_chars").value_or(true),
      .strip_accents = loading.configuration.flag("strip_accents").value_or(lowercase),
      .lowercase = lowercase};
}

/// Nothing in a vocab.txt shows where it should end, but the model's size does. Embedding tables are padded
/// to a multiple of 8 at least and of 1024 at most.
void check_size(const SourceFile& file, const Loading& loading) {
  const auto expected = loading.configuration.model_vocabulary_size();
  const std::uint64_t size = loading.definition.vocabulary.size();
  if (!expected || size >= *expected || (*expected % 8 == 0 && *expected - size < 1024)) return;
  file.fail(concat("there are ", size, " tokens, but vocab_size in config.json is ", *expected,
                   "; the file looks truncated"),
            file.line_count());
}

/// Makes BERT's tokenizer of the tokens that have been read.
Roles finish_as_bert(const SourceFile& file, const Loading& loading, PerRole<std::string> default_roles) {
  TokenizerDefinition& definition = loading.definition;
  loading.configuration.require_class(bert_like_classes);
  loading.configuration.require_basic_tokenization();
  const std::uint32_t piece_count = definition.vocabulary.size();
  choose_normalizer(loading);
  loading.configuration.read_added_tokens(definition);

  Roles roles = loading.find_roles(std::move(default_roles));
  const RoleHolder& unknown = roles[Role::unk];
  if (!unknown.id) {
    file.fail(concat(unknown.problem,
                     "; the file may be truncated or no WordPiece vocabulary, or else name the token "
                     "with --unk-token"));
  }
  definition.pre_tokenizer = {{PreTokenizerStep::Kind::pattern, SplitPattern::bert}};
  definition.continuation_prefix = "##";
  loading.set_model(
      {.kind = ModelRecipe::Kind::wordpiece, .unknown = *unknown.id, .piece_count = piece_count},
      definition.vocabulary);
  definition.decoder.steps = {{DecoderStep::Kind::wordpiece, definition.continuation_prefix}};
  loading.use_usual_template(roles);
  return roles;
}

/// Newer GluonNLP files keep the roles in an object of their own.
PerRole<std::string> gluonnlp_roles(const SourceFile& file, JsonValue root) {
  PerRole<std::string> roles;
  for (const Role role : all_roles) {
    const std::string key = concat(role == Role::pad   ? "padding"
                                   : role == Role::unk ? "unknown"
                                                       : name_of(role),
                                   "_token");
    roles[role] = file.text(root["identifiers_to_tokens"], key, file.text(root, key, ""));
  }
  return roles;
}

}  // namespace

Roles read_vocab_txt(const SourceFile& file, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  definition.vocabulary.reserve(
      static_cast<std::size_t>(std::min<std::uint64_t>(file.line_count(), max_vocabulary_size)));
  file.padded().each_line([&](std::string_view line, std::uint64_t number) {
    definition.vocabulary.append(without_trailing_whitespace(line),
                                 checked_id(file, line, number - 1, number));
  });
  definition.vocabulary.index_appended();

  Roles roles = finish_as_bert(file, loading, {});
  check_size(file, loading);
  return roles;
}

Roles read_gluonnlp(const SourceFile& file, JsonValue root, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  Vocabulary& vocabulary = definition.vocabulary;
  read_vocabulary(file, root["token_to_idx"], vocabulary);
  // The file does not say how words are cut. GluonNLP also saves whole words and SentencePiece pieces this
  // way.
  bool has_continuations = false;
  for (TokenId id = 0; id < vocabulary.size(); ++id)
    has_continuations |= vocabulary.has(id) && vocabulary[id].size() > 2 && vocabulary[id].starts_with("##");
  if (!has_continuations) file.refuse("a GluonNLP vocabulary that is not one of WordPieces");
  root["reserved_tokens"].each_element([&](JsonValue token) {
    if (const auto id = vocabulary.find(token.text().value_or("")))
      definition.added_tokens.push_back({std::string(vocabulary[*id]), *id, true});
  });
  return finish_as_bert(file, loading, gluonnlp_roles(file, root));
}

}  // namespace tokenloom
