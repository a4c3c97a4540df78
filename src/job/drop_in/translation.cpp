#include "job/drop_in/translation.hpp"

#include <algorithm>

#include "base/concat.hpp"
#include "base/limits.hpp"

namespace tokenloom::drop_in {
namespace {

[[noreturn]] void misuse(const std::string& cause) { throw Error(ErrorCode::bad_option, cause); }

std::string boolean_value(std::string_view flag, std::string text) {
  for (char& letter : text)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (text == "true" || text == "t" || text == "1") return "true";
  if (text == "false" || text == "f" || text == "0") return "false";
  misuse(concat("--", flag, " must be true or false, not ", in_quotes(text)));
}

std::optional<std::string> last_value(const Arguments& arguments, std::string_view name) {
  std::optional<std::string> found;
  for (const auto& [option, value] : arguments) {
    if (option == name) found = value;
  }
  return found;
}

}  // namespace

Translation::Translation(const Program& program, std::span<const std::string> words, const Host& host)
    : program_(program), host_(host), arguments_(program.fixed) {
  JobOptions defaults(program.kind);
  const OptionTable ours = defaults.table();
  std::vector<std::string> own_words;
  while (!words.empty()) {
    const std::size_t taken = take_flag(words, ours);
    if (taken == 0) own_words.push_back(words.front());
    words = words.subspan(std::max<std::size_t>(taken, 1));
  }
  own_ = host.parse(ours, own_words);
  if (const std::optional<std::string> loose = last_value(own_, "inputs")) {
    misuse(concat(in_quotes(*loose),
                  " belongs to no flag; quote a pattern so that the shell leaves it alone, and "
                  "join a true or false to its flag with ="));
  }
  for (const Flag& flag : program.flags) {
    if (!flag.option.empty() && (has(flag.name) || !flag.default_value.empty()))
      set(std::string(flag.option), value(flag.name));
  }
}

const Flag* Translation::find(std::string_view name) const {
  const auto flag = std::ranges::find(program_.flags, name, &Flag::name);
  return flag == program_.flags.end() ? nullptr : &*flag;
}

std::size_t Translation::take_flag(std::span<const std::string> words, const OptionTable& ours) {
  const std::string& word = words.front();
  if (!word.starts_with("--")) return 0;
  const std::size_t equals = word.find('=');
  const std::string name = word.substr(2, equals - 2);
  const Flag* flag = find(name);
  if (const Flag* negated = name.starts_with("no") ? find(name.substr(2)) : nullptr;
      negated != nullptr && negated->kind == Flag::Kind::boolean && equals == std::string::npos) {
    given_[name.substr(2)] = {"false"};
    return 1;
  }
  if (flag == nullptr) {
    std::vector<std::string> names;
    names.reserve(program_.flags.size() + ours.options().size());
    for (const Flag& known : program_.flags) names.emplace_back(known.name);
    for (const Option& option : ours.options()) {
      if (name == option.name || name == "no-" + option.name) return 0;
      names.push_back(option.name);
    }
    const std::optional<std::string> nearest = nearest_word(name, names);
    misuse(concat("as ", program_.name, " has no flag --", name,
                  nearest ? concat("; did you mean --", *nearest, '?') : ""));
  }

  std::vector<std::string>& values = given_[name] = {};
  if (equals != std::string::npos) {
    if (flag->kind == Flag::Kind::present) misuse(concat("--", name, " takes no value"));
    const std::string text = word.substr(equals + 1);
    values.push_back(flag->kind == Flag::Kind::boolean ? boolean_value(name, text) : text);
    return 1;
  }
  if (flag->kind == Flag::Kind::present || flag->kind == Flag::Kind::boolean) {
    values.emplace_back("true");
    return 1;
  }
  for (const std::string& next : words.subspan(1)) {
    if (next.starts_with("--") || (flag->kind == Flag::Kind::value && !values.empty())) break;
    values.push_back(next);
  }
  if (values.empty()) misuse(concat("--", name, " needs a value"));
  return 1 + values.size();
}

std::vector<std::string> Translation::values(std::string_view flag) const {
  if (const auto found = given_.find(flag); found != given_.end()) return found->second;
  const std::string_view fallback = find(flag)->default_value;
  if (fallback.empty()) misuse(concat("--", flag, " is required"));
  return {std::string(fallback)};
}

std::uint32_t Translation::number(std::string_view flag, std::uint32_t most) const {
  std::uint32_t number = 0;
  OptionTable table;
  table.integer(std::string(flag), number, 1, most, "").set(value(flag));
  return number;
}

bool Translation::has_own(std::string_view name) const { return last_value(own_, name).has_value(); }

std::optional<std::string> Translation::option(std::string_view name) const {
  return last_value(has_own(name) ? own_ : arguments_, name);
}

void Translation::read_tokenizer(std::initializer_list<std::pair<const char*, std::string_view>> files) {
  if (has_own("tokenizer")) return;
  const std::string first = value(files.begin()->second);
  TokenizerFiles& found = jobs_.tokenizer_files.emplace(TokenizerFiles{parent_folder(first)});
  for (const auto& [name, flag] : files)
    found.contents[name] = read_whole_file(host_.files, value(flag), max_tokenizer_file_bytes);
  set("tokenizer", first);
}

void Translation::refuse(std::string_view flag, std::string_view reason) const {
  misuse(concat("as ", program_.name, " cannot honour --", flag, ": ", reason));
}

void Translation::add_job() {
  Arguments all = arguments_;
  std::erase_if(all, [&](const auto& argument) { return has_own(argument.first); });
  all.insert(all.end(), own_.begin(), own_.end());
  try {
    jobs_.options.push_back(JobOptions::parse(program_.kind, all));
  } catch (const Error& error) {
    // Name the flag as the user knows it.
    for (const Flag& flag : program_.flags) {
      const std::string ours = concat("--", flag.option, ' ');
      if (error.cause().starts_with(ours) && !has_own(flag.option))
        misuse(concat("--", flag.name, ' ', error.cause().substr(ours.size())));
    }
    throw;
  }
}

const Program& program_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Program& program : programs()) {
    if (program.name == name) return program;
    names.push_back(program.name);
  }
  misuse(concat("as takes one of ", join(names, ", "), name.empty() ? "" : ", not " + in_quotes(name)));
}

Jobs translate(const Program& program, std::span<const std::string> words, const Host& host) {
  Translation translation(program, words, host);
  program.finish(translation);
  return translation.take_jobs();
}

}  // namespace tokenloom::drop_in
