#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tokenloom {

/// Options as a host passes them: names as on the command line ("max-length"), values as text. A list repeats
/// its name.
using Arguments = std::vector<std::pair<std::string, std::string>>;

enum class OptionKind : std::uint8_t { flag, integer, number, text, choice, list };

struct Option {
  std::string name;
  OptionKind kind = OptionKind::text;
  std::string help;
  std::string group{};
  std::string default_value{};  ///< Empty if there is none, or if the help says how it is worked out.
  std::string placeholder{};    ///< Stands for the value in help: "N", "DIR".
  std::uint64_t minimum = 0;
  std::uint64_t maximum = 0;
  std::vector<std::string> choices{};
  std::string bare_value{};  ///< If set, the option may be given without a value, which then means this.
  bool recorded = true;      ///< Whether it decides output bytes, and so belongs in the manifest.
  std::function<void(const std::string&)> set{};
  std::function<std::string()> get{};                 ///< Empty text while unset.
  std::function<std::vector<std::string>()> items{};  ///< Only for a list.

  Option& unrecorded() {
    recorded = false;
    return *this;
  }
};

/// The one place where options are declared. Flags, help, the reference page, the manifest and the bindings'
/// types all come from it. It refers to the fields of a live struct, whose initial values are the defaults.
class OptionTable {
 public:
  /// The heading for the options declared next.
  void group(std::string_view title) { group_ = title; }

  Option& flag(std::string_view name, bool& field, std::string_view help);
  Option& flag(std::string_view name, std::optional<bool>& field, std::string_view help);
  Option& text(std::string_view name, std::string& field, std::string_view placeholder,
               std::string_view help);
  Option& list(std::string_view name, std::vector<std::string>& field, std::string_view placeholder,
               std::string_view help);
  Option& probability(std::string_view name, double& field, std::string_view help);

  /// `Field` is an unsigned integer or an optional one.
  template <typename Field>
  Option& integer(std::string_view name, Field& field, std::uint64_t minimum, std::uint64_t maximum,
                  std::string_view help) {
    return add_integer(name, minimum, maximum, help, access(field));
  }

  /// `Field` is an enumeration or an optional one; `choices` names its values in order.
  template <typename Field>
  Option& choice(std::string_view name, Field& field, const std::vector<std::string_view>& choices,
                 std::string_view help) {
    return add_choice(name, choices, help, access(field));
  }

  /// Throws bad_option for a value out of range, and for an unknown name, suggesting the nearest.
  void set(const Arguments& arguments) const;
  /// Takes out an option that a shared declaration has added.
  void remove(std::string_view name);
  const Option& find(std::string_view name) const;
  const std::vector<Option>& options() const { return options_; }

 private:
  struct Access {
    void* field;
    void (*store)(void* field, std::uint64_t value);
    std::optional<std::uint64_t> (*load)(const void* field);
  };

  template <typename T>
  static Access access(T& field) {
    return {
        &field, [](void* at, std::uint64_t value) { *static_cast<T*>(at) = static_cast<T>(value); },
        [](const void* at) { return std::optional(static_cast<std::uint64_t>(*static_cast<const T*>(at))); }};
  }
  template <typename T>
  static Access access(std::optional<T>& field) {
    using Field = std::optional<T>;
    return {&field, [](void* at, std::uint64_t value) { *static_cast<Field*>(at) = static_cast<T>(value); },
            [](const void* at) {
              const Field& value = *static_cast<const Field*>(at);
              return value ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
            }};
  }

  Option& add(std::string_view name, OptionKind kind, std::string_view help);
  Option& add_integer(std::string_view name, std::uint64_t minimum, std::uint64_t maximum,
                      std::string_view help, Access access);
  Option& add_choice(std::string_view name, const std::vector<std::string_view>& choices,
                     std::string_view help, Access access);

  std::vector<Option> options_;
  std::string group_;
};

/// Throws bad_option with this message unless the condition holds.
void require_option(bool holds, std::string_view otherwise);

/// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace tokenloom
