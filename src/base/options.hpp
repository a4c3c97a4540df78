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
  void group(std::string title) { group_ = std::move(title); }

  Option& flag(std::string name, bool& field, std::string help);
  Option& flag(std::string name, std::optional<bool>& field, std::string help);
  Option& text(std::string name, std::string& field, std::string placeholder, std::string help);
  Option& list(std::string name, std::vector<std::string>& field, std::string placeholder, std::string help);
  Option& probability(std::string name, double& field, std::string help);

  /// `Field` is an unsigned integer or an optional one.
  template <typename Field>
  Option& integer(std::string name, Field& field, std::uint64_t minimum, std::uint64_t maximum,
                  std::string help) {
    return add_integer(std::move(name), minimum, maximum, std::move(help), access(field));
  }

  /// `Field` is an enumeration or an optional one; `choices` names its values in order.
  template <typename Field>
  Option& choice(std::string name, Field& field, std::vector<std::string> choices, std::string help) {
    return add_choice(std::move(name), std::move(choices), std::move(help), access(field));
  }

  /// Throws bad_option for a value out of range, and for an unknown name, suggesting the nearest.
  void set(const Arguments& arguments) const;
  /// Takes out an option that a shared declaration has added.
  void remove(std::string_view name);
  const Option& find(std::string_view name) const;
  const std::vector<Option>& options() const { return options_; }

 private:
  struct Access {
    std::function<void(std::uint64_t)> store;
    std::function<std::optional<std::uint64_t>()> load;
  };

  template <typename T>
  static Access access(T& field) {
    return {[&field](std::uint64_t value) { field = static_cast<T>(value); },
            [&field] { return std::optional(static_cast<std::uint64_t>(field)); }};
  }
  template <typename T>
  static Access access(std::optional<T>& field) {
    return {[&field](std::uint64_t value) { field = static_cast<T>(value); },
            [&field] { return field ? std::optional(static_cast<std::uint64_t>(*field)) : std::nullopt; }};
  }

  Option& add(Option option);
  Option& add_integer(std::string name, std::uint64_t minimum, std::uint64_t maximum, std::string help,
                      Access field);
  Option& add_choice(std::string name, std::vector<std::string> choices, std::string help, Access field);

  std::vector<Option> options_;
  std::string group_;
};

/// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace tokenloom
