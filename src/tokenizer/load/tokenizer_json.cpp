#include <algorithm>
#include <memory>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/stages/bpe.hpp"
#include "tokenizer/stages/wordpiece.hpp"

namespace tokenloom {
namespace {

class TokenizerJsonReader {
 public:
  TokenizerJsonReader(const SourceFile& file, TokenizerDefinition& definition)
      : file_(file), definition_(definition) {}

  /// Returns the roles that the file implies.
  PerRole<std::string> read(JsonValue root) {
    const JsonValue model = root["model"];
    // Old files leave out the model's type.
    const std::string_view implied = model["merges"]                     ? "BPE"
                                     : model["vocab"].is_array()         ? "Unigram"
                                     : model["max_input_chars_per_word"] ? "WordPiece"
                                                                         : "WordLevel";
    const std::string_view type = file_.text(model, "type", implied);
    if (type != "BPE" && type != "WordPiece") file_.refuse(concat("the model ", in_quotes(type)));
    read_normalizer(root["normalizer"], type);
    read_pre_tokenizer(root["pre_tokenizer"], type);
    read_decoder(root["decoder"]);
    if (type == "BPE") {
      read_bpe(model);
    } else {
      read_wordpiece(model);
    }
    read_added_tokens(root["added_tokens"]);
    read_post_processor(root["post_processor"]);
    if (definition_.template_prefix.size() == 1 && definition_.template_suffix.size() == 1) {
      roles_[Role::cls] = definition_.vocabulary[definition_.template_prefix[0]];
      roles_[Role::sep] = definition_.vocabulary[definition_.template_suffix[0]];
    }
    return roles_;
  }

 private:
  std::string_view type_of(JsonValue stage) const { return file_.text(stage, "type", ""); }

  /// "NFC", or "Sequence of Split, ByteLevel", whose steps are under `steps_key`.
  std::string describe(JsonValue stage, std::string_view steps_key) const {
    std::vector<std::string> steps;
    stage[steps_key].each_element([&](JsonValue step) { steps.push_back(in_quotes(type_of(step))); });
    return concat(in_quotes(type_of(stage)), steps.empty() ? "" : " of ", join(steps, ", "));
  }

  void read_normalizer(JsonValue stage, std::string_view model) {
    if (!stage) return;
    if (type_of(stage) != "BertNormalizer" || model != "WordPiece") {
      file_.refuse(concat("the normalizer ", describe(stage, "normalizers"), " with ", model));
    }
    const bool lowercase = file_.flag(stage, "lowercase", true);
    definition_.normalizer = {.clean_text = file_.flag(stage, "clean_text", true),
                              .handle_chinese_chars = file_.flag(stage, "handle_chinese_chars", true),
                              .strip_accents = file_.flag(stage, "strip_accents", lowercase),
                              .lowercase = lowercase};
    definition_.casing_source = "from tokenizer.json";
  }

  void read_pre_tokenizer(JsonValue stage, std::string_view model) {
    if (!stage) file_.refuse(concat(model, " without a pre-tokenizer"));
    if (model == "WordPiece" && type_of(stage) == "BertPreTokenizer") {
      definition_.pattern = SplitPattern::bert;
    } else if (model == "BPE" && type_of(stage) == "ByteLevel") {
      if (!file_.flag(stage, "use_regex", true))
        file_.refuse("the pre-tokenizer \"ByteLevel\" without use_regex");
      definition_.pattern = SplitPattern::gpt2;
      definition_.add_prefix_space = file_.flag(stage, "add_prefix_space", true);
    } else {
      file_.refuse(concat("the pre-tokenizer ", describe(stage, "pretokenizers"), " with ", model));
    }
  }

  void read_decoder(JsonValue stage) {
    if (!stage) return;
    if (type_of(stage) == "ByteLevel") {
      definition_.decoder.kind = Decoder::Kind::byte_level;
    } else if (type_of(stage) == "WordPiece") {
      definition_.decoder = {Decoder::Kind::wordpiece, std::string(file_.text(stage, "prefix", "##")),
                             file_.flag(stage, "cleanup", true)};
    } else {
      file_.refuse(concat("the decoder ", describe(stage, "decoders")));
    }
  }

  void read_bpe(JsonValue model) {
    if (model["dropout"] && model["dropout"].number() != 0.0) file_.refuse("BPE with dropout");
    if (file_.flag(model, "ignore_merges", false)) file_.refuse("BPE with ignore_merges");
    for (const char* key : {"continuing_subword_prefix", "end_of_word_suffix"}) {
      if (!file_.text(model, key, "").empty()) file_.refuse(concat("BPE with ", key));
    }
    // Every byte has a token, so unk_token, fuse_unk and byte_fallback never come into play.
    read_vocabulary(file_, model["vocab"], definition_.vocabulary);
    check_byte_tokens(file_, definition_.vocabulary);
    if (!model["merges"].is_array()) file_.fail("\"merges\" must be an array");
    MergeReader reader(file_, definition_.vocabulary);
    model["merges"].each_element([&](JsonValue merge) {
      if (const auto pair = merge.text()) return reader.add(*pair, 0);
      const auto left = merge.at(0).text();
      const auto right = merge.at(1).text();
      if (!left || !right || merge.size() != 2) file_.fail("a merge must be a string or a pair of strings");
      reader.add(*left, *right, 0);
    });
    definition_.model = std::make_unique<BytePairModel>(definition_.vocabulary, reader.merges());
    roles_[Role::unk] = file_.text(model, "unk_token", "");
  }

