#include "tokenizer/stages/regex.hpp"

#include <pcre2.h>

#include <array>
#include <new>

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {

void refuse_pattern(std::string_view source, std::string_view reason) {
  throw Error(ErrorCode::unsupported,
              concat("the pattern ", in_quotes(source), " is not supported: ", reason));
}

namespace {

constexpr std::uint32_t free_steps = 1024;  ///< For each match. More come out of the text's budget.
constexpr std::uint32_t heap_limit_kib = 256 << 10;

std::shared_ptr<pcre2_code> compile(std::string_view pattern, std::uint32_t options, int& error) {
  PCRE2_SIZE offset = 0;
  return {pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                        options | PCRE2_UTF | PCRE2_UCP, &error, &offset, nullptr),
          pcre2_code_free};
}

/// Translates the escape at the front of `rest` and takes it off.
void translate_escape(std::string_view source, std::string_view& rest, std::string& out) {
  const char letter = rest.size() > 1 ? rest[1] : '\\';
  std::size_t size = std::min<std::size_t>(rest.size(), 2);
  if (std::string_view("wWbBhHvCKGXRNQ<>").contains(letter)) {
    refuse_pattern(source, concat("regular expression libraries disagree about \\", letter));
  }
  if ((letter == 'p' || letter == 'P' || letter == 'x') && rest.substr(2).starts_with('{'))
    size = std::min(rest.find('}'), rest.size() - 1) + 1;
  std::string escape(rest.substr(0, size));
  if (letter == 's' || letter == 'S') {
    // PCRE2's own \s also takes U+180E.
    escape = letter == 's' ? "\\p{White_Space}" : "\\P{White_Space}";
  } else if (letter == 'u' && rest.size() >= 6) {
    size = 6;
    escape = concat("\\x{", rest.substr(2, 4), '}');
  } else if (letter != 'x' && size > 5) {
    // To PCRE2 a script's bare name includes the characters that it shares with others.
    const std::string script = concat(escape.substr(0, 3), "sc:", escape.substr(3));
    if (int error = 0; compile(script, 0, error)) escape = script;
  }
  out += escape;
  rest.remove_prefix(size);
}

/// Into PCRE2's syntax, where it has the same meaning.
std::string translate(std::string_view source, Dialect dialect) {
  std::string out;
  bool in_class = false;
  for (std::string_view rest = source; !rest.empty();) {
    if (rest[0] == '\\') {
      translate_escape(source, rest, out);
      continue;
    }
    if (in_class && (rest[0] == '[' || rest.starts_with("&&")))
      refuse_pattern(source, "it nests character classes");
    if (!in_class && rest.starts_with("(*")) refuse_pattern(source, "it has a verb");
    if (!in_class && dialect == Dialect::hugging_face &&
        (rest.starts_with("}+") || rest.starts_with("(?m") || rest.starts_with("(?i)"))) {
      refuse_pattern(source, concat("regular expression libraries disagree about ",
                                    rest.substr(0, rest[0] == '}' ? 2 : 4)));
    }
    if (rest[0] == '[' || rest[0] == ']') in_class = rest[0] == '[';
    out += rest[0];
    rest.remove_prefix(1);
  }
  return out;
}

/// One pass over a text, whose backtracking and looking ahead may take time in proportion to its size.
class Search {
 public:
  Search(const pcre2_code* code, std::string_view text)
      : code_(code),
        text_(text),
        budget_(10'000'000 + (std::uint64_t{text.size()} * 256)),
        lookahead_budget_(1'000'000'000 + (std::uint64_t{text.size()} * 64)) {
    if (!data_ || !context_) throw std::bad_alloc();
    pcre2_set_heap_limit(context_.get(), heap_limit_kib);
  }

  /// PCRE2's result code. Its limits do not count a run that is read to its end from each of its characters.
  /// So it is shown only a window of the text, and an attempt that needs more pays for a wider one.
  int find(std::size_t offset, ByteSpan& match) {
    constexpr std::uint64_t first_window = 1024;
    constexpr std::size_t widened_starts = 512;
    for (std::uint64_t window = first_window;;) {
      const std::size_t end = boundary_from(offset + window);
      const bool widened = window > first_window;
      const std::size_t starts_end = widened ? boundary_from(offset + widened_starts) : end;
      pcre2_set_offset_limit(context_.get(), starts_end);
      match = byte_span(starts_end, starts_end);
      const int result = find_before(end, offset, match);
      const std::uint64_t cost = widened ? std::uint64_t{end - offset} * (match.begin - offset + 1) : 0;
      if (cost > lookahead_budget_) return PCRE2_ERROR_MATCHLIMIT;
      lookahead_budget_ -= cost;
      if (result != PCRE2_ERROR_PARTIAL && (result != PCRE2_ERROR_NOMATCH || starts_end == text_.size()))
        return result;
      window = match.begin == offset ? window * 4 : first_window;
      offset = match.begin;
    }
  }

 private:
  std::size_t boundary_from(std::uint64_t offset) const {
    while (offset < text_.size() && unicode::is_continuation(text_[static_cast<std::size_t>(offset)]))
      ++offset;
    return static_cast<std::size_t>(std::min<std::uint64_t>(offset, text_.size()));
  }

  int find_before(std::size_t end, std::size_t offset, ByteSpan& match) {
    std::uint32_t options = PCRE2_NO_UTF_CHECK | (end < text_.size() ? PCRE2_PARTIAL_HARD : 0);
    for (std::uint64_t steps = free_steps;;) {
      pcre2_set_match_limit(context_.get(),
                            static_cast<std::uint32_t>(std::min<std::uint64_t>(steps, UINT32_MAX)));
      const int result = pcre2_match(code_, reinterpret_cast<PCRE2_SPTR>(text_.data()), end, offset, options,
                                     data_.get(), context_.get());
      if (result == PCRE2_ERROR_JIT_STACKLIMIT) {
        options |= PCRE2_NO_JIT;
      } else if (result == PCRE2_ERROR_MATCHLIMIT && steps * 4 <= budget_) {
        steps *= 4;
        budget_ -= steps;
      } else {
        const PCRE2_SIZE* const found = pcre2_get_ovector_pointer(data_.get());
        if (result >= 0 || result == PCRE2_ERROR_PARTIAL) match = byte_span(found[0], found[1]);
        return result;
      }
    }
  }

  const pcre2_code* code_;
  std::string_view text_;
  std::uint64_t budget_;
  std::uint64_t lookahead_budget_;
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data_{pcre2_match_data_create(1, nullptr),
                                                                       pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context_{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

}  // namespace

std::shared_ptr<void> compile_regex(std::string_view source, Dialect dialect) {
  require_full_build(concat("the pattern ", in_quotes(source)));
  int error = 0;
  const auto code = compile(
      translate(source, dialect),
      PCRE2_USE_OFFSET_LIMIT | (dialect == Dialect::hugging_face ? PCRE2_MULTILINE : PCRE2_DOLLAR_ENDONLY),
      error);
  if (!code) {
    std::array<PCRE2_UCHAR, 128> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    refuse_pattern(source, reinterpret_cast<const char*>(message.data()));
  }
  // Where this fails, the interpreter runs, as it always does in WebAssembly.
  pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
  return code;
}

void find_regex(const void* code, std::string_view source, std::string_view text, Buffer<ByteSpan>& matches) {
  if (is_compact_build() || text.empty()) return;
  Search search(static_cast<const pcre2_code*>(code), text);
  for (std::size_t offset = 0;;) {
    ByteSpan match{};
    const int result = search.find(offset, match);
    if (result == PCRE2_ERROR_NOMATCH) return;
    if (result < 0) {
      throw Error(ErrorCode::limit, concat("the pattern ", in_quotes(source),
                                           " passes the limit on backtracking in this text"));
    }
    const bool empty = match.begin == match.end;
    if (!empty || matches.empty() || matches.back().end != match.end) matches.push_back(match);
    if (empty && match.end == text.size()) return;
    offset = match.end + (empty ? unicode::decode(text.data() + match.end).size : 0);
  }
}

}  // namespace tokenloom
