#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tokenloom {

enum class ErrorCode : std::uint8_t {
  bad_option,     ///< Misuse: the only code on which the CLI exits with 2.
  bad_input,      ///< The corpus, or a token store, is malformed or unfit for the job.
  bad_tokenizer,  ///< A vocabulary file is damaged or lacks something that the job needs.
  unsupported,    ///< Valid, but not implemented. The message names the part.
  limit,          ///< A documented limit was passed.
  not_found,
  output_exists,
  io,
  cancelled,
};

/// The code as hosts spell it: "bad_option", "bad_input", ...
std::string_view name_of(ErrorCode code);

struct Position {
  std::string file{};      ///< Empty if no file is involved.
  std::uint64_t line = 0;  ///< From 1; 0 if unknown.
};

/// The one exception that the core throws. `what()` reads "file:line: cause".
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, std::string cause, Position position = {});

  ErrorCode code() const { return code_; }
  const std::string& cause() const { return cause_; }
  const Position& position() const { return position_; }

 private:
  ErrorCode code_;
  std::string cause_;
  Position position_;
};

/// A user's text in quotes, for a message. Long text is cut short.
std::string in_quotes(std::string_view text);

}  // namespace tokenloom
