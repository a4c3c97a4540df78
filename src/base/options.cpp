#include "base/options.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

namespace tokenloom {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& expected, const std::string& value) {
  throw Error(ErrorCode::bad_option, concat("--", name, " must be ", expected, ", not ", in_quotes(value)));
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == right[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

Option& with_default(Option& option) {
  option.default_value = option.get();
  return option;
}

Option& as_flag(Option& option) {
  option.kind = OptionKind::flag;
  option.choices.clear();
  option.placeholder.clear();
  return option;
}

}  // namespace

std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  std::optional<std::string> nearest;
  std::size_t least = word.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    const bool abbreviated = word.size() >= 3 && candidate.starts_with(word);
    const std::size_t distance = abbreviated ? 1 : edit_distance(word, candidate);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

Option& OptionTable::add(std::string_view name, OptionKind kind, std::string_view help) {
  Option& option = options_.emplace_back();
  option.name = name;
  option.kind = kind;
  // A page has the help in JavaScript.
  if (!is_compact_build()) option.help = help;
  option.group = group_;
  return option;
}

Option& OptionTable::flag(std::string_view name, bool& field, std::string_view help) {
  return as_flag(choice(name, field, {"false", "true"}, help));
}

Option& OptionTable::flag(std::string_view name, std::optional<bool>& field, std::string_view help) {
  return as_flag(choice(name, field, {"false", "true"}, help));
}

Option& OptionTable::text(std::string_view name, std::string& field, std::string_view placeholder,
                          std::string_view help) {
  Option& option = add(name, OptionKind::text, help);
  option.placeholder = placeholder;
  option.set = [&field](const std::string& value) { field = value; };
  option.get = [&field] { return field; };
  return with_default(option);
}

Option& OptionTable::list(std::string_view name, std::vector<std::string>& field,
                          std::string_view placeholder, std::string_view help) {
  Option& option = add(name, OptionKind::list, help);
  option.placeholder = placeholder;
  option.set = [&field](const std::string& value) { field.push_back(value); };
  option.get = [&field] { return join(field, " "); };
  option.items = [&field] { return field; };
  return with_default(option);
}

Option& OptionTable::probability(std::string_view name, double& field, std::string_view help) {
  Option& option = add(name, OptionKind::number, help);
  option.placeholder = "P";
  option.maximum = 1;
  option.set = [&field, name = option.name](const std::string& value) {
    const std::optional<double> number = parse_number(value);
    if (!number || *number < 0 || *number > 1) refuse(name, "a number from 0 to 1", value);
    field = *number + 0.0;  // Adding zero turns -0 into 0.
  };
  option.get = [&field] { return format_number(field); };
  return with_default(option);
}

Option& OptionTable::add_integer(std::string_view name, std::uint64_t minimum, std::uint64_t maximum,
                                 std::string_view help, Access access) {
  Option& option = add(name, OptionKind::integer, help);
  option.placeholder = "N";
  option.minimum = minimum;
  option.maximum = maximum;
  option.set = [=, name = option.name](const std::string& value) {
    std::uint64_t number = 0;
    const char* end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    if (error != std::errc() || stop != end || number < minimum || number > maximum) {
      refuse(name, concat("a whole number from ", minimum, " to ", maximum), value);
    }
    access.store(access.field, number);
  };
  option.get = [access] {
    const std::optional<std::uint64_t> number = access.load(access.field);
    return number ? std::to_string(*number) : std::string();
  };
  return with_default(option);
}

Option& OptionTable::add_choice(std::string_view name, const std::vector<std::string_view>& choices,
                                std::string_view help, Access access) {
  Option& option = add(name, OptionKind::choice, help);
  for (const std::string_view choice : choices) option.choices.emplace_back(choice);
  option.placeholder = join(choices, "|");
  option.set = [choices = option.choices, access, name = option.name](const std::string& value) {
    const auto found = std::ranges::find(choices, value);
    if (found == choices.end()) refuse(name, concat("one of ", join(choices, ", ")), value);
    access.store(access.field, static_cast<std::uint64_t>(found - choices.begin()));
  };
  option.get = [choices = option.choices, access] {
    const std::optional<std::uint64_t> index = access.load(access.field);
    return index ? choices.at(static_cast<std::size_t>(*index)) : std::string();
  };
  return with_default(option);
}

void OptionTable::remove(std::string_view name) {
  std::erase_if(options_, [name](const Option& option) { return option.name == name; });
}

const Option& OptionTable::find(std::string_view name) const {
  std::vector<std::string> names;
  for (const Option& option : options_) {
    if (option.name == name) return option;
    names.push_back(option.name);
  }
  const std::optional<std::string> nearest = nearest_word(name, names);
  throw Error(ErrorCode::bad_option,
              concat("unknown option --", name, nearest ? concat("; did you mean --", *nearest, '?') : ""));
}

void require_option(bool holds, std::string_view otherwise) {
  if (!holds) throw Error(ErrorCode::bad_option, std::string(otherwise));
}

void OptionTable::set(const Arguments& arguments) const {
  for (const auto& [name, value] : arguments) find(name).set(value);
}

}  // namespace tokenloom
