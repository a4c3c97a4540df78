#include "native/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/concat.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string printable(std::string_view text, bool keep_layout) {
  std::string valid;
  unicode::append_lossy(valid, text);
  std::string out;
  for (std::size_t at = 0; at < valid.size();) {
    const auto [code_point, size] = unicode::decode(&valid[at]);
    const bool is_control = code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
    const bool is_direction_control =
        (code_point >= 0x202A && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
    if (is_control && !(keep_layout && (code_point == '\n' || code_point == '\t'))) {
      out += "\\x" + to_hex(code_point, 2);
    } else if (!keep_layout && is_direction_control) {
      out += "\\u" + to_hex(code_point, 4);
    } else {
      out.append(valid, at, size);
    }
    at += size;
  }
  return out;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

bool is_capable_terminal(int descriptor) {
  return is_terminal(descriptor) && environment_variable("TERM") != "dumb";
}

std::size_t terminal_columns(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

std::string styled(int descriptor, std::string_view style, std::string_view text) {
  if (!is_capable_terminal(descriptor) || !environment_variable("NO_COLOR").empty()) return std::string(text);
  return concat("\x1B[", style, 'm', text, "\x1B[0m");
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace tokenloom
