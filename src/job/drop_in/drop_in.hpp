#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "job/job_options.hpp"

/// `tokenloom as PROGRAM`: another program's command line, as our jobs.
namespace tokenloom::drop_in {

/// One of a program's flags.
struct Flag {
  enum class Kind : std::uint8_t {
    value,
    values,   ///< One or more.
    present,  ///< It takes no value.
    boolean,  ///< Abseil's: --name, --noname or --name=false.
  };

  std::string_view name;
  /// Our option that takes its value as it is. Without one, the program's `finish` sees to it.
  std::string_view option{};
  std::string_view default_value{};
  Kind kind = Kind::value;
  std::string_view help{};
};

class Translation;

struct Program {
  std::string_view name;
  std::string_view replaces;
  JobKind kind;
  std::vector<Flag> flags;
  Arguments fixed;  ///< Our options that make the job behave as the program does.
  void (*finish)(Translation&);
};

std::span<const Program> programs();
/// Throws bad_option, listing the names.
const Program& program_named(std::string_view name);

/// What translating needs from a host.
struct Host {
  FileSystem& files;
  /// An environment variable's value, or nothing.
  std::function<std::string(const char*)> variable;
  /// Sorts the words that are our own flags into options.
  std::function<Arguments(const OptionTable&, std::span<const std::string>)> parse;
};

struct Jobs {
  std::vector<JobOptions> options;
  /// Set where the flags name a tokenizer's files one by one; the options' `tokenizer` is then only a label.
  std::optional<TokenizerFiles> tokenizer_files;
  std::vector<std::string> notes;  ///< For the user.
};

/// Our own flags may stand among the program's, and win. Throws bad_option, naming the flag, for one that we
/// cannot honour.
Jobs translate(const Program& program, std::span<const std::string> words, const Host& host);

}  // namespace tokenloom::drop_in
