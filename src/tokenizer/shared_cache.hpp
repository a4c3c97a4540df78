#pragma once

#include <memory>
#include <shared_mutex>

namespace tokenloom {

/// Lets Encoders of one tokenizer, on different threads, fill one word cache, so that a word is worked out
/// once for all of them. The cache lives as long as one of them does.
struct SharedCache {
  /// Among more, the lock would seldom be free for adding words.
  static constexpr unsigned most_encoders = 2;
  static constexpr std::size_t count_for(std::size_t threads) {
    return (threads + most_encoders - 1) / most_encoders;
  }

  std::shared_mutex mutex;
  std::weak_ptr<void> words;
};

}  // namespace tokenloom
