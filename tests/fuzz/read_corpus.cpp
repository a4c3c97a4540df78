// libFuzzer's entry: two bytes pick the options, and the rest is a corpus, compressed or not. It is read
// whole, and again in small pieces and blocks, and both must find the same.

#include <cstdlib>

#include "base/concat.hpp"
#include "base/memory_file_system.hpp"
#include "codecs/decompressors.hpp"
#include "corpus/cells.hpp"
#include "corpus/json_lines_parser.hpp"
#include "corpus/lines.hpp"
#include "corpus/open_input.hpp"
#include "corpus/text_parser.hpp"
#include "corpus/tsv_parser.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

/// Refuses a bomb, which would only be slow.
class Modest : public Decompressor {
 public:
  explicit Modest(Compression compression) : inner_(make_decompressor(compression)) {}

  bool run(std::string_view& input, std::span<char>& output, bool input_is_last) override {
    const std::size_t room = output.size();
    const bool is_whole = inner_->run(input, output, input_is_last);
    given_ += room - output.size();
    if (given_ > 20'000) throw Error(ErrorCode::limit, "too long");
    return is_whole;
  }
  Share share() const override { return inner_->share(); }

 private:
  std::unique_ptr<Decompressor> inner_;
  std::size_t given_ = 0;
};

class Files : public MemoryFileSystem {
 public:
  const Codecs* codecs() override {
    static constexpr Codecs codecs{[](Compression compression) -> std::unique_ptr<Decompressor> {
      return std::make_unique<Modest>(compression);
    }};
    return &codecs;
  }
};

BlockReport parse(BlockKind kind, Bytes& block, const CorpusOptions& options, DocumentBatch& batch) {
  const bool of_dialogues = options.records == Records::dialogues;
  DocumentBuilder builder = of_dialogues
                                ? DocumentBuilder::of_dialogues(batch)
                                : DocumentBuilder(batch, options.sentence_rule(options.format_of("")));
  if (kind == BlockKind::cells) return parse_cells(bytes_of(block), builder);
  unify_line_ends(block);
  if (kind == BlockKind::text) return parse_text(bytes_of(block), options.documents, builder);
  if (kind == BlockKind::json_lines) return JsonLinesParser(options.text_field).parse(block, builder);
  TsvRules rules{.quoted = options.quoted == true};
  if (of_dialogues) rules.turns = TurnRules{.weighted = options.header};
  Counts counts;
  return parse_tsv(bytes_of(block), rules, builder, counts);
}

std::string findings(Files& files, const Input& input, const CorpusOptions& options,
                     std::size_t block_bytes) {
  DocumentBatch batch;
  BlockReport total;
  Checksum checksum;
  for (const InputPiece& piece : cut_into_pieces(files, {&input, 1}, options, 20 * block_bytes)) {
    const OpenInput open = open_input(files, input, piece, options, block_bytes);
    for (Bytes block; open.reader->next(block);) {
      const BlockReport report = parse(open.kind, block, options, batch);
      total.line_count += report.line_count;
      total.bad_records += report.bad_records;
    }
    checksum.append(open.reader->checksum());
  }
  if (checksum != Checksum::of(files.contents(input.path))) std::abort();
  for (std::size_t index = 0; index < batch.texts.size(); ++index) {
    if (unicode::find_invalid_utf8(batch.texts[index]) != std::string_view::npos) std::abort();
  }
  return concat(total.line_count, ' ', total.bad_records, ' ', bytes_of(batch.texts.bytes),
                bytes_of(batch.texts.ends), bytes_of(batch.document_sizes));
}

CorpusOptions options_from(unsigned first, unsigned second) {
  CorpusOptions options;
  options.input_format = static_cast<InputFormat>(first % 4);
  options.records = static_cast<Records>(first / 4 % 3);
  options.documents = static_cast<DocumentEnd>(first / 12 % 3);
  if (second % 5 > 0) options.sentences = static_cast<SentenceRule>(second % 5 - 1);
  if ((second & 32) != 0) options.text_field = "a.b";
  if ((second & 64) != 0) options.header = true;
  if ((second & 128) != 0) options.quoted = options.records != Records::documents;
  return options;
}

}  // namespace
}  // namespace tokenloom

/// An archive may rightly ask for a window of gigabytes, and is told that there is no memory.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() {
  return "allocator_may_return_null=1:max_allocation_size_mb=64";
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tokenloom;
  if (size < 2) return 0;
  Files files;
  files.create("in")->write(0, {reinterpret_cast<const char*>(data) + 2, size - 2});
  const Input input{"in", Input::Kind::file, size - 2};
  const CorpusOptions options = options_from(data[0], data[1]);
  std::string whole;
  try {
    whole = findings(files, input, options, 1 << 15);
  } catch (const Error&) {
    return 0;
  }
  if (findings(files, input, options, 3 + size / 50) != whole) std::abort();
  return 0;
}
