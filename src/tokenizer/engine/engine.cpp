// Bulk text is a hash look-up problem: nearly every chunk has been seen before. So each slab goes through
// short counted loops, which the CPU overlaps well: cut it, make all keys and prefetch their lines, then
// probe and copy ids. The loops run straight across the ends of texts. Only a chunk that misses meets the
// normalizer, the splitter and the model.

#include "tokenizer/engine/engine.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "tokenizer/engine/scanner.hpp"
#include "tokenizer/engine/word_cache.hpp"

namespace tokenloom {
namespace {

CutRule cut_rule_of(const TokenizerDefinition& definition) {
  if (definition.pattern == SplitPattern::gpt2) return CutRule::gpt2;
  return definition.normalizer && definition.normalizer->handle_chinese_chars ? CutRule::bert_han
                                                                              : CutRule::bert;
}

template <typename Id>
class CachingEngine final : public Engine {
 public:
  CachingEngine(const TokenizerDefinition& definition, const Settings& settings)
      : normalizer_(definition.normalizer && !settings.already_normalized ? &*definition.normalizer
                                                                          : nullptr),
        pattern_(definition.pattern),
        model_(*definition.model),
        cut_rule_(cut_rule_of(definition)),
        cache_(settings.cache_bytes) {}

  void encode(const TextBatch& texts, Bytes& ids, Buffer<std::uint32_t>& lengths) override {
    ids.clear();
    lengths.assign(texts.size(), 0);
    if (texts.bytes.empty()) return;

    std::size_t text_start = 0;
    for (scan_.start(texts); !scan_.finished();) {
      std::size_t text = scan_.text_count;
      scan_.advance(cut_rule_, lengths.data());
      cache_.grow_if_crowded();
      make_keys(texts.bytes.data());
      write_ids(ids);
      for (; text < scan_.text_count; ++text) {
        const std::size_t text_end = positions_[lengths[text]];
        lengths[text] = static_cast<std::uint32_t>((text_end - text_start) / sizeof(Id));
        text_start = text_end;
      }
    }
  }

 private:
  using Cache = WordCache<Id>;
  static constexpr std::size_t max_chunks = Scan::slab_bytes;
  static constexpr std::size_t value_bytes = Cache::value_ids * sizeof(Id);

  std::string_view chunk_at(std::size_t index) const {
    return {scan_.texts->bytes.data() + scan_.begins[index], scan_.ends[index] - scan_.begins[index]};
  }

  void make_keys(const char* bytes) {
    const typename Cache::Index line_of = cache_.index();
    const std::uint32_t* const ends = scan_.ends;
    const std::size_t count = scan_.chunk_count;
    std::size_t long_count = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t size = ends[index] - scan_.begins[index];
      const ChunkKey key = ChunkKey::of_short(bytes + scan_.begins[index], size);
      keys_[index] = key;
      __builtin_prefetch(lines_[index] = line_of(key));
      long_chunks_[long_count] = static_cast<std::uint16_t>(index);
      long_count += size > ChunkKey::max_short_bytes;
    }
    const std::span long_chunks(long_chunks_.data(), long_count);
    for (const std::size_t index : long_chunks) {
      keys_[index] = ChunkKey::of_long(chunk_at(index));
      __builtin_prefetch(lines_[index] = line_of(keys_[index]));
    }
    for (const std::size_t index : long_chunks)
      cache_.prefetch_spill(Cache::candidate(*lines_[index], keys_[index]));
  }

  void write_ids(Bytes& ids) {
    const std::size_t count = scan_.chunk_count;
    char* first = ids.room(count * value_bytes) - ids.size();
    std::size_t position = ids.size();
    for (std::size_t index = 0; index < count; ++index) {
      positions_[index] = position;
      const typename Cache::Entry& entry = Cache::candidate(*lines_[index], keys_[index]);
      const std::size_t id_count = entry.count();
      if (entry.key.difference(keys_[index]) == 0 && id_count < Cache::value_ids) [[likely]] {
        std::memcpy(first + position, entry.value.data(), value_bytes);
        position += id_count * sizeof(Id);
      } else {
        ids.resize(position);
        append_chunk(keys_[index], chunk_at(index), ids);
        position = ids.size();
        first = ids.room((count - index) * value_bytes) - position;
      }
    }
    positions_[count] = position;
    ids.resize(position);
  }

  [[gnu::noinline]] void append_chunk(const ChunkKey& key, std::string_view chunk, Bytes& ids) {
    if (const auto cached = cache_.find(key, chunk)) return ids.append(bytes_of(*cached));
    const std::size_t start = ids.size();
    std::string_view rest = chunk;
    if (normalizer_ != nullptr) {
      normalized_.clear();
      normalizer_->normalize(chunk, normalized_);
      rest = bytes_of(normalized_);
    }
    for (std::string_view word = take_word(pattern_, rest); !word.empty(); word = take_word(pattern_, rest)) {
      // Keys are raw text, so only a word that is still raw may be looked up.
      if (normalizer_ == nullptr && word.size() < chunk.size()) {
        append_chunk(ChunkKey::of(word), word, ids);
      } else {
        append_word(word, ids);
      }
    }
    cache_.insert(key, chunk,
                  {reinterpret_cast<const Id*>(ids.data() + start), (ids.size() - start) / sizeof(Id)});
  }

  void append_word(std::string_view word, Bytes& ids) {
    word_ids_.clear();
    model_.encode(word, scratch_, word_ids_);
    for (const TokenId id : word_ids_) append_value(ids, static_cast<Id>(id));
  }

  const BertNormalizer* normalizer_;
  SplitPattern pattern_;
  const Model& model_;
  CutRule cut_rule_;
  Cache cache_;

  // For each chunk of the slab.
  Scan scan_;
  std::array<ChunkKey, max_chunks> keys_;
  std::array<const typename Cache::Line*, max_chunks> lines_;
  std::array<std::size_t, max_chunks + 1> positions_;  ///< The byte at which its ids start.
  std::array<std::uint16_t, max_chunks> long_chunks_;

  // For the chunk that missed.
  Bytes normalized_;
  Bytes scratch_;
  Buffer<TokenId> word_ids_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const TokenizerDefinition& definition, const Settings& settings) {
  if (settings.id_bytes == 2) return std::make_unique<CachingEngine<std::uint16_t>>(definition, settings);
  return std::make_unique<CachingEngine<std::uint32_t>>(definition, settings);
}

}  // namespace tokenloom
