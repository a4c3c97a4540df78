#include "base/options.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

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

Option& OptionTable::add(Option option) {
  option.group = group_;
  option.default_value = option.get();
  return options_.emplace_back(std::move(option));
}

Option& OptionTable::flag(std::string name, bool& field, std::string help) {
  return as_flag(choice(std::move(name), field, {"false", "true"}, std::move(help)));
}

Option& OptionTable::flag(std::string name, std::optional<bool>& field, std::string help) {
  return as_flag(choice(std::move(name), field, {"false", "true"}, std::move(help)));
}

Option& OptionTable::text(std::string name, std::string& field, std::string placeholder, std::string help) {
  Option option{std::move(name), OptionKind::text, std::move(help)};
  option.placeholder = std::move(placeholder);
  option.set = [&field](const std::string& value) { field = value; };
  option.get = [&field] { return field; };
  return add(std::move(option));
}

Option& OptionTable::list(std::string name, std::vector<std::string>& field, std::string placeholder,
                          std::string help) {
  Option option{std::move(name), OptionKind::list, std::move(help)};
  option.placeholder = std::move(placeholder);
  option.set = [&field](const std::string& value) { field.push_back(value); };
  option.get = [&field] { return join(field, " "); };
  option.items = [&field] { return field; };
  return add(std::move(option));
}

Option& OptionTable::probability(std::string name, double& field, std::string help) {
  Option option{std::move(name), OptionKind::number, std::move(help)};
  option.placeholder = "P";
  option.maximum = 1;
  option.set = [&field, name = option.name](const std::string& value) {
    const std::optional<double> number = parse_number(value);
    if (!number || *number < 0 || *number > 1) refuse(name, "a number from 0 to 1", value);
    field = *number + 0.0;  // Adding zero turns -0 into 0.
  };
  option.get = [&field] { return format_number(field); };
  return add(std::move(option));
}

Option& OptionTable::add_integer(std::string name, std::uint64_t minimum, std::uint64_t maximum,
                                 std::string help, Access field) {
  Option option{std::move(name), OptionKind::integer, std::move(help)};
  option.placeholder = "N";
  option.minimum = minimum;
  option.maximum = maximum;
  option.set = [=, store = std::move(field.store), name = option.name](const std::string& value) {
    std::uint64_t number = 0;
    const char* end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    if (error != std::errc() || stop != end || number < minimum || number > maximum) {
      refuse(name, concat("a whole number from ", minimum, " to ", maximum), value);
    }
    store(number);
  };
  option.get = [load = std::move(field.load)] {
    const std::optional<std::uint64_t> number = load();
    return number ? std::to_string(*number) : std::string();
  };
  return add(std::move(option));
}

Option& OptionTable::add_choice(std::string name, std::vector<std::string> choices, std::string help,
                                Access field) {
  Option option{std::move(name), OptionKind::choice, std::move(help)};
  option.placeholder = join(choices, "|");
  option.set = [choices, store = std::move(field.store), name = option.name](const std::string& value) {
    const auto found = std::ranges::find(choices, value);
    if (found == choices.end()) refuse(name, concat("one of ", join(choices, ", ")), value);
    store(static_cast<std::uint64_t>(found - choices.begin()));
  };
  option.get = [choices, load = std::move(field.load)] {
    const std::optional<std::uint64_t> index = load();
    return index ? choices.at(static_cast<std::size_t>(*index)) : std::string();
  };
  option.choices = std::move(choices);
  return add(std::move(option));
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

void OptionTable::set(const Arguments& arguments) const {
  for (const auto& [name, value] : arguments) find(name).set(value);
}

}  // namespace tokenloom
