#include "core/tokenizer.hpp"

#include <emscripten/em_macros.h>

#include "core/convert.hpp"
#include "store/token_batch.hpp"
#include "tokenizer/compiled/write.hpp"
#include "tokenizer/stream_decoder.hpp"

namespace tokenloom::js {
namespace {

/// What goes to and from the facade. No call is interrupted by another, so all tokenizers share it.
struct Staging {
  TextBatch texts;
  IdBatch narrow;
  Buffer<TokenId> ids;
  std::string text;
};
Staging staging;

val next_files(const std::string& chosen, const val& tried_pairs) {
  std::map<std::string, bool> tried;
  for (const auto& [name, exists] : arguments_from(tried_pairs)) tried[name] = exists == "true";
  val names = val::array();
  for (const std::string& name : next_tokenizer_files(chosen, tried)) names.call<void>("push", name);
  return names;
}

TokenizerFiles files_from(const val& source) {
  TokenizerFiles files{source["folder"].as<std::string>(), source["chosen"].as<std::string>()};
  const val contents = source["contents"];
  for (unsigned index = 0; index < contents["length"].as<unsigned>(); ++index) {
    std::string& bytes = files.contents[contents[index][0].as<std::string>()];
    const val given = contents[index][1];
    // libc++'s own, since `resize` would first write zeros, a byte at a time.
    bytes.__resize_default_init(given["length"].as<std::size_t>());
    byte_view(bytes).call<void>("set", given);
  }
  return files;
}

std::shared_ptr<TokenizerHandle> load(const val& source, const val& arguments) {
  const TokenizerOptions options = TokenizerOptions::parse(arguments_from(arguments));
  return std::make_shared<TokenizerHandle>(TokenizerHandle{Tokenizer::load(files_from(source), options)});
}

val compile(const val& source, const val& arguments) {
  const TokenizerOptions options = TokenizerOptions::parse(arguments_from(arguments));
  return byte_view(compile_tokenizer(files_from(source), options)).call<val>("slice");
}

/// Not as JSON, whose writer V8 would have to compile for this alone.
val describe(TokenizerHandle& handle) {
  const Tokenizer& tokenizer = *handle.tokenizer;
  val roles = val::object();
  for (const Role role : all_roles) {
    if (const std::optional<TokenId> id = tokenizer.find_role(role)) roles.set(std::string(name_of(role)), *id);
  }
  val facts = val::object();
  facts.set("address", reinterpret_cast<std::uintptr_t>(&handle));
  facts.set("size", tokenizer.size());
  facts.set("description", tokenizer.description());
  facts.set("fingerprint", tokenizer.fingerprint());
  facts.set("specialIds", roles);
  return facts;
}

val id_of(TokenizerHandle& handle, const std::string& token) {
  const std::optional<TokenId> id = handle.tokenizer->id_of(token);
  return id ? val(*id) : val();
}

val token_of(TokenizerHandle& handle, TokenId id) {
  const std::optional<std::string_view> token = handle.tokenizer->token_of(id);
  return token ? byte_view(*token) : val();
}

bool is_special(TokenizerHandle& handle, TokenId id) { return handle.tokenizer->is_special(id); }

val decode(TokenizerHandle& handle, const val& ids, bool skip_special) {
  copy_from(ids, staging.ids);
  staging.text.clear();
  handle.tokenizer->decode_unrepaired(staging.ids, skip_special, staging.text);
  return byte_view(staging.text);
}

std::shared_ptr<StreamDecoder> decode_stream(TokenizerHandle& handle, bool skip_special) {
  return std::make_shared<StreamDecoder>(handle.tokenizer, skip_special);
}

val push_ids(StreamDecoder& stream, const val& ids, bool last) {
  copy_from(ids, staging.ids);
  staging.text.clear();
  stream.push(staging.ids, staging.text);
  if (last) stream.finish(staging.text);
  return byte_view(staging.text);
}

/// Of the staged text: all ids, then all starts, ends and word numbers. Places count UTF-16 units.
val align(TokenizerHandle& handle, std::size_t byte_count) {
  if (!handle.aligner) handle.aligner.emplace(handle.tokenizer);
  const std::string_view text(staging.texts.bytes.data(), byte_count);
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
  return view_of(staging.ids);
}

/// Room for the facade to write text into, keeping what it has written so far.
val reserve_text(std::size_t kept, double byte_count) {
  if (byte_count > PTRDIFF_MAX) throw std::bad_alloc();
  Bytes& bytes = staging.texts.bytes;
  bytes.resize(kept);
  bytes.reserve(static_cast<std::size_t>(byte_count));
  return byte_view({bytes.data(), bytes.capacity()});
}

void free_staging() { const Staging old = std::exchange(staging, {}); }

/// Fills `staging.ids`, and leaves each text's count in `staging.narrow.lengths`.
void encode_staged(TokenizerHandle& handle, bool framed) {
  const Tokenizer& tokenizer = *handle.tokenizer;
  if (!handle.encoder) handle.encoder.emplace(handle.tokenizer);
  try {
    handle.encoder->encode(staging.texts, staging.narrow);
  } catch (...) {
    // Running out of memory may have left its cache half changed.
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

/// Takes where each staged text ends, and overwrites that with where its ids end.
val encode_batch(TokenizerHandle& handle, const val& ends, bool framed) {
  Buffer<std::uint32_t>& staged_ends = staging.texts.ends;
  copy_from(ends, staged_ends);
  staging.texts.bytes.resize(staged_ends.empty() ? 0 : staged_ends.back());
  encode_staged(handle, framed);
  std::uint32_t end = 0;
  for (std::uint32_t& length : staging.narrow.lengths) length = end += length;
  ends.call<void>("set", view_of(staging.narrow.lengths));
  return view_of(staging.ids);
}

const void* encode_text(TokenizerHandle* handle, std::size_t byte_count, bool framed) {
  static struct {
    const TokenId* first;
    std::size_t count;
  } answer;
  staging.texts.bytes.resize(byte_count);
  staging.texts.ends.assign(1, byte_count);
  encode_staged(*handle, framed);
  answer = {staging.ids.data(), staging.ids.size()};
  return &answer;
}

}  // namespace

/// A plain export, because Embind's call would cost as much as encoding a short text.
extern "C" EMSCRIPTEN_KEEPALIVE const void* encode_one(TokenizerHandle* handle, std::size_t byte_count,
                                                       bool framed) {
  return guarded<encode_text>(handle, byte_count, framed);
}

EMSCRIPTEN_BINDINGS(tokenizer) {
  emscripten::function("nextTokenizerFiles", guarded<next_files>);
  emscripten::function("loadTokenizer", guarded<load>);
  emscripten::function("compileTokenizer", guarded<compile>);
  emscripten::function("reserveText", guarded<reserve_text>);
  emscripten::function("freeStaging", free_staging);
  emscripten::class_<StreamDecoder>("StreamDecoder")
      .smart_ptr<std::shared_ptr<StreamDecoder>>("StreamDecoderPointer")
      .function("push", guarded<push_ids>);
  emscripten::class_<TokenizerHandle>("Tokenizer")
      .smart_ptr<std::shared_ptr<TokenizerHandle>>("TokenizerPointer")
      .function("describe", guarded<describe>)
      .function("idOf", guarded<id_of>)
      .function("tokenOf", guarded<token_of>)
      .function("isSpecial", guarded<is_special>)
      .function("decode", guarded<decode>)
      .function("decodeStream", guarded<decode_stream>)
      .function("align", guarded<align>)
      .function("encodeBatch", guarded<encode_batch>);
}

}  // namespace tokenloom::js
