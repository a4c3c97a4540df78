#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/load/json_stages.hpp"
#include "tokenizer/load/merges.hpp"

namespace tokenloom {
namespace {

/// Hugging Face's JSON parser rounds twice: the digits to a double, then their quotient by a power of ten.
/// That moves a quarter of T5's scores by their last bit, which decides ties between two orders of the same
/// pieces.
std::optional<double> as_hugging_face_reads(JsonValue score) {
  static constexpr auto powers = [] {
    std::array<double, 23> table{1};
    for (std::size_t exponent = 1; exponent < table.size(); ++exponent)
      table[exponent] = table[exponent - 1] * 10;
    return table;
  }();
  const std::string_view text = score.digits();
  const char* next = std::to_address(text.begin()) + text.starts_with('-');
  const char* const end = std::to_address(text.end());
  std::uint64_t digits = 0;
  // It drops the digits that do not fit.
  const auto take_digits = [&] {
    const char* const first = next;
    for (unsigned digit = 0; next != end && (digit = *next - '0') < 10; ++next) {
      if (digits >= UINT64_MAX / 10 && (digits > UINT64_MAX / 10 || digit > UINT64_MAX % 10)) break;
      digits = (digits * 10) + digit;
    }
    return next - first;
  };
  if (take_digits() == 0) return text.empty() ? std::nullopt : std::optional<double>(NAN);
  const char* const whole_end = std::find_if(next, end, [](char byte) { return byte < '0' || byte > '9'; });
  std::int64_t exponent = whole_end - std::exchange(next, whole_end);
  if (next != end && *next == '.') {
    ++next;
    exponent -= take_digits();
  }
  next = std::find_if(next, end, [](char byte) { return (byte | 0x20) == 'e'; });
  if (int stated = 0; next != end) {
    if (std::from_chars(next + (next[1] == '+' ? 2 : 1), end, stated).ec != std::errc{})
      return score.number().value_or(NAN);
    exponent += stated;
  }
  // Larger scores are refused unless they are exact, and much smaller ones are as good as zero.
  if (exponent >= 0 || exponent < -308) return score.number().value_or(NAN);
  const double power = -exponent < std::ssize(powers) ? powers[static_cast<std::size_t>(-exponent)]
                                                      : *parse_number(concat("1e", -exponent));
  const double magnitude = static_cast<double>(digits) / power;
  return text.starts_with('-') ? -magnitude : magnitude;
}

class ModelReader {
 public:
  ModelReader(const SourceFile& file, JsonValue model, TokenizerDefinition& definition)
      : file_(file), model_(model), definition_(definition), vocabulary_(definition.vocabulary) {}

  ModelRecipe read(bool byte_level) {
    // Old files leave out the model's type.
    const std::string_view implied = model_["merges"]                     ? "BPE"
                                     : model_["vocab"].is_array()         ? "Unigram"
                                     : model_["max_input_chars_per_word"] ? "WordPiece"
                                                                          : "WordLevel";
    const std::string_view type = file_.text(model_, "type", implied);
    if (type == "BPE") return read_bpe(byte_level);
    if (byte_level || (type != "WordPiece" && type != "Unigram"))
      file_.refuse(concat("the model ", in_quotes(type), byte_level ? " after ByteLevel" : ""));
    return type == "WordPiece" ? read_wordpiece() : read_unigram();
  }

  /// Empty unless the model names one.
  std::string_view unknown_token() const { return unknown_; }

 private:
  using Kind = ModelRecipe::Kind;

  TokenId unknown_id() const {
    const auto id = vocabulary_.find(unknown_);
    if (!id) file_.fail(concat("the unknown token ", in_quotes(unknown_), " is not in the vocabulary"));
    return *id;
  }

  bool has_byte_fallback() const { return file_.flag(model_, "byte_fallback", false); }

