#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "base/lazy.hpp"
#include "base/options.hpp"
#include "tokenizer/files.hpp"
#include "tokenizer/roles.hpp"
#include "tokenizer/template.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

class DecodeTable;
struct TokenizerDefinition;

struct TokenizerOptions {
  std::optional<bool> lowercase{};
  bool allow_special = false;
  PerRole<std::string> role_tokens{};  ///< Empty where the files decide.
  std::vector<std::string> special_tokens{};
  std::string split_pattern{};

  /// Declares an option for each field, and one --<role>-token for each role.
  void declare(OptionTable& table);
  static TokenizerOptions parse(const Arguments& arguments);
};

/// A loaded vocabulary and its rules. Immutable, so threads may share it; encode with an Encoder.
class Tokenizer {
 public:
  static std::shared_ptr<const Tokenizer> load(const TokenizerFiles& files, const TokenizerOptions& options);
  Tokenizer(const TokenizerFiles& files, const TokenizerOptions& options);
  ~Tokenizer();

  /// One more than the highest id.
  std::uint32_t size() const { return size_; }
  std::optional<TokenId> id_of(std::string_view token) const;
  /// The token as its vocabulary spells it ("##ing"); empty if no token has this id.
  std::optional<std::string_view> token_of(TokenId id) const;
  bool is_special(TokenId id) const;
  /// Ascending ids of all tokens that are neither special nor gaps in the numbering.
  std::span<const TokenId> ordinary_ids() const;

  std::optional<TokenId> find_role(Role role) const;
  /// Throws an error that names the role's flag if the role is missing or ambiguous.
  TokenId role(Role role) const;
  /// The ids that the tokenizer's own template puts before and after a single text.
  std::span<const TokenId> template_prefix() const;
  std::span<const TokenId> template_suffix() const;
  /// How it frames two texts. Exactly two parts have no id: A, then B.
  const Template& pair_template() const;

  /// Appends the text of `ids` as valid UTF-8. Throws bad_input for an id that no token has.
  void decode(std::span<const TokenId> ids, bool skip_special, std::string& text) const;
  /// The same, for a caller whose next step puts U+FFFD in place of what is not UTF-8: it may leave that
  /// undone.
  void decode_unrepaired(std::span<const TokenId> ids, bool skip_special, std::string& text) const;
  /// Throws that error.
  void check_id(TokenId id) const;
  /// Whether `skip_special` leaves out this token.
  bool is_skipped(TokenId id) const;

  /// For people: "WordPiece, 30,522 tokens, lower-casing (from tokenizer_config.json)".
  std::string description() const;
  /// A hash of all that decides ids, in hexadecimal. The same for every file form of one tokenizer.
  const std::string& fingerprint() const;

  /// The stages themselves, for the code that runs them.
  const TokenizerDefinition& definition() const { return *definition_; }
  bool allows_special() const { return allow_special_; }

 private:
  std::string_view decoded_spelling(TokenId id) const;
  void decode_by_steps(std::span<const TokenId> ids, bool skip_special, std::string& text) const;
  /// Null until enough ids have been decoded to pay for it, and for some decoders always.
  const DecodeTable* decode_table(std::size_t id_count) const;

  std::unique_ptr<TokenizerDefinition> definition_;
  bool allow_special_;
  Roles roles_;
  std::uint32_t size_;
  std::vector<bool> special_;
  Lazy<Buffer<TokenId>> ordinary_ids_;
  std::map<TokenId, std::string> respelled_;  ///< The added tokens that the normalizer changes.
  std::string fingerprint_;

  mutable std::atomic<std::uint64_t> ids_decoded_ = 0;
  Lazy<DecodeTable> table_;
};

}  // namespace tokenloom
