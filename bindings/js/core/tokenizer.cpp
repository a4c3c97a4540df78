// These are plain exports. Embind's call would cost as much as encoding a short text, and its set-up a tenth
// of a page's way to the first id. The facade writes their input into `staging.texts.bytes`.

#include "core/tokenizer.hpp"

#include <emscripten/em_macros.h>

#include "base/concat.hpp"
#include "core/guard.hpp"
#include "store/token_batch.hpp"
#include "tokenizer/compiled/write.hpp"
#include "tokenizer/stream_decoder.hpp"

namespace tokenloom::js {
namespace {

/// What goes to and from the facade. No call is interrupted by another, so all tokenizers share it.
struct Staging {
  TextBatch texts;
  TokenizerFiles files;
  IdBatch narrow;
  Buffer<TokenId> ids;
  std::string text;
};
Staging staging;

template <typename Range>
const Answer* answer_with(const Range& values) {
  static Answer answer;
  answer = {values.data(), values.size()};
  return &answer;
}

const Answer* answer_text(std::string text) { return answer_with(staging.text = std::move(text)); }

std::string_view staged_text(std::size_t byte_count) { return {staging.texts.bytes.data(), byte_count}; }

std::span<const TokenId> staged_ids(std::size_t count) {
  return {reinterpret_cast<const TokenId*>(staging.texts.bytes.data()), count};
}

/// Staged texts are followed by where each ends.
const TextBatch& take_texts(std::size_t byte_count, std::size_t count) {
  TextBatch& texts = staging.texts;
  texts.bytes.resize(byte_count);
  texts.ends.resize(count);
  std::copy_n(texts.bytes.end(), count * sizeof(std::uint32_t), reinterpret_cast<char*>(texts.ends.data()));
  return texts;
}

/// From `first` on, the texts are names and values in turn.
Arguments pairs_in(const TextBatch& texts, std::size_t first) {
  Arguments pairs;
  for (std::size_t index = first; index + 1 < texts.size(); index += 2)
    pairs.emplace_back(texts[index], texts[index + 1]);
  return pairs;
}

/// The texts are the folder and the chosen file's name, and then the options.
TokenizerOptions take_recipe(std::size_t byte_count, std::size_t count) {
  const TextBatch& texts = take_texts(byte_count, count);
  staging.files.folder = texts[0];
  staging.files.chosen = texts[1];
  return TokenizerOptions::parse(pairs_in(texts, 2));
}

/// Fills `staging.ids`, and leaves each text's count in `staging.narrow.lengths`.
void encode_staged(TokenizerHandle& handle, bool framed) {
  const Tokenizer& tokenizer = *handle.tokenizer;
  if (!handle.encoder) handle.encoder.emplace(handle.tokenizer);
  try {
    handle.encoder->encode(staging.texts, staging.narrow);
  } catch (...) {
    // After running out of memory, the page needs that of the word cache.
    handle.encoder.reset();
    throw;
  }
  const unsigned width = id_bytes(tokenizer);
  std::string_view rest = bytes_of(staging.narrow.ids);
  staging.ids.clear();
  if (!framed) return append_widened(staging.ids, rest, width);
  for (std::uint32_t& length : staging.narrow.lengths) {
    const std::size_t start = staging.ids.size();
    staging.ids.append(tokenizer.template_prefix());
    append_widened(staging.ids, rest.substr(0, length * width), width);
    staging.ids.append(tokenizer.template_suffix());
    rest.remove_prefix(length * width);
    length = staging.ids.size() - start;
  }
}

/// Fills `staging.ids` with all ids, then all starts, ends and word numbers. Places count UTF-16 units.
void align_staged(TokenizerHandle& handle, std::string_view text) {
  if (!handle.aligner) handle.aligner.emplace(handle.tokenizer);
  const std::vector<AlignedToken> tokens = handle.aligner->align(text);
  Buffer<std::uint32_t> units;
  units.push_back(0);
  for (const std::uint8_t byte : text)
    units.push_back(units.back() + ((byte & 0xC0) != 0x80) + (byte >= 0xF0));
  const std::size_t count = tokens.size();
  staging.ids.resize(count * 4);
  for (std::size_t index = 0; index < count; ++index) {
    staging.ids[index] = tokens[index].id;
    staging.ids[count + index] = units[tokens[index].begin];
    staging.ids[(2 * count) + index] = units[tokens[index].end];
    staging.ids[(3 * count) + index] = tokens[index].word;
  }
}

std::size_t checked_size(double byte_count) {
  if (byte_count > PTRDIFF_MAX) throw std::bad_alloc();
  return static_cast<std::size_t>(byte_count);
}

}  // namespace

extern "C" {

/// Room for the facade to write into, keeping what it has written so far.
EMSCRIPTEN_KEEPALIVE const Answer* reserve_staging(std::size_t kept, double byte_count) {
  return guard([&] {
    Bytes& bytes = staging.texts.bytes;
    bytes.resize(kept);
    bytes.reserve(checked_size(byte_count));
    return answer_with(staged_text(bytes.capacity()));
  });
}

EMSCRIPTEN_KEEPALIVE void free_staging() { const Staging old = std::exchange(staging, {}); }

/// The texts are the chosen file's name, and then each name that has been tried and "true" if it exists.
EMSCRIPTEN_KEEPALIVE const Answer* next_file(std::size_t byte_count, std::size_t count) {
  return guard([&] {
    const TextBatch& texts = take_texts(byte_count, count);
    std::map<std::string, bool> tried;
    for (const auto& [name, exists] : pairs_in(texts, 1)) tried[name] = exists == "true";
    const std::vector<std::string> names = next_tokenizer_files(texts[0], tried);
    return answer_text(names.empty() ? "" : names.front());
  });
}

/// Room for the contents of the file whose name is staged.
EMSCRIPTEN_KEEPALIVE const Answer* add_file(std::size_t name_bytes, double byte_count) {
  return guard([&] {
    std::string& bytes = staging.files.contents[std::string(staged_text(name_bytes))];
    // `resize` would first write zeros, a byte at a time.
    bytes.resize_and_overwrite(checked_size(byte_count), [](char*, std::size_t size) { return size; });
    return answer_with(bytes);
  });
}

EMSCRIPTEN_KEEPALIVE TokenizerHandle* load_tokenizer(std::size_t byte_count, std::size_t count) {
  return guard(
      [&] { return new TokenizerHandle{Tokenizer::load(staging.files, take_recipe(byte_count, count))}; });
}

EMSCRIPTEN_KEEPALIVE const Answer* compile_files(std::size_t byte_count, std::size_t count) {
  return guard([&] { return answer_text(compile_tokenizer(staging.files, take_recipe(byte_count, count))); });
}

EMSCRIPTEN_KEEPALIVE void free_tokenizer(const TokenizerHandle* handle) { delete handle; }

/// A line each for the size, the fingerprint, and the roles, as in "cls=101 ". The description follows.
EMSCRIPTEN_KEEPALIVE const Answer* describe(const TokenizerHandle* handle) {
  return guard([&] {
    const Tokenizer& tokenizer = *handle->tokenizer;
    std::string roles;
    for (const Role role : all_roles) {
      if (const std::optional<TokenId> id = tokenizer.find_role(role))
        roles += concat(name_of(role), '=', *id, ' ');
    }
    return answer_text(
        concat(tokenizer.size(), '\n', tokenizer.fingerprint(), '\n', roles, '\n', tokenizer.description()));
  });
}

/// -1 if there is none.
EMSCRIPTEN_KEEPALIVE TokenId id_of(const TokenizerHandle* handle, std::size_t byte_count) {
  return handle->tokenizer->id_of(staged_text(byte_count)).value_or(no_token);
}

/// Null if there is none.
EMSCRIPTEN_KEEPALIVE const Answer* token_of(const TokenizerHandle* handle, TokenId id) {
  const std::optional<std::string_view> token = handle->tokenizer->token_of(id);
  return token ? answer_with(*token) : nullptr;
}

EMSCRIPTEN_KEEPALIVE bool is_special(const TokenizerHandle* handle, TokenId id) {
  return handle->tokenizer->is_special(id);
}

EMSCRIPTEN_KEEPALIVE const Answer* encode_one(TokenizerHandle* handle, std::size_t byte_count, bool framed) {
  return guard([&] {
    staging.texts.bytes.resize(byte_count);
    staging.texts.ends.assign(1, byte_count);
    encode_staged(*handle, framed);
    return answer_with(staging.ids);
  });
}

/// All ids, a zero, and where each text's ids end.
EMSCRIPTEN_KEEPALIVE const Answer* encode_batch(TokenizerHandle* handle, std::size_t byte_count,
                                                std::size_t count, bool framed) {
  return guard([&] {
    take_texts(byte_count, count);
    encode_staged(*handle, framed);
    staging.ids.push_back(0);
    for (const std::uint32_t length : staging.narrow.lengths)
      staging.ids.push_back(staging.ids.back() + length);
    return answer_with(staging.ids);
  });
}

EMSCRIPTEN_KEEPALIVE const Answer* align(TokenizerHandle* handle, std::size_t byte_count) {
  return guard([&] {
    align_staged(*handle, staged_text(byte_count));
    return answer_with(staging.ids);
  });
}

EMSCRIPTEN_KEEPALIVE const Answer* decode(const TokenizerHandle* handle, std::size_t count,
                                          bool skip_special) {
  return guard([&] {
    staging.text.clear();
    handle->tokenizer->decode_unrepaired(staged_ids(count), skip_special, staging.text);
    return answer_with(staging.text);
  });
}

EMSCRIPTEN_KEEPALIVE StreamDecoder* open_stream(const TokenizerHandle* handle, bool skip_special) {
  return guard([&] { return new StreamDecoder(handle->tokenizer, skip_special); });
}

EMSCRIPTEN_KEEPALIVE const Answer* push_ids(StreamDecoder* stream, std::size_t count, bool last) {
  return guard([&] {
    staging.text.clear();
    stream->push(staged_ids(count), staging.text);
    if (last) stream->finish(staging.text);
    return answer_with(staging.text);
  });
}

EMSCRIPTEN_KEEPALIVE void free_stream(const StreamDecoder* stream) { delete stream; }

}  // extern "C"
}  // namespace tokenloom::js
