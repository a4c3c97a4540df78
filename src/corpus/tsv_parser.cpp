#include "corpus/tsv_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "corpus/lines.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

using Parts = std::vector<std::string_view>;

void append_parts(std::string_view text, std::string_view separator, Parts& parts) {
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
}

enum class Named : std::uint8_t { nothing, column, answers };

/// What a field would mean in a header row.
Named named_by(std::string_view field) {
  static constexpr auto answers =
      std::to_array<std::string_view>({"response", "target", "tgt", "trg", "output", "completion", "answer",
                                       "reply", "summary", "translation"});
  static constexpr auto others = std::to_array<std::string_view>(
      {"context", "source", "src", "input", "prompt", "question", "query", "passage", "text", "article",
       "sentence", "history", "instruction", "utterance"});
  std::string name;
  for (const char letter : field) {
    if (letter >= 'A' && letter <= 'Z') {
      name += static_cast<char>(letter - 'A' + 'a');
    } else if (!std::string_view("\" _12").contains(letter)) {
      name += letter;
    }
  }
  if (std::ranges::count(answers, name) > 0) return Named::answers;
  return std::ranges::count(others, name) > 0 ? Named::column : Named::nothing;
}

bool is_column_name(std::string_view field) { return named_by(field) != Named::nothing; }

/// The text of a field that is in quotes, with each quote inside doubled, as spreadsheets write it.
std::optional<std::string> unquoted(std::string_view field) {
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"')) return std::nullopt;
  std::string text;
  for (std::size_t at = 1; at + 1 < field.size(); ++at) {
    text += field[at];
    if (field[at] != '"') continue;
    if (field[at + 1] != '"' || at + 2 == field.size()) return std::nullopt;
    ++at;
  }
  return text;
}

bool leaves_quote_open(std::string_view field) {
  return field.starts_with('"') && std::ranges::count(field, '"') % 2 == 1;
}

/// People put a text in quotes too, but seldom both texts of a line, and they do not double the quotes
/// inside.
bool looks_quoted(const Parts& fields) {
  std::size_t quoted = 0;
  for (const std::string_view field : fields) {
    const std::optional<std::string> text = unquoted(field);
    if (text && text->contains('"')) return true;
    quoted += text ? 1U : 0U;
  }
  return quoted > 1;
}

/// Calls `visit` with the fields of each line that holds a record.
template <typename Visit>
void each_record(std::string_view block, std::optional<bool> header, BlockReport& report, Counts& counts,
                 const Visit& visit) {
  const bool all_valid = unicode::find_invalid_utf8(block) == std::string_view::npos;
  Parts fields;
  each_line(block, [&](std::string_view line) {
    ++report.line_count;
    // Files joined with cat bring their byte-order marks along.
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (is_blank(line)) {
      ++counts[Counter::blank_lines];
      return;
    }
    const std::optional<bool> is_header = std::exchange(header, false);
    if (!all_valid && unicode::find_invalid_utf8(line) != std::string_view::npos)
      return report.reject([&] { return describe_invalid_utf8(line); });
    fields.clear();
    append_parts(unicode::trim(line), "\t", fields);
    if (!(is_header ? *is_header : std::ranges::all_of(fields, is_column_name))) return visit(fields);
    if (!is_header && named_by(fields.front()) == Named::answers &&
        named_by(fields.back()) == Named::column) {
      return report.reject([&] {
        return concat(
            "the header puts ", in_quotes(fields.front()),
            " first, but columns go by their order; exchange them, or pass --header if this is meant");
      });
    }
    ++counts[Counter::header_rows];
  });
}

void cut_into_turns(const Parts& fields, Turns count, Parts& turns) {
  turns.clear();
  count == Turns::multi ? append_parts(fields[0], " EOS ", turns) : turns.push_back(fields[0]);
  turns.push_back(fields[1]);
  for (std::string_view& turn : turns) turn = unicode::trim(turn);
}

std::string_view first_word(std::string_view turn) {
  std::size_t size = 0;
  while (size < turn.size()) {
    const unicode::Decoded next = unicode::decode(&turn[size]);
    if (unicode::is_trimmed_space(next.code_point)) break;
    size += next.size;
  }
  return turn.substr(0, size);
}

