// Bulk text is a hash look-up problem: nearly every chunk has been seen before. So each slab goes through a
// few counted loops with hardly a branch, which run straight across the ends of texts:
//   1. cut it into chunks;
//   2. make each chunk's key, and copy the value from its cache line;
//   3. for the few that this did not settle, look again among the long and spilled entries;
//   4. give the rest to the normalizer, the splitter and the model, all together;
//   5. write the values' ids end to end.

#include "tokenizer/engine/engine.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "tokenizer/engine/cache_access.hpp"
#include "tokenizer/engine/chunk_preparer.hpp"
#include "tokenizer/engine/id_writer.hpp"
#include "tokenizer/engine/plain_word.hpp"
#include "tokenizer/engine/probe.hpp"
#include "tokenizer/engine/running_total.hpp"
#include "tokenizer/engine/scanner.hpp"
#include "tokenizer/engine/word_context.hpp"

namespace tokenloom {
namespace {

template <typename Id>
class CachingEngine final : public Engine {
 public:
  CachingEngine(const TokenizerDefinition& definition, const Settings& settings)
      : preparer_(definition, settings.plan),
        pattern_(settings.plan.pattern),
        model_(*definition.model),
        cut_rule_(settings.plan.cuts),
        cache_(settings.cache_bytes, definition.unigram != nullptr, settings.shared) {
    scan_.inner_cuts = settings.plan.inner_cuts;
    if (definition.unigram == nullptr) return;
    context_.emplace(*definition.unigram);
    if (definition.unigram->gives_codes()) running_total_.emplace(*definition.unigram);
  }

  void expect(std::uint64_t text_bytes) override { cache_.expect(text_bytes); }

  void encode(const TextBatch& texts, Bytes& ids, Buffer<std::uint32_t>& lengths) override {
    ids.clear();
    lengths.assign(texts.size(), 0);
    if (texts.bytes.empty()) return;

    if (context_) context_->start_batch();
    std::uint32_t text_start = 0;
    for (scan_.start(texts); !scan_.finished();) {
      std::size_t text = scan_.text_count;
      scan_.advance(cut_rule_, lengths.data());
      cache_.read([this](const Cache& cache) {
        find_spilled(
            cache, {unsettled_.data(), probe_cache(scan_, cache.index(), values_.data(), unsettled_.data())});
      });
      encode_misses();
      codes_.clear();
      append_ids(running_total_ ? codes_ : ids);
      if (running_total_) resolve_codes(lengths.data() + text, scan_.text_count - text, ids);
      // Only now, as values may point into the cache.
      if (!misses_.empty()) remember_misses();
      for (; text < scan_.text_count; ++text) {
        const std::uint32_t text_end = positions_[lengths[text]];
        lengths[text] = text_end - std::exchange(text_start, text_end);
      }
    }
    // If nothing was new, the cache is large enough.
    cache_.expect(0);
  }

 private:
  using Cache = WordCache<Id>;

  static constexpr std::size_t max_chunks = Scan::slab_bytes;

  /// Bounds the memory that one huge chunk takes.
  static constexpr std::size_t max_queued_words = 256;

  struct Miss {
    ShortKey key;
    std::uint32_t chunk;
    bool needs_context;
    const Miss* original;  ///< An earlier one of the slab with the same text, if one was noticed.
    std::size_t normalized_end;
    std::size_t ids_begin;
    std::size_t ids_end;
  };

  std::string_view chunk_at(std::size_t chunk) const {
    return {scan_.texts->bytes.data() + scan_.begins[chunk], scan_.ends[chunk] - scan_.begins[chunk]};
  }

  std::span<const Id> ids_of(const Miss& miss) const {
    return {new_ids_.data() + miss.ids_begin, miss.ids_end - miss.ids_begin};
  }

  /// Leaves the chunks that are not in the cache at all in `misses_`.
  void find_spilled(const Cache& cache, std::span<const std::uint32_t> chunks) {
    cache_.prepare_to_hold(chunks.size());
    misses_.resize(chunks.size());
    for (std::size_t index = 0; index < chunks.size(); ++index) {
      misses_[index].chunk = chunks[index];
      misses_[index].key = Cache::key_of(chunk_at(chunks[index]));
      __builtin_prefetch(&cache.index()[misses_[index].key]);
    }
    for (const Miss& miss : misses_) cache.prefetch_spill(miss.key);
    spilled_id_count_ = 0;
    Miss* kept = misses_.data();
    for (const Miss& miss : misses_) {
      if (const auto ids = cache.find_spilled(miss.key, chunk_at(miss.chunk))) {
        set_value(miss.chunk, cache_.hold(*ids));
      } else {
        *kept = {miss.key, miss.chunk, false, nullptr, 0, 0, 0};
        find_original(*kept++, cache.index());
      }
    }
    misses_.set_end(kept);
  }

