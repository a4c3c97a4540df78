// Byte-pair encoding (Sennrich, Haddow and Birch, 2016), in time linear in the bytes of the distinct words.
//
// The words lie end to end with a gap between them, a cell for each byte. A token's id is in its first and
// last cells, so its neighbours are a step away and nothing ever moves: a word of a megabyte costs no more
// than its bytes. Each pair has an ascending list of the places where it was once adjacent. A merge walks
// that list and passes over the places that have changed since.
//
// Joining (a, b) into c makes only pairs that hold c, and no string is ever made twice. So a pair's list is
// complete when it is first written, and its count only falls. What a merge does to its neighbours is summed
// in arrays indexed by their ids, so each distinct neighbour costs one look-up.

#include "train/merger.hpp"

#include <limits>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "train/pair_counts.hpp"
#include "train/pair_queue.hpp"

namespace tokenloom {
namespace {

using Place = std::uint32_t;

/// Sorts places into a list for each key: `note` all of them, set the cursors, `put` each in the same order,
/// then `clear`.
class Groups {
 public:
  struct Group {
    std::uint64_t weight;
    std::uint32_t size;
    std::uint32_t cursor;  ///< 0 for a group that gets no list.
  };

  explicit Groups(std::size_t key_limit)
      : groups_(key_limit), keys_(key_limit + 1), keys_end_(keys_.data()) {}

  std::span<const std::uint32_t> keys() const { return {keys_.data(), keys_end_}; }
  Group& operator[](std::uint32_t key) { return groups_[key]; }

  void note(std::uint32_t key, std::uint64_t weight) {
    Group& group = groups_[key];
    *keys_end_ = key;
    keys_end_ += group.size++ == 0 ? 1U : 0U;
    group.weight += weight;
  }
  /// `lists[0]` takes what belongs in no list, which spares a branch.
  void put(std::uint32_t key, Place place, Place* lists) {
    std::uint32_t& cursor = groups_[key].cursor;
    const std::uint32_t at = cursor;
    cursor = at + (at != 0 ? 1U : 0U);
    lists[at] = place;
    __builtin_prefetch(lists + at + 16);
  }
  void clear() {
    for (const std::uint32_t key : keys()) groups_[key] = {};
    keys_end_ = keys_.data();
  }

 private:
  std::vector<Group> groups_;
  std::vector<std::uint32_t> keys_;
  std::uint32_t* keys_end_;  ///< Not a count, which the stores to groups might alias.
};

/// A number for each distinct count of a word. Nearly all counts are small.
class ByCount {
 public:
  std::uint64_t& operator[](std::uint64_t count) {
    return count < small_.size() ? small_[static_cast<std::size_t>(count)] : large_[count];
  }
  /// Calls `visit(count, number)` for each.
  template <typename Visit>
  void each(const Visit& visit) {
    for (std::size_t count = 0; count < small_.size(); ++count) visit(count, small_[count]);
    for (auto& [count, number] : large_) visit(count, number);
  }

 private:
  std::vector<std::uint64_t> small_ = std::vector<std::uint64_t>(4096);
  std::map<std::uint64_t, std::uint64_t> large_;
};

template <typename Id>
class CellMerger final : public Merger {
 public:
  CellMerger(WordCounts words, const Settings& settings)
      : gap_(static_cast<Id>(settings.id_limit)),
        lengths_(std::size_t{settings.id_limit} + 1, 1),
        queue_(std::max<std::uint64_t>(settings.min_count, 1)),
        before_(lengths_.size()),
        after_(lengths_.size()) {
    lay_out(std::move(words));
    list_byte_pairs(settings.byte_ids);
  }

  std::optional<TokenPair> choose() override {
    const std::optional<Candidate> best =
        queue_.take_best([this](Candidate& candidate) { recount(candidate); });
    if (!best) return std::nullopt;
    chosen_ = *best;
    return chosen_.pair;
  }

