#include "base/error.hpp"

#include <array>
#include <utility>

#include "base/concat.hpp"

namespace tokenloom {
namespace {

std::string with_position(const std::string& cause, const Position& position) {
  if (position.file.empty()) return cause;
  if (position.line == 0) return concat(position.file, ": ", cause);
  return concat(position.file, ':', position.line, ": ", cause);
}

}  // namespace

std::string_view name_of(ErrorCode code) {
  static constexpr std::array<std::string_view, 9> names = {"bad_option",    "bad_input", "bad_tokenizer",
                                                            "unsupported",   "limit",     "not_found",
                                                            "output_exists", "io",        "cancelled"};
  return names.at(static_cast<std::size_t>(code));
}

Error::Error(ErrorCode code, std::string cause, Position position)
    : std::runtime_error(with_position(cause, position)),
      code_(code),
      cause_(std::move(cause)),
      position_(std::move(position)) {}

std::string in_quotes(std::string_view text) {
  std::size_t kept = 60;
  if (text.size() <= kept) return concat('"', text, '"');
  while (kept > 0 && (static_cast<unsigned char>(text[kept]) & 0xC0) == 0x80) --kept;
  return concat('"', text.substr(0, kept), "...\"");
}

}  // namespace tokenloom
