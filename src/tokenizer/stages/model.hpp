#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

/// Turns one word into ids. Immutable.
class Model {
 public:
  virtual ~Model() = default;

  /// Appends the ids of `word`, which is valid UTF-8 and not empty. `scratch` is the caller's, to be reused.
  virtual void encode(std::string_view word, Bytes& scratch, Buffer<TokenId>& ids) const = 0;
  /// For people.
  virtual std::string_view name() const = 0;
  /// Of all in it that decides ids.
  virtual std::uint64_t hash() const = 0;
};

}  // namespace tokenloom
