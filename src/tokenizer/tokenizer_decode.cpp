// Tokenizer's decoding. The decoder's steps define the text. A table made from them gives most of it faster.

#include <algorithm>

#include "tokenizer/decode_table.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/tokenizer.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

std::string_view Tokenizer::decoded_spelling(TokenId id) const {
  const auto respelled = respelled_.find(id);
  return respelled != respelled_.end() ? respelled->second : definition_->vocabulary[id];
}

void Tokenizer::decode_by_steps(std::span<const TokenId> ids, bool skip_special, std::string& text) const {
  std::vector<std::string_view> tokens;
  tokens.reserve(ids.size());
  for (const TokenId id : ids) {
    check_id(id);
    if (!skip_special || !is_skipped(id)) tokens.push_back(decoded_spelling(id));
  }
  definition_->decoder.decode(tokens, text);
}

const DecodeTable* Tokenizer::decode_table(std::size_t id_count) const {
  if (const DecodeTable* table = table_.find()) return table;
  if (!definition_->decoder.is_piecewise()) return nullptr;
  // Only the call that passes the mark makes it. Other threads go on without it meanwhile.
  const std::uint64_t mark = size() / 4;
  const std::uint64_t before = ids_decoded_.fetch_add(id_count, std::memory_order_relaxed);
  if (before > mark || before + id_count <= mark) return nullptr;
  return &table_.get([this] {
    DecodeTable table(definition_->decoder, size());
    for (TokenId id = 0; id < size(); ++id) {
      if (definition_->vocabulary.has(id)) table.set(id, decoded_spelling(id), is_skipped(id));
    }
    return table;
  });
}

void Tokenizer::decode_unrepaired(std::span<const TokenId> ids, bool skip_special, std::string& text) const {
  const DecodeTable* table = decode_table(ids.size());
  if (table == nullptr) return decode_by_steps(ids, skip_special, text);
  // A text's start has rules of its own, so the steps take ids until they give something.
  const std::size_t start = text.size();
  std::size_t done = 0;
  while (!definition_->decoder.is_byte_level() && text.size() == start && done < ids.size()) {
    done = std::min((done * 2) + 1, ids.size());
    while (done < ids.size() && !table->closes_run(ids[done - 1], skip_special)) ++done;
    decode_by_steps(ids.first(done), skip_special, text);
  }
  done += table->append(ids.subspan(done), skip_special, text);
  if (done < ids.size()) check_id(ids[done]);
}

void Tokenizer::decode(std::span<const TokenId> ids, bool skip_special, std::string& text) const {
  const std::size_t start = text.size();
  decode_unrepaired(ids, skip_special, text);
  if (!definition_->decoder.is_byte_level()) return;
  const std::size_t invalid = unicode::find_invalid_utf8(std::string_view(text).substr(start));
  if (invalid == std::string_view::npos) return;
  const std::string rest = text.substr(start + invalid);
  text.resize(start + invalid);
  unicode::append_lossy(text, rest);
}

}  // namespace tokenloom