  void join(std::uint32_t id) override {
    const auto [left, right] = chosen_.pair;
    lengths_[id] = lengths_[left] + lengths_[right];
    rewrite_cells(static_cast<Id>(id));

    // Those after it first: in "abab" the pair (c, a) is made by one join and undone by the next.
    const auto end = static_cast<std::uint32_t>(places_.size());
    places_.resize(
        move_counts(after_, end, [&](std::uint32_t next) { return Change{{right, next}, {id, next}}; }));
    // These lists fit where the chosen pair's was.
    move_counts(before_, chosen_.first_place,
                [&](std::uint32_t previous) { return Change{{previous, left}, {previous, id}}; });

    Place* const lists = places_.data();
    for (const Joint& joint : joints_) {
      before_.put(joint.before, joint.place - lengths_[joint.before], lists);
      after_.put(joint.after, joint.place, lists);
    }
    before_.clear();
    after_.clear();
  }

 private:
  /// Words that occur equally often share blocks of cells, so a place tells its word's count.
  static constexpr std::size_t block_cells = 128;

  /// A pair with no more places than this is recounted from them when it is wanted, which most never are.
  /// Only the others' counts are kept up to date.
  static constexpr std::uint32_t few_places = 16;

  struct Joint {
    Place place;
    Id before;
    Id after;
  };
  struct Change {
    TokenPair lost;
    TokenPair made;
  };

  /// Leaves bytes in the cells, and 256 in the gaps.
  void lay_out(WordCounts words) {
    ByCount cursors;
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::size_t size = words.words[index].size();
      if (size > 1) cursors[words.counts[index]] += size + 1;
    }
    weights_.push_back(0);
    cursors.each([&](std::uint64_t count, std::uint64_t& cursor) {
      const auto blocks = static_cast<std::size_t>((cursor + block_cells - 1) / block_cells);
      cursor = std::uint64_t{weights_.size()} * block_cells;
      std::fill_n(weights_.extend(blocks), blocks, count);
    });
    // The lists take up to two entries for each cell.
    if (weights_.size() >= std::numeric_limits<Place>::max() / 2 / block_cells)
      throw Error(ErrorCode::limit, "the distinct words pass the limit of 2 GiB; train on a sample");
    cells_.assign(weights_.size() * block_cells + 1, 256);
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string_view word = words.words[index];
      if (word.size() < 2) continue;
      std::uint64_t& cursor = cursors[words.counts[index]];
      std::copy_n(reinterpret_cast<const std::uint8_t*>(word.data()), word.size(), cells_.data() + cursor);
      cursor += word.size() + 1;
    }
  }

  /// Also turns the cells' bytes into ids.
  void list_byte_pairs(const std::array<std::uint32_t, 256>& byte_ids) {
    constexpr std::uint32_t values = 257;
    std::array<Id, values> ids;
    std::ranges::transform(byte_ids, ids.begin(), [](std::uint32_t id) { return static_cast<Id>(id); });
    ids.back() = gap_;
    Id* const cells = cells_.data();
    const auto count = static_cast<Place>(cells_.size() - 1);
    const auto key_at = [cells](Place place) -> std::uint32_t {
      return cells[place] * values + cells[place + 1];
    };

    Groups pairs(values * values);
    for (Place place = 0; place < count; ++place) pairs.note(key_at(place), weights_[place / block_cells]);
    std::uint32_t end = 1;
    for (const std::uint32_t key : pairs.keys())
      offer({ids[key / values], ids[key % values]}, pairs[key], end);
    places_.reserve(std::size_t{end} * 2);
    places_.resize(end);
    for (Place place = 0; place < count; ++place) {
      pairs.put(key_at(place), place, places_.data());
      cells[place] = ids[cells[place]];
    }
    cells[count] = gap_;
  }

  /// Queues a new pair, with a list that starts at `end`, unless it can never be merged.
  void offer(TokenPair pair, Groups::Group& group, std::uint32_t& end) {
    if (group.weight < queue_.min_count() || pair.left == gap_ || pair.right == gap_) return;
    queue_.add({group.weight, pair, end, group.size});
    if (group.size > few_places) counts_.insert(pair, group.weight);
    group.cursor = end;
    end += group.size;
  }