  ModelRecipe read_bpe(bool byte_level) {
    if (model_["dropout"] && model_["dropout"].number() != 0.0) file_.refuse("BPE with dropout");
    for (const char* key : {"continuing_subword_prefix", "end_of_word_suffix"}) {
      if (!file_.text(model_, key, "").empty()) file_.refuse(concat("BPE with ", key));
    }
    read_vocabulary(file_, model_["vocab"], vocabulary_);
    ModelRecipe recipe{byte_level ? Kind::byte_bpe : Kind::character_bpe,
                       read_merges(file_, model_["merges"], vocabulary_)};
    unknown_ = file_.text(model_, "unk_token", "");
    recipe.takes_whole_words = file_.flag(model_, "ignore_merges", false);
    if (byte_level) {
      // With nothing to stand in for them, bytes that have no token are dropped. SmolLM lacks some control
      // bytes.
      if (!unknown_.empty() || has_byte_fallback()) check_byte_tokens(file_, vocabulary_);
      return recipe;
    }
    if (recipe.takes_whole_words) file_.refuse("BPE with ignore_merges but without ByteLevel");
    definition_.stops_at_space_marks = tokens_stop_at_space_marks(vocabulary_);
    if (!unknown_.empty()) recipe.unknown = unknown_id();
    recipe.has_byte_fallback = has_byte_fallback();
    recipe.fuses_unknown = file_.flag(model_, "fuse_unk", false);
    return recipe;
  }

  ModelRecipe read_wordpiece() {
    if (!is_bert_split(definition_.pre_tokenizer))
      file_.refuse("WordPiece with a pre-tokenizer other than BertPreTokenizer");
    read_vocabulary(file_, model_["vocab"], vocabulary_);
    unknown_ = file_.text(model_, "unk_token", "[UNK]");
    const auto max_characters = model_["max_input_chars_per_word"].count();
    if (!max_characters) file_.fail("\"max_input_chars_per_word\" must be a whole number");
    definition_.continuation_prefix = file_.text(model_, "continuing_subword_prefix", "##");
    return {.kind = Kind::wordpiece,
            .unknown = unknown_id(),
            .piece_count = vocabulary_.size(),
            .max_word_characters = *max_characters};
  }

  /// Without a split, Hugging Face sums over a whole text, so this model is never said to stop at space
  /// marks.
  ModelRecipe read_unigram() {
    ModelRecipe recipe{Kind::unigram};
    Buffer<ScoredPiece>& pieces = recipe.pieces;
    pieces.reserve(std::min<std::size_t>(model_["vocab"].size(), max_vocabulary_size));
    vocabulary_.reserve(pieces.capacity());
    model_["vocab"].each_element([&](JsonValue entry) {
      const auto text = entry.at(0).text();
      const auto score = as_hugging_face_reads(entry.at(1));
      if (!text || !score) file_.fail("each piece must be a pair of a string and a score");
      pieces.push_back({append_piece(file_, *text, *score, vocabulary_), false, *score});
    });
    index_pieces(file_, vocabulary_);
    if (!model_["unk_id"]) file_.refuse("Unigram without an unk_id");
    const std::uint64_t unknown = model_["unk_id"].count().value_or(UINT64_MAX);
    if (unknown >= pieces.size()) file_.fail("\"unk_id\" is not the id of a piece");
    recipe.unknown = static_cast<TokenId>(unknown);
    recipe.has_byte_fallback = has_byte_fallback();
    unknown_ = vocabulary_[recipe.unknown];
    return recipe;
  }

  const SourceFile& file_;
  JsonValue model_;
  TokenizerDefinition& definition_;
  Vocabulary& vocabulary_;
  std::string unknown_;
};

void read_added_tokens(const SourceFile& file, JsonValue list, TokenizerDefinition& definition) {
  if (list && !list.is_array()) file.fail("\"added_tokens\" must be an array");
  std::vector<AddedToken> tokens;
  list.each_element(
      [&](JsonValue token) { tokens.push_back(read_added_token(file, token, token["id"].count())); });
  add_tokens(file, std::move(tokens), definition);
}

}  // namespace

Roles read_tokenizer_json(const SourceFile& file, JsonValue root, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  read_normalizer(file, root["normalizer"], definition);
  const bool byte_level = read_pre_tokenizer(file, root["pre_tokenizer"], definition);
  read_decoder(file, root["decoder"], definition);
  ModelReader model(file, root["model"], definition);
  loading.set_model(model.read(byte_level), definition.vocabulary);
  PerRole<std::string> roles;
  roles[Role::unk] = model.unknown_token();
  read_added_tokens(file, root["added_tokens"], definition);
  read_post_processor(file, root["post_processor"], definition);
  if (definition.template_prefix.size() == 1 && definition.template_suffix.size() == 1) {
    roles[Role::cls] = definition.vocabulary[definition.template_prefix[0]];
    roles[Role::sep] = definition.vocabulary[definition.template_suffix[0]];
  }
  return loading.find_roles(roles);
}

}  // namespace tokenloom
