#include "corpus/lines.hpp"

#include "unicode/utf8.hpp"

namespace tokenloom {

bool is_blank(std::string_view line) {
  while (!line.empty()) {
    // No whitespace takes four bytes.
    const auto lead = static_cast<unsigned char>(line[0]);
    const std::string_view character = line.substr(0, lead < 0x80 ? 1 : 2 + (lead >= 0xE0 ? 1U : 0U));
    if (lead >= 0x80 && unicode::find_invalid_utf8(character) != std::string_view::npos) return false;
    if (!unicode::is_trimmed_space(unicode::decode(&character.front()).code_point)) return false;
    line.remove_prefix(character.size());
  }
  return true;
}

void unify_line_ends(Bytes& text) {
  const std::string_view source = bytes_of(text);
  std::size_t at = source.find('\r');
  if (at == std::string_view::npos) return;
  char* out = text.data() + at;
  while (at < source.size()) {
    at += source.substr(at).starts_with("\r\n") ? 2U : 1U;
    *out++ = '\n';
    const std::size_t size = std::min(source.find('\r', at), source.size()) - at;
    std::memmove(out, source.data() + at, size);
    out += size;
    at += size;
  }
  text.set_end(out);
}

}  // namespace tokenloom
