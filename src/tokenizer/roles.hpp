#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

struct TokenizerDefinition;

/// What a special token is used for.
enum class Role : std::uint8_t { cls, sep, mask, pad, unk, bos, eos };

inline constexpr std::array all_roles = {Role::cls, Role::sep, Role::mask, Role::pad,
                                         Role::unk, Role::bos, Role::eos};

template <typename T>
class PerRole {
 public:
  T& operator[](Role role) { return values_[static_cast<std::size_t>(role)]; }
  const T& operator[](Role role) const { return values_[static_cast<std::size_t>(role)]; }

 private:
  std::array<T, all_roles.size()> values_{};
};

/// As in flags and configuration files: "cls", "sep", ...
std::string_view name_of(Role role);
/// For help: "starts an example".
std::string_view purpose_of(Role role);

/// The token that has a role, or why none has.
struct RoleHolder {
  std::optional<TokenId> id;
  std::string problem;
};
using Roles = PerRole<RoleHolder>;

/// Goes by `flags`, then by `configured`, then by conventional names. An empty string says nothing.
/// Throws bad_option if a flag names no token.
Roles assign_roles(const TokenizerDefinition& definition, const PerRole<std::string>& flags,
                   const PerRole<std::string>& configured);

}  // namespace tokenloom
