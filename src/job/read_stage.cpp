// One decoder cannot feed many threads, so the compressed files after the current one are read beside it, a
// block of each in turn. Holding their text would not help, since a shard's is larger than memory. So it goes
// through the workers, and its results are held until the files before have ended. A failure to read is held
// likewise. The sink thus sees what it would see if the files were read one by one.

#include "job/read_stage.hpp"

#include "base/compact_build.hpp"
#include "base/concat.hpp"

namespace tokenloom {
namespace {

/// How much of a file's text may be read before its turn, if its results can go to disk and if they cannot.
constexpr std::uint64_t most_early_bytes = std::uint64_t{4} << 30;
constexpr std::uint64_t most_early_bytes_in_memory = std::uint64_t{16} << 20;
/// Marks the empty task whose commit releases some of the current piece's held results.
constexpr std::uint64_t release_source = UINT64_MAX;
/// Few enough that progress, Ctrl-C and the workers never wait long.
constexpr std::size_t results_per_release = 32;

/// A pipe's name, such as /dev/fd/63, is an accident of the shell.
std::string recorded_name(const Input& input, const std::string& path) {
  return input.kind == Input::Kind::stream ? "-" : base_name(path);
}

/// Cutting at line ends, unlike splitting, changes the whitespace between sentences.
bool was_cut_at_line_ends(const Manifest& manifest) {
  const JsonValue options = manifest.options();
  if (options["sentences"].text() != "auto") return options["sentences"].text() == "line";
  CorpusOptions corpus;
  corpus.sentences = SentenceRule::automatic;
  if (options["documents"].text() == "line") corpus.documents = DocumentEnd::line;
  if (const auto format = options["input_format"].text())
    corpus.input_format = format == "text" ? InputFormat::text : InputFormat::jsonl;
  return std::ranges::any_of(manifest.outcome().inputs, [&](const FileRecord& input) {
    return corpus.sentence_rule(corpus.format_of(input.name)) == SentenceRule::line;
  });
}

/// What unpacking may take. Beyond 32 cores the one thread that commits would set the pace.
Share allowance_for(const JobOptions& options, const Codecs* codecs) {
  // A dry run takes the bytes that were read for those that were tokenized.
  if (codecs == nullptr || codecs->core_count == nullptr || options.scale.dry_run) return {};
  const unsigned cores = std::min(options.threads.value_or(codecs->core_count()), 32U);
  return {cores, std::uint64_t{std::max(512U, 64 * cores)} << 20};
}

}  // namespace

std::vector<std::string> paths_of(const Input& input) {
  if (input.kind == Input::Kind::store) return {input.path + ".bin", input.path + ".idx"};
  return {input.path};
}

void PieceTally::add(const PieceReport& report) {
  const Input& input = inputs_[static_cast<std::size_t>(report.piece.input)];
  if (report.piece.begin > 0) {
    outcome_.inputs.back().checksum.append(report.checksum);
  } else {
    lines_before_ = 0;
    const std::vector<std::string> paths = paths_of(input);
    outcome_.inputs.push_back({recorded_name(input, paths[0]), report.checksum});
    if (paths.size() > 1) outcome_.inputs.push_back({recorded_name(input, paths[1]), report.index_checksum});
  }
  if (report.first_bad_line > 0 && outcome_.first_bad_record.empty()) {
    const Position position{input.shown_path(), lines_before_ + report.first_bad_line};
    outcome_.first_bad_record = Error(ErrorCode::bad_input, report.first_bad_cause, position).what();
  }
  lines_before_ += report.line_count;
}

ReadStage::ReadStage(FileSystem& files, std::vector<Input> inputs, const JobOptions& options,
                     const Tokenizer* tokenizer, bool needs_sentences, Outcome& outcome, Sink sink)
    : files_(files),
      inputs_(std::move(inputs)),
      options_(options),
      tokenizer_(tokenizer),
      sink_(std::move(sink)),
      allowance_(allowance_for(options, files.codecs())) {
  read_only(whole_pieces(inputs_),
            [tally = PieceTally(inputs_, outcome)](const PieceReport& report) mutable { tally.add(report); });
  for (const Input& input : inputs_) {
    if (input.kind == Input::Kind::store) {
      check_store(input, needs_sentences);
    } else {
      check_text(input);
    }
  }
}

void ReadStage::check_text(const Input& input) const {
  if (options_.mlm.continuation_ids)
    throw Error(ErrorCode::bad_option, "--continuation-ids is for token stores, and this is text",
                {input.path});
  if (options_.corpus.format_of(input.path) != InputFormat::tsv && options_.dialogue.turns.weighted == true) {
    throw Error(ErrorCode::bad_option, "--turn-weights is for tab-separated files, and this is not one",
                {input.shown_path()});
  }
  check_input(files_, input, options_.corpus);
}

void ReadStage::read_only(std::span<const InputPiece> pieces, PieceSink finished) {
  finished_ = std::move(finished);
  reports_.clear();
  for (const InputPiece& piece : pieces) reports_.push_back({piece});
}

void ReadStage::check_store(const Input& input, bool needs_sentences) const {
  require_full_build("reading a token store");
  const auto refuse = [&](const char* cause) { throw Error(ErrorCode::bad_input, cause, {input.path}); };
  if (options_.kind == JobKind::encode) refuse("this is a token store, but encode takes text");
  if (tokenizer_ == nullptr) refuse("this is a token store, but train takes text");
  if (options_.kind == JobKind::dialogue) refuse("this is a token store, but dialogue takes text");
  const std::optional<Manifest> manifest = Manifest::read(files_, input.path + ".json");
  if (!manifest) return;
  if (manifest->tokenizer_fingerprint() != tokenizer_->fingerprint()) {
    refuse("this token store was made with another tokenizer; use that one, or encode the text again");
  }
  if (needs_sentences && !manifest->holds_sentences()) {
    refuse("this token store holds whole documents, but pairs need sentences; encode again with --sentences");
  }
  if (options_.kind == JobKind::causal && was_cut_at_line_ends(*manifest))
    refuse("this token store's sentences have lost their line ends; encode again without --sentences");
  if (options_.makes_examples() && manifest->options()["append_eos"].flag() == true &&
      manifest->root()["tokenizer"]["special_ids"]["eos"].count() != tokenizer_->find_role(Role::eos)) {
    refuse(
        "this token store's documents end with another end token; pass the --eos-token that it was made "
        "with");
  }
  if ((options_.kind == JobKind::mlm || options_.causal.prepend_bos) &&
      manifest->options()["add_special_tokens"].flag() == true)
    refuse("this token store's documents are already framed; encode again without --add-special-tokens");
}

Progress ReadStage::scope() const {
  Progress progress{options_.kind == JobKind::decode ? "Decoding" : "Tokenizing", "bytes"};
  if (options_.kind == JobKind::train) progress.activity = "Counting";
  for (const PieceReport& report : reports_) {
    const Input& input = input_of(report.piece);
    if (input.kind == Input::Kind::stream) return {progress.activity, progress.unit};
    progress.total += nominal_bytes(report.piece, input);
  }
  return progress;
}

std::optional<std::vector<FileRecord>> ReadStage::preview_inputs() const {
  if (std::ranges::contains(inputs_, Input::Kind::stream, &Input::kind)) return std::nullopt;
  std::vector<FileRecord> records;
  for (const Input& input : inputs_) {
    for (const std::string& path : paths_of(input)) {
      records.push_back({recorded_name(input, path), checksum_of_file(files_, path)});
    }
  }
  return records;
}

bool ReadStage::next_task(Task& task) {
  if (reading_ == reports_.size()) return false;
  task.kind = Task::Kind::nothing;
  if (lanes_.empty()) lanes_.emplace_back();
  if (!is_compact_build() && (read_early(task) || release_held(task))) return true;
  task.place = {reading_};
  const bool is_store = !is_compact_build() && input_of(reports_[reading_].piece).kind == Input::Kind::store;
  if (is_store ? read_store(reports_[reading_], task) : read_text(0, task)) return true;
  task.place.ends_source = true;
  lanes_.erase(lanes_.begin());
  ++reading_;
  return true;
}

bool ReadStage::closing_task(Task& task) const {
  task.kind = Task::Kind::drain;
  task.place = {};
  return options_.kind == JobKind::train;
}

Share ReadStage::share_taken() const {
  Share taken;
  for (const Lane& lane : lanes_) {
    if (!lane.text) continue;
    taken.cores += lane.text->share().cores;
    taken.memory_bytes += lane.text->share().memory_bytes;
  }
  return taken;
}

// It is offered all the cores, since it may outlast the files that have some now.
void ReadStage::open_text(std::size_t lane) {
  const InputPiece& piece = reports_[reading_ + lane].piece;
  const Share most{allowance_.cores, allowance_.memory_bytes - share_taken().memory_bytes};
  lanes_[lane].text = std::make_unique<TextPiece>(files_, input_of(piece), piece, options_, most);
}

bool ReadStage::read_text(std::size_t lane, Task& task) {
  if (lanes_[lane].has_ended) return false;
  if (!lanes_[lane].text) open_text(lane);
  if (lanes_[lane].text->next(task, reports_[reading_ + lane].checksum)) return true;
  lanes_[lane].end();
  return false;
}

bool ReadStage::has_room_for_a_lane() const {
  const auto suits = [&](std::size_t lane) {
    return TextPiece::suits_reading_early(input_of(reports_[reading_ + lane].piece), options_.corpus);
  };
  const Lane& last = lanes_.back();
  if (allowance_.cores < 2 || lanes_.size() >= std::size_t{2} * allowance_.cores ||
      reading_ + lanes_.size() == reports_.size() || last.failure || (!last.text && !last.has_ended)) {
    return false;
  }
  const Share taken = share_taken();
  return taken.cores < allowance_.cores && taken.memory_bytes < allowance_.memory_bytes && suits(0) &&
         suits(lanes_.size());
}

bool ReadStage::read_early(Task& task) {
  const auto hold_failure = [this](std::size_t lane, const auto& action) {
    try {
      action();
    } catch (...) {
      lanes_[lane].failure = std::current_exception();
      lanes_[lane].end();
    }
  };
  while (turn_ == 0 && has_room_for_a_lane()) {
    lanes_.emplace_back();
    hold_failure(lanes_.size() - 1, [this] { open_text(lanes_.size() - 1); });
  }
  const std::uint64_t most_bytes = held_.can_spill() ? most_early_bytes : most_early_bytes_in_memory;
  while (++turn_ < lanes_.size()) {
    Lane& lane = lanes_[turn_];
    if (lane.has_ended || lane.early_bytes >= most_bytes) continue;
    task.place = {reading_ + turn_};
    hold_failure(turn_, [&] { lane.early_bytes += read_text(turn_, task) ? task.block.size() : 0; });
    ++lane.held_count;
    return true;
  }
  turn_ = 0;
  return false;
}

bool ReadStage::release_held(Task& task) {
  Lane& lane = lanes_.front();
  if (lane.held_count == 0) {
    if (lane.failure) std::rethrow_exception(lane.failure);
    return false;
  }
  lane.held_count -= std::min(lane.held_count, results_per_release);
  task.place = {release_source};
  return true;
}

bool ReadStage::read_store(PieceReport& report, Task& task) {
  const Input& input = input_of(report.piece);
  if (!store_) store_.emplace(files_, input.path, options_.id_range(*tokenizer_));
  const std::uint64_t before = store_->ids_checksum().byte_count;
  if (store_->next(task.tokens)) {
    task.kind = Task::Kind::tokens;
    task.place.amount = store_->ids_checksum().byte_count - before;
    return true;
  }
  const std::vector<std::string> paths = paths_of(input);
  const std::array<Checksum, 2> checksums = {store_->ids_checksum(), checksum_of_file(files_, paths[1])};
  store_.reset();
  const std::optional<Manifest> manifest = Manifest::read(files_, input.path + ".json");
  if (manifest && !std::ranges::equal(manifest->outcome().files, checksums, {}, &FileRecord::checksum)) {
    throw Error(ErrorCode::bad_input,
                "this token store does not match its manifest's checksums; encode the text again",
                {input.path});
  }
  report.checksum = checksums[0];
  report.index_checksum = checksums[1];
  return false;
}

void ReadStage::commit(const Result& result) {
  if (is_compact_build() || result.place.source <= committing_) return deliver(result);
  if (result.place.source != release_source) return held_.add(result);
  held_.release(committing_, results_per_release, [this](const Result& held) { deliver(held); });
}

void ReadStage::deliver(const Result& result) {
  PieceReport& report = reports_[static_cast<std::size_t>(result.place.source)];
  if (result.place.ends_source) {
    ++committing_;
    return finished_(report);
  }
  if (result.report.bad_records > 0 && report.first_bad_line == 0) {
    report.first_bad_line = report.line_count + result.report.first_bad_line;
    report.first_bad_cause = result.report.first_cause;
    if (!options_.corpus.skip_bad_records) refuse_record(report);
  }
  report.line_count += result.report.line_count;
  sink_(result);
}

void ReadStage::refuse_record(const PieceReport& report) const {
  const Input& input = input_of(report.piece);
  std::uint64_t line = report.first_bad_line;
  // The earlier pieces may be another machine's, so their lines are counted only now.
  if (!is_compact_build() && report.piece.begin > 0) {
    const std::unique_ptr<File> file = files_.open(input.path);
    const DocumentEnd record_end = options_.corpus.record_end(options_.corpus.format_of(input.path));
    line += count_lines(*file, locate_piece(*file, report.piece, record_end).begin);
  }
  throw Error(ErrorCode::bad_input,
              concat(report.first_bad_cause, ". To go on without it, pass --skip-bad-records"),
              {input.shown_path(), line});
}

}  // namespace tokenloom
