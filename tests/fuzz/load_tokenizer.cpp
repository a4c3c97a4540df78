// libFuzzer's entry: the first byte picks a form, and the rest are its files with "\f\f" between them.
// Whatever loads must also encode, align and decode, and be the same once compiled. A compiled form gets the
// checksum that it needs.

#include <array>
#include <cstdlib>

#include "base/error.hpp"
#include "tokenizer/alignment.hpp"
#include "tokenizer/compiled/write.hpp"
#include "tokenizer/encoder.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/word_starts.hpp"

namespace tokenloom {
namespace {

/// In the order of load_tokenizer_seeds.py.
constexpr const char* forms[][2] = {{"tokenizer.json", "tokenizer_config.json"},
                                    {"spiece.model", "tokenizer_config.json"},
                                    {"own.tiktoken", "unused"},
                                    {"dict.txt", "spiece.model"},
                                    {"dict.txt", "vocab.bpe"},
                                    {"vocab.json", "merges.txt"},
                                    {"vocab.txt", "tokenizer_config.json"},
                                    {"bert.vocab", "tokenizer_config.json"},
                                    {"a.loom", "unused"}};

/// Returns all that it saw. A compiled form is believed where it says that a cut is safe.
std::string exercise(const std::shared_ptr<const Tokenizer>& tokenizer, bool checks_cuts) {
  TextBatch texts;
  texts.add(" ab  Abé\u0301 ba's 1234 語▁Ａ\x01<unk>\r\n😀 abab ");
  IdBatch out;
  Encoder(tokenizer).encode(texts, out);
  std::vector<TokenId> ids;
  for (const AlignedToken& token : Aligner(tokenizer).align(texts[0])) ids.push_back(token.id);
  if (checks_cuts && ids.size() != out.lengths[0]) std::abort();
  Buffer<std::uint32_t> starts;
  WordStarts(tokenizer).find(ids, 0, starts);
  std::string text;
  tokenizer->decode(ids, false, text);
  return text.append(bytes_of(ids)).append(bytes_of(out.ids)).append(tokenizer->fingerprint());
}

void check_compiled(const TokenizerFiles& files, const TokenizerOptions& options,
                    const std::string& seen) noexcept {
  const TokenizerFiles compiled{.chosen = "a.loom",
                                .contents = {{"a.loom", compile_tokenizer(files, options)}}};
  if (exercise(Tokenizer::load(compiled, {.allow_special = options.allow_special}), true) != seen)
    std::abort();
}

}  // namespace
}  // namespace tokenloom

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tokenloom;
  if (size == 0) return 0;
  const auto& names = forms[(data[0] & 15) % std::size(forms)];
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::size_t cut = bytes.find("\f\f");
  TokenizerFiles files{.chosen = names[0]};
  files.contents[names[0]] = bytes.substr(0, cut);
  if (cut != std::string_view::npos) files.contents[names[1]] = bytes.substr(cut + 2);
  const bool is_compiled = files.chosen.ends_with(".loom");
  std::string& main = files.contents[names[0]];
  if (is_compiled) main += bytes_of(std::array{hash_token_bytes(main)});
  const TokenizerOptions options{.allow_special = (data[0] & 16) != 0,
                                 .split_pattern = files.chosen.ends_with(".tiktoken") ? "cl100k" : ""};
  try {
    const std::string seen = exercise(Tokenizer::load(files, options), !is_compiled);
    if (!is_compiled) check_compiled(files, options, seen);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an error is the right answer to a damaged file.
  }
  return 0;
}
