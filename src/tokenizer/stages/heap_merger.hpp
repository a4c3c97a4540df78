#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "tokenizer/stages/short_merger.hpp"

namespace tokenloom {

/// Merges any number of symbols, as a linked list with a heap of candidates in which stale ones are skipped.
class HeapMerger {
 public:
  /// It works in `scratch`.
  HeapMerger(std::size_t most_symbols, Bytes& scratch) {
    // Each merge takes one candidate off the heap and puts at most two on.
    const std::uint64_t byte_count = (most_symbols + 1ULL) * (sizeof(Node) + (2 * sizeof(std::uint64_t)));
    scratch.clear();
    scratch.resize(static_cast<std::size_t>(std::min<std::uint64_t>(byte_count, SIZE_MAX)));
    nodes_ = reinterpret_cast<Node*>(scratch.data());
  }

  /// `begin` is where the symbol starts in its text.
  void add(Symbol symbol, std::uint32_t begin) {
    nodes_[count_] = {symbol, begin, count_ - 1, count_ + 1, {no_rank, 0}};
    ++count_;
  }

  /// `outcome_of(left, right)` gives a `RankedMerges::Outcome`. The last symbol ends at `end`.
  template <typename OutcomeOf>
  void merge(std::uint32_t end, const OutcomeOf& outcome_of) {
    Node* const nodes = nodes_;
    const std::uint32_t count = count_;
    nodes[count] = {RankedMerges::no_symbol, end, 0, 0, {no_rank, 0}};
    auto* const heap = reinterpret_cast<std::uint64_t*>(nodes + count + 1);
    std::uint64_t* heap_end = heap;
    const auto candidate = [nodes](std::uint32_t place) {
      return std::uint64_t{nodes[place].merge.rank} << 32 | place;
    };
    const auto propose = [&](std::uint32_t place) {
      Node& node = nodes[place];
      node.merge = outcome_of(node.symbol, nodes[node.next].symbol);
      if (node.merge.rank == no_rank) return;
      *heap_end++ = candidate(place);
      std::push_heap(heap, heap_end, std::greater{});
    };
    for (std::uint32_t place = 0; place < count; ++place) propose(place);
    while (heap_end != heap) {
      std::pop_heap(heap, heap_end--, std::greater{});
      const auto place = static_cast<std::uint32_t>(*heap_end);
      if (candidate(place) != *heap_end) continue;
      Node& node = nodes[place];
      node.symbol = node.merge.result;
      nodes[node.next].merge.rank = no_rank;
      node.next = nodes[node.next].next;
      nodes[node.next].previous = place;
      propose(place);
      if (place > 0) propose(node.previous);
    }
  }

  /// Calls `visit(symbol, begin, end)` for those that are left after merging.
  template <typename Visit>
  void each_symbol(const Visit& visit) const {
    for (const Node* node = nodes_; node != nodes_ + count_; node = nodes_ + node->next)
      visit(node->symbol, node->begin, nodes_[node->next].begin);
  }

 private:
  static constexpr std::uint32_t no_rank = PairTable::no_merge;

  struct Node {
    Symbol symbol;
    std::uint32_t begin;
    std::uint32_t previous;
    std::uint32_t next;
    RankedMerges::Outcome merge;  ///< With the next.
  };

  Node* nodes_;
  std::uint32_t count_ = 0;
};

}  // namespace tokenloom
