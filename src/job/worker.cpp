#include "job/worker.hpp"

#include <numeric>

#include "base/compact_build.hpp"
#include "base/json.hpp"
#include "corpus/cells.hpp"
#include "corpus/lines.hpp"
#include "corpus/text_parser.hpp"
#include "corpus/tsv_parser.hpp"
#include "corpus/whole_lines.hpp"
#include "format/id_lines.hpp"

namespace tokenloom {

Worker::Worker(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer,
               std::shared_ptr<SharedCache> shared_cache, std::uint64_t expected_bytes)
    : options_(std::move(options)),
      tokenizer_(std::move(tokenizer)),
      shared_cache_(std::move(shared_cache)),
      expected_bytes_(expected_bytes),
      json_lines_(options_.corpus.text_field) {
  if (options_.append_eos) end_token_.push_back(tokenizer_->role(Role::eos));
}

void Worker::run(Task& task, Result& result) {
  result.place = task.place;
  result.report = {};
  result.counts = {};
  result.tokens.clear();
  result.printed.clear();
  result.words = {};
  switch (task.kind) {
    case Task::Kind::nothing:
      return;
    case Task::Kind::text:
    case Task::Kind::json_lines:
    case Task::Kind::tsv_start:
    case Task::Kind::tsv:
    case Task::Kind::cells:
      if (task.kind != Task::Kind::cells) unify_line_ends(task.block);
      if (options_.kind == JobKind::train) return count_words(task, result);
      read_block(task, result);
      return use_tokens(result);
    case Task::Kind::tokens:
      std::swap(result.tokens, task.tokens);
      // A store may hold sentences, and end tokens, which are the objective's to add.
      if (const std::optional<TokenId> end = tokenizer_->find_role(Role::eos);
          end && options_.makes_examples())
        result.tokens.drop_end_tokens(*end, options_.id_range(*tokenizer_).id_bytes);
      if (options_.kind == JobKind::causal) result.tokens.join_sequences();
      return use_tokens(result);
    case Task::Kind::window:
      if (!is_compact_build()) result.window = window_counter_.count(objective(), task.window);
      return;
    case Task::Kind::rows:
      return render_rows(task.rows, result);
    case Task::Kind::drain:
      if (counter_) counter_->drain(result.words);
      return counter_.reset();
  }
}

void Worker::read_block(Task& task, Result& result) {
  if (options_.kind == JobKind::decode) {
    result.report = parse_id_lines(bytes_of(task.block), *tokenizer_, result.tokens);
    return;
  }
  parse_documents(task, result);
  if (!encoder_) encoder_.emplace(tokenizer_, shared_cache_).expect(expected_bytes_);
  encoder_->encode(documents_.texts, result.tokens.sequences);
  result.tokens.document_sizes.swap(documents_.document_sizes);
  result.tokens.weights.swap(documents_.weights);
}

void Worker::parse_documents(const Task& task, Result& result) {
  const CorpusOptions& corpus = options_.corpus;
  const bool of_dialogues = corpus.records == Records::dialogues;
  const bool is_tsv = task.kind == Task::Kind::tsv_start || task.kind == Task::Kind::tsv;
  // A table's cells are cut into sentences as JSON records are.
  const InputFormat format = task.kind == Task::Kind::text ? InputFormat::text
                             : is_tsv                      ? InputFormat::tsv
                                                           : InputFormat::jsonl;
  documents_.clear();
  DocumentBuilder builder = of_dialogues ? DocumentBuilder::of_dialogues(documents_)
                                         : DocumentBuilder(documents_, corpus.sentence_rule(format));
  if (format == InputFormat::text) {
    result.report = parse_text(bytes_of(task.block), corpus.documents, builder);
  } else if (!is_compact_build() && task.kind == Task::Kind::cells) {
    result.report = parse_cells(bytes_of(task.block), builder);
  } else if (!is_tsv) {
    result.report = json_lines_.parse(task.block, builder);
  } else {
    TsvRules rules{.quoted = corpus.quoted.value_or(false)};
    if (task.kind == Task::Kind::tsv_start) rules.header = corpus.header;
    if (of_dialogues) rules.turns = options_.dialogue.turns;
    result.report = parse_tsv(bytes_of(task.block), rules, builder, result.counts);
  }
}

void Worker::count_words(Task& task, Result& result) {
  if (task.kind == Task::Kind::text) {
    documents_.clear();
    result.report = take_whole_lines(task.block, documents_.texts);
  } else {
    parse_documents(task, result);
  }
  const TextBatch& texts = documents_.texts;
  result.counts[Counter::documents] = std::max(texts.size(), documents_.document_sizes.size());
  result.counts[Counter::bad_records] = result.report.bad_records;
  result.counts[Counter::text_bytes] = texts.bytes.size();
  if (!counter_) counter_ = std::make_unique<WordCounter>();
  counter_->count(texts);
  if (counter_->is_full()) counter_->drain(result.words);
}

void Worker::use_tokens(Result& result) {
  TokenBatch& tokens = result.tokens;
  const unsigned width = options_.id_range(*tokenizer_).id_bytes;
  // A turn that is only a weight still takes its place.
  const std::uint64_t empty_sequences = tokens.weights.empty() ? tokens.drop_empty_sequences() : 0;
  if (options_.corpus.sentences) result.counts[Counter::empty_sentences] = empty_sequences;
  result.counts[Counter::bad_records] = result.report.bad_records;
  if (options_.add_special_tokens) {
    tokens.frame_documents(tokenizer_->template_prefix(), tokenizer_->template_suffix(), true, width);
  }
  tokens.frame_documents({}, end_token_, false, width);
  tokens.count(*tokenizer_, width, result.counts);

  if (options_.writes_files()) return;
  if (options_.kind == JobKind::decode) {
    print_texts(result);
  } else {
    append_id_lines(tokens, width, options_.corpus.sentences.has_value(), result.printed);
  }
  tokens.clear();
}

void Worker::print_texts(Result& result) {
  Buffer<TokenId> ids;
  append_widened(ids, bytes_of(result.tokens.sequences.ids), id_bytes(*tokenizer_));
  std::span<const TokenId> rest = ids;
  std::string text;
  result.tokens.each_document([&](std::span<const std::uint32_t> lengths) {
    const std::size_t length = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
    text.clear();
    tokenizer_->decode(rest.first(length), options_.skip_special_tokens, text);
    rest = rest.subspan(length);
    if (options_.text_format == TextFormat::jsonl) {
      const JsonWriter record;
      record.root().text("text", text);
      text = record.compact();
    }
    result.printed.append(text);
    result.printed.push_back('\n');
  });
}

Objective& Worker::objective() {
  if (!objective_) {
    // Tokenizing is over, and the word cache goes with its last encoder.
    encoder_.reset();
    objective_ = make_objective(options_, tokenizer_);
    format_ = make_format(options_.format, objective_->layout());
  }
  return *objective_;
}

void Worker::render_rows(const RowBatch& rows, Result& result) {
  if (!is_compact_build()) window_counter_ = {};
  render_columns(objective(), rows, options_.mlm.epoch, columns_, result.counts);
  format_->encode(columns_, rows.plan.rows.size(), result.pieces);
}

}  // namespace tokenloom