  static bool is_same(std::string_view first, std::string_view second) {
    return first.size() == second.size() && equal_padded(&first.front(), &second.front(), first.size());
  }

  /// A new name, above all in code, tends to come again before it is in the cache.
  void find_original(Miss& miss, CacheIndex index) {
    const auto number = static_cast<std::uint16_t>(&miss - misses_.data());
    const auto line = static_cast<std::size_t>(&index[miss.key] - index.lines);
    const std::uint16_t earlier = std::exchange(recent_misses_[line % recent_misses_.size()], number);
    const Miss& other = misses_[std::min(earlier, number)];
    if ((other.key.difference(miss.key) | std::uint64_t{earlier >= number}) == 0 &&
        is_same(chunk_at(other.chunk), chunk_at(miss.chunk)))
      miss.original = &other;
  }

  void encode_misses() {
    if (misses_.empty()) return;
    const bool prepares = preparer_.is_needed();
    if (prepares) {
      normalized_.clear();
      for (Miss& miss : misses_) {
        if (miss.original == nullptr) preparer_.prepare(chunk_at(miss.chunk), normalized_);
        miss.normalized_end = normalized_.size();
      }
    }
    model_ids_.clear();
    std::size_t start = 0;
    std::size_t queued = 0;
    for (Miss& miss : misses_) {
      if (miss.original != nullptr) continue;
      std::string_view rest = !prepares
                                  ? chunk_at(miss.chunk)
                                  : std::string_view(normalized_.data() + start, miss.normalized_end - start);
      start = miss.normalized_end;
      for (bool continues = preparer_.continues(chunk_at(miss.chunk)); !rest.empty(); continues = false) {
        words_[queued].text =
            is_plain_word(pattern_, rest) ? std::exchange(rest, {}) : take_word(pattern_, rest);
        words_[queued].continues = continues;
        words_[queued].needs_context = false;
        word_owners_[queued] = &miss;
        queued += !words_[queued].text.empty();
        if (queued == max_queued_words) encode_words(std::exchange(queued, 0));
      }
    }
    encode_words(queued);

    start = 0;
    for (Miss& miss : misses_) {
      if (miss.original == nullptr) {
        miss.ids_begin = start;
        start = miss.ids_end = std::max(miss.ids_end, start);
      } else {
        miss.needs_context = miss.original->needs_context;
        miss.ids_begin = miss.original->ids_begin;
        miss.ids_end = miss.original->ids_end;
      }
      if (miss.needs_context && context_) [[unlikely]] {
        miss.ids_begin = model_ids_.size();
        context_->encode(*scan_.texts, scan_.begins[miss.chunk], scan_.ends[miss.chunk], preparer_,
                         model_ids_);
        miss.ids_end = model_ids_.size();
      }
    }
    new_ids_.reserve(model_ids_.size() + 1);
    std::ranges::transform(model_ids_, new_ids_.data(), [](TokenId id) { return static_cast<Id>(id); });
    for (const Miss& miss : misses_) set_value(miss.chunk, ids_of(miss));
  }

  void encode_words(std::size_t count) {
    model_.encode({words_.data(), count}, scratch_, model_ids_);
    for (std::size_t word = 0; word < count; ++word) {
      word_owners_[word]->ids_end = words_[word].ids_end;
      word_owners_[word]->needs_context |= words_[word].needs_context;
    }
  }

  void remember_misses() {
    cache_.write([this](const auto& add) {
      for (const Miss& miss : misses_) {
        if (!miss.needs_context && miss.original == nullptr)
          add(miss.key, chunk_at(miss.chunk), ids_of(miss));
      }
    });
  }

  void set_value(std::size_t chunk, std::span<const Id> ids) {
    CacheValue& value = values_[chunk];
    if (Cache::fits_inline(ids)) return Cache::set_inline(value, ids);
    const IdsElsewhere elsewhere{ids.data(), static_cast<std::uint32_t>(ids.size())};
    std::memcpy(&value, &elsewhere, sizeof elsewhere);
    value.id_count = 0;
    spilled_id_count_ += ids.size();
  }

