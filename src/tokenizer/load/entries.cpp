#include "tokenizer/load/entries.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/unigram.hpp"

namespace tokenloom {
namespace {

void check_free(const SourceFile& file, std::string_view token, TokenId id, Vocabulary& vocabulary) {
  if (!vocabulary.has(id)) [[likely]]
    return;
  // The id's token may have been listed again, which frees it.
  vocabulary.index_appended();
  if (vocabulary.has(id))
    file.fail(concat(in_quotes(vocabulary[id]), " and ", in_quotes(token), " both have the id ", id));
}

}  // namespace

TokenId checked_id(const SourceFile& file, std::string_view token, std::optional<std::uint64_t> id,
                   std::uint64_t line) {
  if (!id) file.fail(concat("the id of ", in_quotes(token), " must be a whole number from 0"), line);
  if (*id >= max_vocabulary_size) {
    file.fail(concat(in_quotes(token), " has the id ", *id, ", but ids must be below ", max_vocabulary_size),
              line, ErrorCode::limit);
  }
  return static_cast<TokenId>(*id);
}

void read_vocabulary(const SourceFile& file, JsonValue object, Vocabulary& vocabulary) {
  if (!object.is_object() || object.size() == 0)
    file.fail("the vocabulary must be an object of tokens and their ids");
  vocabulary.reserve(std::min<std::size_t>(object.size(), max_vocabulary_size));
  object.each_member([&](std::string_view token, JsonValue number) {
    const TokenId id = checked_id(file, token, number.count());
    check_free(file, token, id, vocabulary);
    vocabulary.append(token, id);
  });
  vocabulary.index_appended();
}

TokenId append_piece(const SourceFile& file, std::string_view piece, double score, Vocabulary& vocabulary) {
  const TokenId id = checked_id(file, piece, vocabulary.size());
  if (piece.size() > Unigram::max_piece_bytes)
    file.fail(concat("piece ", id, " passes the limit of ", Unigram::max_piece_bytes, " bytes"), 0,
              ErrorCode::limit);
  if (piece.empty() || std::isnan(score) || std::abs(score) > Unigram::max_score)
    file.fail(concat("piece ", id, " is empty or has no usable score"));
  vocabulary.append(piece, id);
  return id;
}

void index_pieces(const SourceFile& file, Vocabulary& vocabulary) {
  if (const auto repeat = vocabulary.index_appended())
    file.fail(concat("the piece ", in_quotes(vocabulary[*repeat]), " is there twice"));
}

std::optional<unsigned> find_byte_without_token(const Vocabulary& vocabulary) {
  for (unsigned byte = 0; byte <= 0xF4; ++byte) {
    std::string token;
    unicode::append(token, byte_spellings[byte]);
    if (byte != 0xC0 && byte != 0xC1 && !vocabulary.find(token)) return byte;
  }
  return std::nullopt;
}

void check_byte_tokens(const SourceFile& file, const Vocabulary& vocabulary) {
  const auto byte = find_byte_without_token(vocabulary);
  if (!byte) return;
  std::string token;
  unicode::append(token, byte_spellings[*byte]);
  file.fail(concat("the vocabulary has no token ", in_quotes(token), " for the byte 0x", to_hex(*byte, 2),
                   ", so it is damaged or not byte-level"));
}

AddedToken read_added_token(const SourceFile& file, JsonValue object, std::optional<std::uint64_t> id) {
  const std::string_view content = file.text(object, "content", "");
  if (content.empty()) file.fail("an added token has no content");
  const bool special = file.flag(object, "special", false);
  return {.content = std::string(content),
          .id = checked_id(file, content, id),
          .special = special,
          .single_word = file.flag(object, "single_word", false),
          .lstrip = file.flag(object, "lstrip", false),
          .rstrip = file.flag(object, "rstrip", false),
          .normalized = file.flag(object, "normalized", !special)};
}

void add_tokens(const SourceFile& file, std::vector<AddedToken> tokens, TokenizerDefinition& definition) {
  Vocabulary& vocabulary = definition.vocabulary;
  for (AddedToken& token : tokens) {
    // Hugging Face ignores the stated id and numbers new tokens itself. Where the two differ, neither can be
    // trusted.
    const auto known = vocabulary.find(token.content);
    const TokenId expected = known.value_or(vocabulary.token_count());
    if (token.id != expected) {
      file.fail(concat("the added token ", in_quotes(token.content), " has the id ", token.id,
                       known ? ", but the vocabulary gives it " : ", but the next free id is ", expected));
    }
    if (!known) {
      check_free(file, token.content, token.id, vocabulary);
      vocabulary.add(token.content, token.id);
    }
    definition.added_tokens.push_back(std::move(token));
  }
}

}  // namespace tokenloom
