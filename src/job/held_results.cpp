#include "job/held_results.hpp"

#include "job/wire.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t queue_memory_limit = std::size_t{8} << 20;

}  // namespace

void HeldResults::add(const Result& result) {
  Queue empty{Spool(scratch_, can_spill() ? queue_memory_limit : SIZE_MAX)};
  const auto [entry, is_new] = queues_.try_emplace(result.place.source, std::move(empty));
  Spool& bytes = entry->second.bytes;
  if (is_new) bytes.expect(queue_memory_limit);
  wire::pack(result, packed_);
  const std::uint64_t size = packed_.size();
  bytes.append(bytes_of(std::span(&size, 1)));
  bytes.append(bytes_of(packed_));
}

void HeldResults::release(std::uint64_t source, std::size_t count,
                          const std::function<void(const Result&)>& sink) {
  Queue& queue = queues_.at(source);
  const auto take = [&](std::uint64_t size) {
    packed_.resize(static_cast<std::size_t>(size));
    queue.bytes.read(queue.taken_bytes, packed_);
    queue.taken_bytes += size;
    return bytes_of(packed_);
  };
  for (; count > 0 && queue.taken_bytes < queue.bytes.size(); --count) {
    wire::unpack(take(load_unaligned<std::uint64_t>(take(sizeof(std::uint64_t)).data())), unpacked_);
    sink(unpacked_);
  }
  if (queue.taken_bytes == queue.bytes.size()) queues_.erase(source);
}

}  // namespace tokenloom
