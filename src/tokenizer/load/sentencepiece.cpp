// A .model file is a protocol buffer. The field numbers are those of SentencePiece's
// sentencepiece_model.proto.

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "base/concat.hpp"
#include "base/limits.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"

namespace tokenloom {
namespace {

/// These use the model's ids as they are, on text as it is.
constexpr std::string_view plain_classes[] = {"Llama", "CodeLlama", "Gemma", "T5", "MT5"};

enum class PieceType : std::uint8_t { normal = 1, unknown, control, user_defined, unused, byte };

struct Piece {
  std::string_view text() const { return {start, size}; }

  // There may be millions, so it is kept small.
  const char* start = nullptr;
  std::uint32_t size : 29 = 0;
  PieceType type : 3 = PieceType::normal;
  float score = 0;
};
static_assert(max_tokenizer_file_bytes <= 1U << 29);

/// What matters in a file. It borrows from it.
struct ModelFile {
  Buffer<Piece> pieces;
  std::uint64_t model_type = 1;
  bool whitespace_as_suffix = false;
  bool byte_fallback = false;
  std::string_view unknown_surface = " \u2047 ";
  std::optional<std::string_view> character_map;  ///< Empty if the normalizer, which comes last, is missing.
  bool adds_prefix = true;
  bool collapses_spaces = true;
  bool escapes_spaces = true;
  bool denormalizes = false;
};

constexpr std::uint32_t number(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}
constexpr std::uint32_t bytes(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited);
}

/// A field that has been read, whatever its type.
struct Field {
  std::uint32_t key;
  std::uint64_t value = 0;
  std::string_view text{};
};

[[gnu::always_inline]] inline std::optional<Field> next_field(protozero::pbf_reader& reader) {
  if (!reader.next()) return std::nullopt;
  Field field{reader.tag_and_type()};
  if (reader.wire_type() == protozero::pbf_wire_type::varint) {
    field.value = reader.get_uint64();
  } else if (reader.wire_type() == protozero::pbf_wire_type::fixed32) {
    field.value = reader.get_fixed32();
  } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
    const protozero::data_view view = reader.get_view();
    field.text = {view.data(), view.size()};
  } else {
    reader.skip();
  }
  return field;
}

template <typename Visit>
void each_field(std::string_view message, const Visit& visit) {
  protozero::pbf_reader reader(message.data(), message.size());
  while (const auto field = next_field(reader)) visit(*field);
}

Piece parse_piece(std::string_view message) {
  Piece piece;
  each_field(message, [&](const Field& field) {
    if (field.key == bytes(1)) {
      piece.start = field.text.data();
      piece.size = field.text.size() & ((1U << 29) - 1);
    }
    if (field.key == protozero::tag_and_type(2, protozero::pbf_wire_type::fixed32))
      piece.score = std::bit_cast<float>(static_cast<std::uint32_t>(field.value));
    if (field.key == number(3) && field.value - 1 < 6) piece.type = static_cast<PieceType>(field.value);
  });
  return piece;
}

ModelFile parse(const SourceFile& file) try {
  ModelFile model;
  // Real pieces take about 16 bytes of the file.
  model.pieces.reserve(std::min<std::size_t>(file.text().size() / 12, max_vocabulary_size));
  each_field(file.text(), [&](const Field& part) {
    if (part.key == bytes(1)) {
      checked_id(file, "a piece", model.pieces.size());
      return model.pieces.push_back(parse_piece(part.text));
    }
    if (part.key == bytes(3) && !model.character_map) model.character_map = "";
    if (part.key != bytes(2) && part.key != bytes(3) && part.key != bytes(5)) return;
    each_field(part.text, [&](const Field& field) {
      const auto is = [&](std::uint32_t message, std::uint32_t key) {
        return part.key == bytes(message) && field.key == key;
      };
      if (is(2, number(3))) model.model_type = field.value;
      if (is(2, number(24))) model.whitespace_as_suffix = field.value != 0;
      if (is(2, number(35))) model.byte_fallback = field.value != 0;
      if (is(2, bytes(44))) model.unknown_surface = field.text;
      if (is(3, bytes(2))) model.character_map = field.text;
      if (is(3, number(3))) model.adds_prefix = field.value != 0;
      if (is(3, number(4))) model.collapses_spaces = field.value != 0;
      if (is(3, number(5))) model.escapes_spaces = field.value != 0;
      if (is(5, bytes(2))) model.denormalizes = !field.text.empty();
    });
  });
  return model;
} catch (const protozero::exception&) {
  file.fail("the file is truncated, or no SentencePiece model");
}

