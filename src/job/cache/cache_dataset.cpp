#include "job/cache/cache_dataset.hpp"

#include "base/concat.hpp"
#include "job/cache/cache_keys.hpp"
#include "job/read_stage.hpp"
#include "job/splits.hpp"

namespace tokenloom {
namespace {

/// Up to this size a file is read whole on opening, at 5 GB/s or more, so that damage mends itself.
constexpr std::uint64_t quickly_checked_bytes = std::uint64_t{64} << 20;

/// The cache may lie in a folder of inputs.
bool is_cache_file(const std::string& path) {
  const std::string name = base_name(path);
  return name.find_first_not_of("0123456789abcdef") == 32 &&
         (name.substr(32).starts_with(".tokens") || name.substr(32).starts_with(".plan"));
}

// The tokens' index is each batch's three arrays, each after its length.
template <typename T>
void write_array(CacheFileWriter& writer, const Buffer<T>& values) {
  const std::uint64_t count = values.size();
  writer.add_index(bytes_of(std::span(&count, 1)));
  writer.add_index(bytes_of(values));
}

template <typename T>
void read_array(std::string_view& index, Buffer<T>& values) {
  const auto count = static_cast<std::size_t>(load_unaligned<std::uint64_t>(index.data()));
  index.remove_prefix(sizeof(std::uint64_t));
  values.clear();
  values.append({reinterpret_cast<const T*>(index.data()), count});
  index.remove_prefix(count * sizeof(T));
}

class Cache {
 public:
  Cache(CacheHost& host, const CacheRequest& request)
      : host_(host),
        request_(request),
        options_(request.options),
        objective_(make_objective(options_, request.tokenizer)),
        id_bytes_(options_.id_range(*request.tokenizer).id_bytes),
        inputs_(find_inputs(host.files(), options_.inputs, is_cache_file)) {}

  MappedDataset dataset() {
    CacheFile tokens = find_tokens();
    const std::string facts = concat(plan_facts(options_, *request_.tokenizer), ' ', tokens.hash());
    CacheFile plan = find_or_make(path_for(facts, ".plan"), [&](const std::string& path) {
      // A plan vouches for its tokens from now on.
      if (!tokens_are_sound_ && !tokens.matches_its_hash(host_)) tokens = tokenize(tokens.path());
      return make_plan(tokens, path);
    });
    return {std::move(tokens), std::move(plan), id_bytes_};
  }

 private:
  std::string path_for(const std::string& facts, std::string_view extension) const {
    return join_path(options_.output, concat(name_for(concat(request_.build, ' ', facts)), extension));
  }

  std::optional<CacheFile> find(const std::string& path) const {
    std::optional<CacheFile> file = CacheFile::open(host_, path);
    const bool is_small = file && file->data().size() + file->index().size() <= quickly_checked_bytes;
    return is_small && !file->matches_its_hash(host_) ? std::nullopt : file;
  }

  CacheFile find_or_make(const std::string& path,
                         const std::function<CacheFile(const std::string&)>& make) const {
    // Looking comes before locking, so that a full cache may be read-only.
    if (std::optional<CacheFile> file = find(path)) return std::move(*file);
    host_.files().create_folder(options_.output);
    std::unique_ptr<File> lock;
    while (!(lock = host_.files().lock(path + ".lock"))) host_.wait();
    if (std::optional<CacheFile> file = find(path)) return std::move(*file);
    return make(path);
  }

  CacheFile find_tokens() {
    std::string facts = concat(token_facts(options_, *request_.tokenizer), ' ', request_.held_out);
    for (const Input& input : inputs_) {
      if (input.kind == Input::Kind::stream) return tokenize(std::nullopt);
      if (input.kind == Input::Kind::file) {
        // The name decides how a file is read.
        facts += concat('/', base_name(input.path), '/', host_.stamp(input.path));
        continue;
      }
      // A store of whole documents suits some objectives, and is refused by others.
      facts += concat('/', objective_->needs_sentences());
      for (const char* extension : {".bin", ".idx", ".json"}) {
        if (host_.files().status(input.path + extension).kind == FileStatus::Kind::file)
          facts += concat('/', host_.stamp(input.path + extension));
      }
    }
    return find_or_make(path_for(facts, ".tokens"),
                        [this](const std::string& path) { return tokenize(path); });
  }