  bool stands_at(TokenPair pair, std::size_t middle, Place place) const {
    return ((cells_[place] ^ pair.left) | (cells_[place + middle] ^ pair.right)) == 0;
  }

  void recount(Candidate& candidate) {
    if (candidate.place_count > few_places) {
      candidate.count = counts_[candidate.pair];
      return;
    }
    const std::size_t middle = lengths_[candidate.pair.left];
    candidate.count = 0;
    for (const Place place : std::span(places_.data() + candidate.first_place, candidate.place_count))
      candidate.count += weights_[place / block_cells] * (stands_at(candidate.pair, middle, place) ? 1U : 0U);
  }

  /// Joins the chosen pair wherever it still stands, and notes its neighbours.
  void rewrite_cells(Id id) {
    const TokenPair pair = chosen_.pair;
    const std::size_t middle = lengths_[pair.left];
    const std::size_t length = lengths_[id];
    Id* const cells = cells_.data();
    joints_.resize(chosen_.place_count);
    Joint* joint = joints_.data();

    // Sifting a batch first takes no branch, so its cache misses overlap, as do those of the batch after it.
    std::array<Place, 64> batch;
    std::span<const Place> rest(places_.data() + chosen_.first_place, chosen_.place_count);
    const auto prefetch = [&](Place place) {
      __builtin_prefetch(cells + place - 1);
      __builtin_prefetch(cells + place + length);
      __builtin_prefetch(&weights_[place / block_cells]);
    };
    for (const Place place : rest.first(std::min(batch.size(), rest.size()))) prefetch(place);
    while (!rest.empty()) {
      const std::size_t taken = std::min(batch.size(), rest.size());
      std::size_t count = 0;
      for (std::size_t index = 0; index < taken; ++index) {
        prefetch(rest[std::min(index + batch.size(), rest.size() - 1)]);
        batch[count] = rest[index];
        count += stands_at(pair, middle, rest[index]) ? 1U : 0U;
      }
      rest = rest.subspan(taken);
      for (const Place place : std::span(batch.data(), count)) {
        Id* const first = cells + place;
        // In "aaa" the first join takes the second's left half.
        if (*first != pair.left) continue;
        const Joint found{place, first[-1], first[length]};
        first[0] = first[middle] = first[length - 1] = id;
        const std::uint64_t weight = weights_[place / block_cells];
        before_.note(found.before, weight);
        after_.note(found.after, weight);
        *joint++ = found;
      }
    }
    joints_.set_end(joint);
  }

  /// Moves each neighbour's weight from the pair that it was in to its new one. Returns the end of their
  /// lists.
  template <typename ChangeOf>
  std::uint32_t move_counts(Groups& neighbours, std::uint32_t end, const ChangeOf& change_of) {
    for (const std::uint32_t neighbour : neighbours.keys()) counts_.prefetch(change_of(neighbour).lost);
    for (const std::uint32_t neighbour : neighbours.keys()) {
      const Change change = change_of(neighbour);
      counts_.lower(change.lost, neighbours[neighbour].weight);
      offer(change.made, neighbours[neighbour], end);
    }
    return end;
  }

  Id gap_;
  Buffer<Id> cells_;
  Buffer<std::uint64_t> weights_;       ///< For each block of cells.
  std::vector<std::uint32_t> lengths_;  ///< Of each token, in bytes.
  Buffer<Place> places_;
  PairQueue queue_;
  PairCounts counts_;

  // For the merge under way.
  Candidate chosen_{};
  Buffer<Joint> joints_;
  Groups before_;
  Groups after_;
};

}  // namespace

std::unique_ptr<Merger> Merger::create(WordCounts words, const Settings& settings) {
  if (settings.id_limit <= UINT16_MAX)
    return std::make_unique<CellMerger<std::uint16_t>>(std::move(words), settings);
  return std::make_unique<CellMerger<std::uint32_t>>(std::move(words), settings);
}

}  // namespace tokenloom