  void read_wordpiece(JsonValue model) {
    read_vocabulary(file_, model["vocab"], definition_.vocabulary);
    roles_[Role::unk] = file_.text(model, "unk_token", "[UNK]");
    const auto unknown = definition_.vocabulary.find(roles_[Role::unk]);
    if (!unknown)
      file_.fail(concat("the unknown token ", in_quotes(roles_[Role::unk]), " is not in the vocabulary"));
    const auto max_characters = model["max_input_chars_per_word"].count();
    if (!max_characters) file_.fail("\"max_input_chars_per_word\" must be a whole number");
    definition_.continuation_prefix = file_.text(model, "continuing_subword_prefix", "##");
    definition_.model = std::make_unique<WordPiece>(
        definition_.vocabulary, definition_.vocabulary.size(),
        WordPiece::Rules{*unknown, *definition_.continuation_prefix, *max_characters});
  }

  void read_added_tokens(JsonValue list) {
    if (list && !list.is_array()) file_.fail("\"added_tokens\" must be an array");
    std::vector<AddedToken> tokens;
    list.each_element(
        [&](JsonValue token) { tokens.push_back(read_added_token(file_, token, token["id"].count())); });
    add_tokens(file_, std::move(tokens), definition_);
  }

  TokenId template_id(JsonValue value) const {
    const auto id = value.count();
    if (!id || *id >= max_vocabulary_size || !definition_.vocabulary.has(static_cast<TokenId>(*id))) {
      file_.fail("the post-processor adds a token that is not in the vocabulary");
    }
    return static_cast<TokenId>(*id);
  }

  void read_post_processor(JsonValue stage) {
    const std::string_view type = type_of(stage);
    // ByteLevel only trims offsets.
    if (!stage || type == "ByteLevel") return;
    if (type == "BertProcessing" || type == "RobertaProcessing") {
      definition_.template_prefix = {template_id(stage["cls"].at(1))};
      definition_.template_suffix = {template_id(stage["sep"].at(1))};
      definition_.pair_template = (type == "BertProcessing" ? bert_pair_template : roberta_pair_template)(
          definition_.template_prefix[0], definition_.template_suffix[0]);
    } else if (type == "TemplateProcessing") {
      read_template(stage);
    } else {
      file_.refuse(concat("the post-processor ", describe(stage, "processors")));
    }
  }

  /// `texts` spells the order that they must come in: "A" or "AB".
  Template read_parts(JsonValue stage, std::string_view key, std::string_view texts) const {
    Template parts;
    std::string found;
    stage[key].each_element([&](JsonValue piece) {
      const JsonValue text = piece["Sequence"];
      const auto type =
          static_cast<std::uint32_t>((text ? text : piece["SpecialToken"])["type_id"].count().value_or(0));
      if (text) {
        found += file_.text(text, "id", "?");
        return parts.push_back({{}, type});
      }
      const JsonValue ids = stage["special_tokens"][file_.text(piece["SpecialToken"], "id", "")]["ids"];
      if (!ids.is_array())
        file_.fail("the post-processor's template uses a special token that it does not define");
      ids.each_element([&](JsonValue id) { parts.push_back({template_id(id), type}); });
      if (parts.size() > max_template_tokens)
        file_.refuse(concat("a template of over ", max_template_tokens, " tokens"));
    });
    if (found != texts) file_.refuse("a template that does not hold each text exactly once and in order");
    return parts;
  }

  void read_template(JsonValue stage) {
    auto* side = &definition_.template_prefix;
    for (const TemplatePart& part : read_parts(stage, "single", "A")) {
      if (part.id) side->push_back(*part.id);
      if (!part.id) side = &definition_.template_suffix;
    }
    if (stage["pair"].size() > 0) definition_.pair_template = read_parts(stage, "pair", "AB");
  }

  static constexpr std::size_t max_template_tokens = 1024;

  const SourceFile& file_;
  TokenizerDefinition& definition_;
  PerRole<std::string> roles_;
};

}  // namespace

Roles read_tokenizer_json(const SourceFile& file, JsonValue root, const Loading& loading) {
  return loading.find_roles(TokenizerJsonReader(file, loading.definition).read(root));
}

}  // namespace tokenloom