  /// Without a path, the file is named by what it holds.
  CacheFile tokenize(const std::optional<std::string>& path) {
    host_.files().create_folder(options_.output);
    CacheFileWriter writer(host_, options_.output);
    HoldOut hold_out(options_.validation_fraction, options_.dataset.seed);
    Outcome outcome;
    ReadStage reading(
        host_.files(), inputs_, options_, request_.tokenizer.get(), objective_->needs_sentences(), outcome,
        [&](const Result& result) {
          outcome.counts += result.counts;
          const TokenBatch* batch = &result.tokens;
          if (options_.validation_fraction > 0) {
            hold_out.deal(*batch, id_bytes_);
            batch = request_.held_out ? &hold_out.held_out() : &hold_out.kept();
            outcome.counts[Counter::validation_documents] += static_cast<std::uint64_t>(std::ranges::count_if(
                hold_out.held_out().document_sizes, [](std::uint32_t size) { return size > 0; }));
          }
          writer.add_data(bytes_of(batch->sequences.ids));
          write_array(writer, batch->sequences.lengths);
          write_array(writer, batch->document_sizes);
          write_array(writer, batch->weights);
        });
    reading.spill_to(writer.scratch());
    host_.run(reading);
    const std::uint64_t hash = writer.close(outcome.counts);
    tokens_are_sound_ = true;
    return writer.publish(path.value_or(path_for(concat("stream ", hash), ".tokens")));
  }

  CacheFile make_plan(const CacheFile& tokens, const std::string& path) const {
    CacheFileWriter writer(host_, options_.output);
    const std::unique_ptr<TokenStore> store =
        make_token_store(options_, *request_.tokenizer, writer.scratch());
    const char* ids = tokens.data().data();
    store->borrow_ids(ids);
    TokenBatch batch;
    for (std::string_view index = tokens.index(); !index.empty(); store->append(batch)) {
      read_array(index, batch.sequences.lengths);
      read_array(index, batch.document_sizes);
      read_array(index, batch.weights);
    }
    if (options_.validation_fraction > 0 && store->document_count() == 0 &&
        tokens.counts()[Counter::tokens] > 0) {
      throw Error(ErrorCode::bad_input, concat("--validation-fraction leaves no document for ",
                                               request_.held_out ? "validation" : "training"));
    }

    Dataset dataset(*store, *objective_, options_.dataset);
    Counts counts;
    std::uint64_t range_count = 0;
    Buffer<TokenRange> ranges;
    Buffer<MappedDataset::Row> rows;
    for (std::size_t window = 0; window < dataset.window_count(); ++window) {
      const Plan& plan = dataset.plan_window(window);
      dataset.add_count({plan.rows.size(), plan.skipped});
      ranges.clear();
      rows.clear();
      for (const PlanRow& row : plan.rows) {
        rows.push_back({row.key, range_count, row.range_count, row.label});
        rows.back().hash = MappedDataset::hash_of(rows.back(), plan.ranges_of(row), ids, id_bytes_);
        ranges.append(plan.ranges_of(row));
        range_count += row.range_count;
        counts[Counter::truncated_examples] += row.truncated_tokens > 0 ? 1U : 0U;
        counts[Counter::truncated_tokens] += row.truncated_tokens;
      }
      writer.add_data(bytes_of(ranges));
      writer.add_index(bytes_of(rows));
      host_.report({"Planning", "windows", window + 1, dataset.window_count()});
    }
    counts += dataset.skipped();
    counts[Counter::examples] = dataset.size();
    writer.close(counts);
    return writer.publish(path);
  }

  CacheHost& host_;
  const CacheRequest& request_;
  const JobOptions& options_;
  std::unique_ptr<Objective> objective_;
  unsigned id_bytes_;
  std::vector<Input> inputs_;
  bool tokens_are_sound_ = false;
};

}  // namespace

MappedDataset cache_dataset(CacheHost& host, const CacheRequest& request) {
  if (request.held_out && request.options.validation_fraction == 0)
    throw Error(ErrorCode::bad_option, "there is no validation split without --validation-fraction");
  return Cache(host, request).dataset();
}

}  // namespace tokenloom