void check_settings(const SourceFile& file, const ModelFile& model) {
  if (!model.character_map) file.fail("there are no normalizer settings; the file looks truncated");
  if (model.model_type != 1 && model.model_type != 2)
    file.refuse("a SentencePiece model of words or characters");
  if (model.whitespace_as_suffix) file.refuse("treat_whitespace_as_suffix");
  if (!model.escapes_spaces) file.refuse("turning off escape_whitespaces");
  if (model.denormalizes) file.refuse("a denormalizer");
  if (model.unknown_surface.size() > 64 ||
      unicode::find_invalid_utf8(model.unknown_surface) != std::string_view::npos)
    file.fail("unk_surface is damaged");
}

/// Pieces go through a Buffer in batches, since one check of their UTF-8 costs as much as a hundred bytes.
void append_pieces(const SourceFile& file, std::span<const Piece> pieces, Vocabulary& vocabulary) {
  Bytes lines;
  for (std::size_t next = 0, end = 0; next < pieces.size();) {
    lines.clear();
    for (; end < pieces.size() && lines.size() < 4096; ++end) {
      lines.append(pieces[end].text());
      lines.push_back('\n');
    }
    const std::size_t invalid = unicode::find_invalid_utf8(bytes_of(lines));
    for (std::size_t offset = 0; next < end; offset += pieces[next++].size + 1) {
      if (invalid < offset + pieces[next].size) file.fail(concat("piece ", next, " is not UTF-8"));
      append_piece(file, {&lines[offset], pieces[next].size}, pieces[next].score, vocabulary);
    }
  }
  index_pieces(file, vocabulary);
}

/// Adds the pieces to `vocabulary`, and returns the user-defined ones.
std::vector<AddedToken> add_pieces(const SourceFile& file, const ModelFile& model, Vocabulary& vocabulary,
                                   TokenId& unknown) {
  std::vector<AddedToken> user_defined;
  vocabulary.reserve(model.pieces.size());
  append_pieces(file, model.pieces, vocabulary);
  for (TokenId id = 0; id < model.pieces.size(); ++id) {
    const Piece& piece = model.pieces[id];
    if (piece.type == PieceType::user_defined) user_defined.push_back({std::string(piece.text()), id});
    if (piece.type == PieceType::unused && model.model_type == 2) file.refuse("BPE with unused pieces");
    if (piece.type == PieceType::unknown && std::exchange(unknown, id) != no_token)
      file.fail("there are two unknown pieces");
  }
  if (unknown == no_token) file.fail("there is no unknown piece");
  for (const TokenId id : model.byte_fallback ? find_fallback_tokens(vocabulary) : std::vector<TokenId>()) {
    if (id == no_token || model.pieces[id].type != PieceType::byte)
      file.fail("byte fallback lacks some byte pieces");
  }
  return user_defined;
}

/// Those that the model cuts words into. In BPE the user-defined ones never merge.
Buffer<ScoredPiece> scored_pieces(const ModelFile& model) {
  Buffer<ScoredPiece> pieces;
  pieces.reserve(model.pieces.size());
  for (TokenId id = 0; id < model.pieces.size(); ++id) {
    const Piece& piece = model.pieces[id];
    if (piece.type == PieceType::normal) pieces.push_back({id, false, piece.score});
    if (piece.type == PieceType::user_defined && model.model_type == 1)
      pieces.push_back({id, true, static_cast<float>(0.1 * static_cast<double>(piece.text().size() - 1))});
  }
  return pieces;
}

}  // namespace