  void append_ids(Bytes& ids) {
    const std::size_t count = scan_.chunk_count;
    ids.room((count * Cache::inline_ids + spilled_id_count_ + 1) * sizeof(Id));
    const std::size_t end = write_ids({values_.data(), count}, reinterpret_cast<Id*>(ids.data()),
                                      ids.size() / sizeof(Id), positions_.data());
    ids.resize(end * sizeof(Id));
  }

  /// Makes ids of `codes_`. Afterwards `positions_` count ids, but only at the ends of the given texts.
  [[gnu::noinline]] void resolve_codes(const std::uint32_t* chunks_until, std::size_t text_count,
                                       Bytes& ids) {
    std::uint32_t* const positions = positions_.data();
    std::size_t chunk = 0;
    std::size_t begin = 0;
    const auto word_at = [&](std::size_t index) {
      while (positions[chunk + 1] <= begin + index) ++chunk;
      if (!preparer_.is_needed()) return chunk_at(chunk);
      normalized_.clear();
      preparer_.prepare(chunk_at(chunk), normalized_);
      std::string_view prepared = bytes_of(normalized_);
      return take_word(pattern_, prepared);
    };
    for (std::size_t text = 0; text <= text_count; ++text) {
      const std::size_t end_chunk = text < text_count ? chunks_until[text] : scan_.chunk_count;
      const std::size_t end = end_chunk == chunk ? begin : positions[end_chunk];
      running_total_->resolve({reinterpret_cast<const Id*>(codes_.data()) + begin, end - begin}, word_at,
                              ids);
      if (text == text_count) return;
      running_total_->start_text();
      positions[end_chunk] = static_cast<std::uint32_t>(ids.size() / sizeof(Id));
      chunk = end_chunk;
      begin = end;
    }
  }

  ChunkPreparer preparer_;
  SplitPattern pattern_;
  const Model& model_;
  CutRule cut_rule_;
  CacheAccess<Id> cache_;

  // For each chunk of the slab.
  Scan scan_;
  alignas(64) std::array<CacheValue, max_chunks> values_;
  std::array<std::uint32_t, max_chunks + 1> positions_;  ///< Ids before it, modulo 2^32.
  std::array<std::uint32_t, max_chunks> unsettled_;
  std::size_t spilled_id_count_ = 0;

  // For those that missed.
  Buffer<Miss> misses_;
  std::array<std::uint16_t, 256> recent_misses_{};  ///< By hash. Those of earlier slabs are harmless.
  Bytes normalized_;
  std::array<Word, max_queued_words> words_;
  std::array<Miss*, max_queued_words> word_owners_;
  Bytes scratch_;
  Buffer<TokenId> model_ids_;
  Buffer<Id> new_ids_;

  // For Unigram. Some give codes in place of ids.
  std::optional<WordContext> context_;
  std::optional<RunningTotal<Id>> running_total_;
  Bytes codes_;
};

/// Gives a fairseq dictionary's ids for those of the model under it.
class RenumberingEngine final : public Engine {
 public:
  RenumberingEngine(const TokenizerDefinition& definition, const Settings& settings)
      : renumbering_(definition.renumbering), id_bytes_(settings.id_bytes), inner_(definition, settings) {}

  void expect(std::uint64_t text_bytes) override { inner_.expect(text_bytes); }

  void encode(const TextBatch& texts, Bytes& ids, Buffer<std::uint32_t>& lengths) override {
    inner_.encode(texts, ids, lengths);
    // In place. A narrow id spills zeros only over what has been read.
    char* end = ids.data();
    for (const char* next = end; next != ids.end(); next += sizeof(TokenId), end += id_bytes_)
      std::memcpy(end, &renumbering_[load_unaligned<TokenId>(next)], sizeof(TokenId));
    ids.set_end(end);
  }

 private:
  std::span<const TokenId> renumbering_;
  unsigned id_bytes_;
  CachingEngine<TokenId> inner_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const TokenizerDefinition& definition, const Settings& settings) {
  if (!definition.renumbering.empty()) return std::make_unique<RenumberingEngine>(definition, settings);
  if (settings.id_bytes == 2) return std::make_unique<CachingEngine<std::uint16_t>>(definition, settings);
  return std::make_unique<CachingEngine<std::uint32_t>>(definition, settings);
}

}  // namespace tokenloom
