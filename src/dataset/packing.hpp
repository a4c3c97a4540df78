#pragma once

#include <cstdint>
#include <optional>

#include "dataset/plan.hpp"
#include "dataset/window.hpp"

namespace tokenloom {

enum class Packing : std::uint8_t { concat, best_fit, none };
enum class Side : std::uint8_t { right, left };

struct PackingRules {
  Packing packing = Packing::concat;
  std::uint32_t length = 0;  ///< Of a row; more than the special tokens around a document.
  bool bos = false;
  bool eos = true;
  Side truncate = Side::right;
  std::optional<std::uint64_t> shuffle_seed{};  ///< Mixes the documents before they are packed.
};

/// The bits of a packed range's note. The store holds no start or end tokens, so a range says where they go;
/// it may have no tokens of its own.
namespace packed {
inline constexpr std::uint32_t after_bos = 1;
inline constexpr std::uint32_t before_eos = 2;
inline constexpr std::uint32_t ends_segment = 4;  ///< It is the last of its document in this row.
}  // namespace packed

/// Plans rows of whole documents. With packing every token is in exactly one row.
void plan_packing(const Window& window, const PackingRules& rules, Plan& plan);

}  // namespace tokenloom