void read_sentencepiece_model(const SourceFile& file, const Loading& loading, const Vocabulary* dictionary) {
  using Kind = ModelRecipe::Kind;
  TokenizerDefinition& definition = loading.definition;
  const ModelFile model = parse(file);
  check_settings(file, model);
  Vocabulary& vocabulary = dictionary != nullptr ? definition.inner_vocabulary : definition.vocabulary;
  ModelRecipe recipe{.kind = model.model_type == 2 ? Kind::sentencepiece_bpe : Kind::sentencepiece_unigram,
                     .has_byte_fallback = model.byte_fallback};
  recipe.user_defined =
      std::make_shared<AddedTokenMatcher>(add_pieces(file, model, vocabulary, recipe.unknown), false);
  recipe.pieces = scored_pieces(model);
  recipe.piece_count = vocabulary.size();
  const auto marks = vocabulary.find(space_mark);
  definition.stops_at_space_marks =
      tokens_stop_at_space_marks(vocabulary) && model.pieces[*marks].type == PieceType::normal;
  // A dictionary is asked for the text of unknown characters, and may have it.
  for (TokenId id = fairseq_implied_count; dictionary != nullptr && id < dictionary->size(); ++id) {
    if (!dictionary->has(id) || vocabulary.find((*dictionary)[id]) || model.byte_fallback) continue;
    // A run of unknown characters cannot start with a character that is a piece.
    const std::string_view symbol = (*dictionary)[id];
    const auto first =
        vocabulary.find(symbol.substr(0, symbol.empty() ? 0 : unicode::decode(&symbol.front()).size));
    if (first && *first < model.pieces.size() && model.pieces[*first].type == PieceType::normal) continue;
    vocabulary.add(symbol, checked_id(file, symbol, vocabulary.size()));
  }

  NormalizerStep& normalizing = definition.normalizer.steps.emplace_back();
  normalizing.kind = NormalizerStep::Kind::sentencepiece;
  normalizing.sentencepiece = {std::make_shared<CharacterMap>(*model.character_map), recipe.user_defined,
                               model.adds_prefix, model.collapses_spaces};
  definition.decoder.steps = {
      {.kind = DecoderStep::Kind::sentencepiece,
       .text = std::string(model.unknown_surface),
       .pattern = {vocabulary[recipe.unknown], TextPattern::Dialect::literal},
       .start = model.collapses_spaces ? UINT64_MAX : std::uint64_t{model.adds_prefix}}};
  for (TokenId id = 0; dictionary == nullptr && id < model.pieces.size(); ++id) {
    const Piece& piece = model.pieces[id];
    if (piece.type == PieceType::control || piece.type == PieceType::unknown)
      definition.added_tokens.push_back({std::string(piece.text()), id, true});
  }
  loading.set_model(std::move(recipe), vocabulary);
}

Roles read_sentencepiece(const SourceFile& file, bool chosen, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  read_sentencepiece_model(file, loading, nullptr);
  // Other classes renumber the pieces or change the text first. Whoever names the file itself wants its own
  // ids.
  if (!chosen) loading.configuration.require_class(plain_classes);
  if (loading.configuration.has_class(plain_classes)) loading.configuration.read_added_tokens(definition);
  PerRole<std::string> defaults;
  defaults[Role::unk] = definition.decoder.steps[0].pattern.source();
  Roles roles = loading.find_roles(defaults);
  // The file has no template. Llama's family starts a text with <s>, and T5's, which has none, ends it with
  // </s>.
  const auto& [start, end] = std::pair(roles[Role::bos].id, roles[Role::eos].id);
  if (start && loading.configuration.flag("add_bos_token").value_or(true))
    definition.template_prefix = {*start};
  if (end && loading.configuration.flag("add_eos_token").value_or(!start))
    definition.template_suffix = {*end};
  definition.pair_template.clear();
  for (const std::uint32_t type : {0, 1}) {
    for (const TokenId id : definition.template_prefix) definition.pair_template.push_back({id, type});
    definition.pair_template.push_back({{}, type});
    for (const TokenId id : definition.template_suffix) definition.pair_template.push_back({id, type});
  }
  return roles;
}

}  // namespace tokenloom
