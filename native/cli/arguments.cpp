#include "native/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

/// Refuses unknown options with the core's suggestion, and spells out the value of one that stands bare, so
/// that it does not swallow the input after it.
std::vector<std::string> prepare(const OptionTable& table, std::span<const std::string> words) {
  std::vector<std::string> prepared(words.begin(), words.end());
  for (std::size_t index = 0; index < words.size() && words[index] != "--"; ++index) {
    const std::string& word = words[index];
    if (!word.starts_with("--")) continue;
    const std::size_t name_start = word.starts_with("--no-") ? 5 : 2;
    const std::size_t equals = word.find('=');
    const Option& option = table.find(word.substr(name_start, equals - name_start));
    if (option.kind == OptionKind::flag || equals != std::string::npos) continue;
    const bool choice_follows =
        index + 1 < words.size() && std::ranges::count(option.choices, words[index + 1]) > 0;
    if (!option.bare_value.empty() && !choice_follows) {
      prepared[index] += '=' + option.bare_value;
    } else if (index + 1 == words.size() || words[index + 1].starts_with("--")) {
      throw Error(ErrorCode::bad_option, concat(word, " needs a value: ", option.placeholder));
    } else if (option.kind == OptionKind::list && !words.front().starts_with("--")) {
      // The inputs came first, so the words that follow are more of this list.
      for (++index; index + 1 < words.size() && !words[index + 1].starts_with("--"); ++index)
        prepared[index + 1] = concat(word, '=', words[index + 1]);
    }
  }
  return prepared;
}

}  // namespace

Arguments parse_arguments(const OptionTable& table, std::span<const std::string> words) {
  CLI::App parser;
  parser.set_help_flag();
  Arguments arguments;
  for (const Option& option : table.options()) {
    const auto record = [&arguments, &option](const CLI::results_t& values) {
      for (const std::string& value : values) arguments.emplace_back(option.name, value);
      return true;
    };
    if (option.kind == OptionKind::flag) {
      parser
          .add_flag_function(concat("--", option.name, ",!--no-", option.name),
                             [record](std::int64_t count) { record({count > 0 ? "true" : "false"}); })
          ->take_last();
    } else if (option.name == "inputs") {
      parser.add_option(option.name, record)
          ->expected(0, CLI::detail::expected_max_vector_size)
          ->allow_extra_args();
    } else {
      parser.add_option("--" + option.name, record)->take_all();
    }
  }
  std::vector<std::string> prepared = prepare(table, words);
  std::ranges::reverse(prepared);
  try {
    parser.parse(prepared);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::bad_option, error.what());
  }
  return arguments;
}

}  // namespace tokenloom
