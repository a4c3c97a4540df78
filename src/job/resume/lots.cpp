#include "job/resume/lots.hpp"

#include "base/concat.hpp"
#include "job/read_stage.hpp"
#include "job/resume/serial_stage.hpp"

namespace tokenloom {
namespace {

std::string lot_name(std::size_t lot) { return concat(Lots::record_prefix, lot); }

std::size_t input_of(const InputPiece& piece) { return static_cast<std::size_t>(piece.input); }

}  // namespace

void Lots::cut() {
  const ScaleOptions& scale = job_.options.scale;
  std::vector<std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (const InputPiece& piece :
       cut_into_pieces(job_.files, job_.inputs, job_.options.corpus, scale.lot_bytes)) {
    const std::uint64_t size = nominal_bytes(piece, job_.inputs[input_of(piece)]);
    if (sizes.empty() || sizes.back() + size > scale.lot_bytes) {
      pieces_.emplace_back();
      sizes.push_back(0);
    }
    pieces_.back().push_back(piece);
    sizes.back() += size;
    total += size;
  }
  std::uint64_t start = 0;
  for (std::size_t lot = 0; lot < sizes.size(); start += sizes[lot++]) {
    if (scale.owns(start + sizes[lot] / 2, total + 1)) own_.push_back(lot);
  }
  records_.resize(pieces_.size());
  is_checked_.resize(pieces_.size());
}

std::unique_ptr<Stage> Lots::check() {
  cut();
  input_stamps_.resize(job_.inputs.size());
  for (const std::size_t lot : own_) {
    for (const InputPiece& piece : pieces_[lot]) {
      std::string& stamp = input_stamps_[input_of(piece)];
      if (!stamp.empty()) continue;
      for (const std::string& path : paths_of(job_.inputs[input_of(piece)]))
        stamp += job_.files.status(path).stamp;
    }
  }
  if (!work_.has_finished_work()) return nullptr;
  return std::make_unique<SerialStage>("Checking", "lots", own_, [this](std::size_t lot) { recall(lot); });
}

bool Lots::has_its_input(const PieceReport& report) const {
  const Input& input = job_.inputs[input_of(report.piece)];
  const std::vector<std::string> paths = paths_of(input);
  if (paths.size() > 1 && checksum_of_file(job_.files, paths[1]) != report.index_checksum) return false;
  const CorpusOptions& corpus = job_.options.corpus;
  const ByteRange range =
      locate_piece(*job_.files.open(paths[0]), report.piece, corpus.record_end(corpus.format_of(input.path)));
  return checksum_of_file(job_.files, paths[0], range.begin, range.end) == report.checksum;
}

std::string Lots::bin_path() const {
  return output_.names().partial_path(output_.names().store_file(".bin"));
}

std::uint64_t Lots::ids_end(std::size_t lot) const {
  return records_[lot].ids_offset + records_[lot].columns.front().byte_count;
}

// Tasks write the .bin in other units, so they have no use for such a lot.
bool Lots::has_ids_in_place(std::size_t lot, const LotRecord& record) const {
  if (job_.options.scale.stage || (lot > 0 && !records_[lot - 1].ids_in_place)) return false;
  const std::uint64_t offset = lot > 0 ? ids_end(lot - 1) : 0;
  const Checksum& ids = record.columns.front();
  return record.ids_offset == offset && job_.files.status(bin_path()).kind == FileStatus::Kind::file &&
         checksum_of_file(job_.files, bin_path(), offset, offset + ids.byte_count) == ids;
}

void Lots::recall(std::size_t lot) {
  std::optional<LotRecord> record = work_.load<LotRecord>(lot_name(lot));
  if (!record || !std::ranges::equal(record->pieces, pieces_[lot], {}, &PieceReport::piece)) return;
  bool has_new_stamps = false;
  for (std::size_t index = 0; index < record->pieces.size(); ++index) {
    const std::size_t input = input_of(record->pieces[index].piece);
    const std::string& stamp = input_stamps_[input];
    if (!stamp.empty() && stamp == record->input_stamps[index]) continue;
    if (!has_its_input(record->pieces[index]))
      return work_.allow_discarding(changed_input(base_name(job_.inputs[input].path)));
    has_new_stamps |= std::exchange(record->input_stamps[index], stamp) != stamp;
  }
  if (!record->file.is_at(job_.files, work_.path(lot_name(lot)))) return;
  if (record->ids_in_place && !has_ids_in_place(lot, *record)) return;
  if (has_new_stamps) work_.save(lot_name(lot), *record);
  records_[lot] = std::move(*record);
  is_checked_[lot] = true;
}

void Lots::require_all() const {
  for (const std::size_t lot : own_) {
    if (!is_finished(lot)) work_.refuse_missing(StageName::tokenize, lot_name(lot));
  }
}

std::unique_ptr<Stage> Lots::tokenize() {
  writes_in_place_ =
      splits_ == nullptr && !job_.options.scale.stage && std::ranges::none_of(own_, [&](std::size_t lot) {
        return is_finished(lot) && !records_[lot].ids_in_place;
      });
  std::vector<InputPiece> pieces;
  for (const std::size_t lot : own_) {
    if (is_finished(lot) && records_[lot].ids_in_place == writes_in_place_) continue;
    missing_.push_back(lot);
    pieces.insert(pieces.end(), pieces_[lot].begin(), pieces_[lot].end());
  }
  tally_.found = own_.size() - missing_.size();
  if (missing_.empty()) return nullptr;
  work_.forget(index_record);
  auto stage = std::make_unique<ReadStage>(job_.files, job_.inputs, job_.options, job_.tokenizer.get(),
                                           job_.needs_sentences(), job_.outcome,
                                           [this](const Result& result) { add_tokens(result); });
  stage->spill_to(output_.scratch());
  stage->read_only(pieces, [this](const PieceReport& report) { finish_piece(report); });
  return stage;
}

void Lots::start_lot() {
  const std::size_t lot = missing_[static_cast<std::size_t>(tally_.done)];
  lock_ = work_.lock(lot_name(lot));
  work_.forget(lot_name(lot));
  std::unique_ptr<File> file = work_.create(lot_name(lot));
  writer_.emplace(std::move(file), columns_per_split * (splits_ != nullptr ? splits_->all().size() : 1),
                  output_.scratch(),
                  writes_in_place_ ? job_.files.update(bin_path(), FileUse::output) : nullptr,
                  writes_in_place_ && lot > 0 ? ids_end(lot - 1) : 0);
}

void Lots::add_tokens(const Result& result) {
  if (!writer_) start_lot();
  record_.counts += result.counts;
  const auto append = [this](std::size_t split,
                             const std::array<std::string_view, columns_per_split>& parts) {
    for (std::size_t column = 0; column < parts.size(); ++column)
      writer_->append(split * columns_per_split + column, parts.at(column));
  };
  const TokenBatch& all = result.tokens;
  if (splits_ == nullptr)
    return append(
        0, {bytes_of(all.sequences.ids), bytes_of(all.sequences.lengths), bytes_of(all.document_sizes)});
  splits_->deal(all, [&](const Split& split, const TokenBatch& batch) {
    make_entries(batch, entries_);
    append(split.number, {bytes_of(batch.sequences.ids), bytes_of(entries_), bytes_of(batch.weights)});
  });
}

void Lots::finish_piece(const PieceReport& report) {
  if (!writer_) start_lot();
  const std::size_t lot = missing_[static_cast<std::size_t>(tally_.done)];
  record_.pieces.push_back(report);
  record_.input_stamps.push_back(input_stamps_[input_of(report.piece)]);
  if (record_.pieces.size() < pieces_[lot].size()) return;
  writer_->close(record_);
  writer_.reset();
  record_.file = KeptFile::of(job_.files, work_.path(lot_name(lot)), record_.file.checksum);
  work_.save(lot_name(lot), record_);
  lock_.reset();
  records_[lot] = std::exchange(record_, {});
  is_checked_[lot] = true;
  ++tally_.done;
}

void Lots::restore(std::vector<LotRecord> records) {
  records_ = std::move(records);
  is_checked_.assign(records_.size(), false);
}

void Lots::fill_outcome() const {
  job_.outcome.counts = {};
  PieceTally tally(job_.inputs, job_.outcome);
  for (const LotRecord& record : records_) {
    job_.outcome.counts += record.counts;
    for (const PieceReport& report : record.pieces) tally.add(report);
  }
}

Spool Lots::column(std::size_t column) {
  return join_column(records_, column, [this](std::size_t lot) {
    const std::string path = work_.path(lot_name(lot));
    if (!is_checked_[lot] && !records_[lot].file.is_at(job_.files, path))
      work_.refuse_missing(StageName::tokenize, lot_name(lot));
    is_checked_[lot] = true;
    return job_.files.open(path);
  });
}

}  // namespace tokenloom
