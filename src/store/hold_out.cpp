#include "store/hold_out.hpp"

#include <numeric>

#include "base/checksum.hpp"

namespace tokenloom {

void HoldOut::deal(const TokenBatch& batch, unsigned id_bytes) {
  kept_.clear();
  held_out_.clear();
  const char* next_id = batch.sequences.ids.data();
  const float* next_weight = batch.weights.data();
  batch.each_document([&](std::span<const std::uint32_t> lengths) {
    const std::string_view ids(next_id,
                               std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}) * id_bytes);
    next_id += ids.size();
    Random random(seed_, Purpose::hold_out, {Checksum::of(ids).crc, ids.size()});
    TokenBatch& side = random.happens(chance_) ? held_out_ : kept_;
    side.sequences.ids.append(ids);
    side.sequences.lengths.append(lengths);
    side.document_sizes.push_back(static_cast<std::uint32_t>(lengths.size()));
    if (!batch.weights.empty())
      side.weights.append({std::exchange(next_weight, next_weight + lengths.size()), lengths.size()});
  });
}

}  // namespace tokenloom
