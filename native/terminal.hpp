#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tokenloom {

/// `text` with each control character spelt out, so that a corpus or a file's name cannot drive the terminal.
/// Tabs, line feeds and the controls of writing direction stay if `keep_layout`.
std::string printable(std::string_view text, bool keep_layout = false);

/// Empty if it is not set.
std::string_view environment_variable(const char* name);

bool is_terminal(int descriptor);
/// Whether to use colour and redraw lines there.
bool is_capable_terminal(int descriptor);
std::size_t terminal_columns(int descriptor);
/// `text` in an SGR style such as "1;31", where that is welcome.
std::string styled(int descriptor, std::string_view style, std::string_view text);
void print_to_stderr(std::string_view text);

}  // namespace tokenloom