/// Only a finite decimal number is a weight: "nan" and "infinity" are words.
std::optional<float> leading_weight(std::string_view turn) {
  std::string word(first_word(turn));
  if (word.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
  // Python reads "+1" and "1.", which JSON does not.
  if (word.starts_with('+')) word.erase(0, 1);
  if (word.size() > 1 && word.ends_with('.')) word += '0';
  const std::optional<double> number = parse_number(word);
  if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) return std::nullopt;
  return static_cast<float>(*number);
}

bool starts_with_usual_weight(std::string_view turn) {
  const std::string_view word = turn.size() > 1 && turn[1] == '.' ? first_word(turn) : "";
  return word == "0.0" || word == "1.0";
}

std::string describe_field_count(const Parts& fields, bool is_dialogue) {
  return concat(is_dialogue ? "expected a context, a tab and a response"
                            : "expected one text, or two with a tab between",
                fields.size() == 1 ? concat(", found no tab between texts in ", in_quotes(fields[0]))
                                   : concat(", found ", fields.size(),
                                            " fields; remove the other columns, and any tab inside a text"));
}

/// Returns why the line is bad, or null.
const char* add_turns(const Parts& turns, std::optional<bool> weighted, DocumentBuilder& documents) {
  if (std::ranges::any_of(turns, &std::string_view::empty)) return "a turn has no words";
  if (!weighted && std::ranges::all_of(turns, starts_with_usual_weight))
    return "each turn starts with what looks like a weight; pass --turn-weights, or --no-turn-weights if it "
           "is text";
  for (const std::string_view turn : turns) {
    const std::optional<float> weight = weighted == true ? leading_weight(turn) : std::nullopt;
    documents.add_turn(turn.substr(weight ? first_word(turn).size() : 0), weight.value_or(1));
  }
  documents.end_document();
  return nullptr;
}

}  // namespace

BlockReport parse_tsv(std::string_view block, const TsvRules& rules, DocumentBuilder& documents,
                      Counts& counts) {
  BlockReport report;
  Parts turns;
  std::array<std::optional<std::string>, 2> texts;
  each_record(block, rules.header, report, counts, [&](Parts& fields) {
    if (rules.quoted && std::ranges::any_of(fields, leaves_quote_open)) {
      return report.reject(
          [] { return "a quoted field does not close; a field cannot hold a tab or a line end"; });
    }
    if (!rules.quoted && looks_quoted(fields)) ++counts[Counter::quoted_lines];
    for (std::size_t index = 0; rules.quoted && index < std::min(fields.size(), texts.size()); ++index) {
      texts.at(index) = unquoted(fields[index]);
      if (const std::optional<std::string>& text = texts.at(index)) fields[index] = *text;
    }
    if (fields.size() > 2 || (rules.turns && fields.size() < 2)) {
      report.reject([&] { return describe_field_count(fields, rules.turns.has_value()); });
    } else if (rules.turns) {
      cut_into_turns(fields, rules.turns->count, turns);
      if (const char* cause = add_turns(turns, rules.turns->weighted, documents))
        report.reject([&] { return cause; });
    } else {
      for (const std::string_view field : fields) documents.add_sentence(field);
      documents.end_document();
    }
  });
  return report;
}

bool is_pair_header(std::string_view line) {
  Parts fields;
  append_parts(line, "\t", fields);
  return fields.size() <= 2 && std::ranges::all_of(fields, is_column_name);
}

WeightSurvey survey_weights(std::string_view block, std::optional<bool> header) {
  WeightSurvey survey;
  BlockReport report;
  Counts counts;
  Parts turns;
  each_record(block, header, report, counts, [&](const Parts& fields) {
    if (fields.size() != 2) return;
    cut_into_turns(fields, Turns::multi, turns);
    if (std::ranges::any_of(turns, &std::string_view::empty)) return;
    const auto has_number = [](std::string_view turn) { return leading_weight(turn).has_value(); };
    if (survey.first_without_number == 0 && !std::ranges::all_of(turns, has_number))
      survey.first_without_number = report.line_count;
    if (survey.first_with_weight == 0 && std::ranges::any_of(turns, starts_with_usual_weight))
      survey.first_with_weight = report.line_count;
  });
  survey.line_count = report.line_count;
  return survey;
}

}  // namespace tokenloom
