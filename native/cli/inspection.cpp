#include "native/cli/inspection.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/concat.hpp"
#include "base/figures.hpp"
#include "native/terminal.hpp"

namespace tokenloom {
namespace {

struct Look {
  Mark mark;
  std::string_view name;
  std::string_view style;
  std::string_view opening;  ///< In place of the style, with `closing`.
  std::string_view closing;
};

constexpr std::array<Look, 4> looks = {{
    {Mark::masked, "masked", "30;41", "⟦", "⟧"},
    {Mark::replaced, "replaced", "30;45", "⟪", "⟫"},
    {Mark::kept, "kept", "30;43", "⟨", "⟩"},
    {Mark::learned, "in the loss", "30;42", "⟦", "⟧"},
}};
constexpr std::array<std::string_view, 2> segment_styles = {"36", "34"};

std::string coloured(std::string_view style, std::string_view text) {
  return styled(STDOUT_FILENO, style, text);
}
std::string heading(std::string_view title) { return concat('\n', coloured("1", title), '\n'); }

std::string marked(const Look& look, std::string_view text) {
  const std::size_t start = text.starts_with(' ') && text.size() > 1 ? 1 : 0;
  const std::string_view word = text.substr(start);
  const std::string drawn = coloured(look.style, word);
  return concat(text.substr(0, start), drawn == word ? concat(look.opening, word, look.closing) : drawn);
}

std::string draw_section(const Inspection::Section& section) {
  std::size_t width = 0;
  for (const SummaryLine& line : section.lines) width = std::max(width, line.label.size());
  std::string out = heading(section.title);
  for (const auto& [label, text] : section.lines)
    out += concat("  ", printable(label), std::string(width - label.size() + 2, ' '), printable(text), '\n');
  return out;
}

std::string draw_histogram(const std::vector<LengthBin>& bins) {
  constexpr std::uint64_t longest_bar = 40;
  const auto right = [](const std::string& text, std::size_t width) {
    return std::string(width - std::min(width, text.size()), ' ') + text;
  };
  std::uint64_t total = 0;
  std::uint64_t most = 1;
  for (const LengthBin& bin : bins) {
    total += bin.count;
    most = std::max(most, bin.count);
  }
  std::string out;
  for (const LengthBin& bin : bins) {
    const std::size_t digits = concat(bins.back().longest).size();
    std::string bar;
    for (std::uint64_t drawn = 0; drawn * most < bin.count * longest_bar; ++drawn) bar += "█";
    out += concat("  ", right(concat(bin.shortest), digits), " to ", right(concat(bin.longest), digits),
                  right(grouped(bin.count), 9), right(percent(bin.count, total), 8),
                  bar.empty() ? "" : ' ' + coloured("36", bar), '\n');
  }
  return out;
}

std::string on_one_line(std::string_view text) {
  std::string out;
  for (const char letter : text) out += letter == '\n' ? "↵" : letter == '\t' ? "⇥" : concat(letter);
  return out;
}

std::string draw_sample(const Sample& sample, std::uint64_t number) {
  std::string out =
      concat('\n', coloured("1", concat("Example ", number)), ": ", counted(sample.length, "token"),
             sample.label ? concat(", label ", *sample.label) : "");
  std::size_t segment = 0;
  for (const Span& span : sample.spans) {
    if (span.starts_segment) out += concat("\n  ", ++segment, " │ ");
    const std::string text = printable(on_one_line(span.text));
    const auto* look = std::ranges::find(looks, span.mark, &Look::mark);
    out += look == looks.end() ? coloured(segment_styles.at((segment + 1) % 2), text) : marked(*look, text);
  }
  return out + (sample.length > most_sampled_tokens ? " …\n" : "\n");
}

std::string draw_legend(const std::vector<Sample>& samples) {
  std::string out;
  for (const Look& look : looks) {
    const auto has_mark = [&](const Sample& sample) {
      return std::ranges::count(sample.spans, look.mark, &Span::mark) > 0;
    };
    if (std::ranges::any_of(samples, has_mark)) out += ' ' + marked(look, look.name);
  }
  return out.empty() ? out : concat("\nThe text is the original, and its marks mean:", out, '\n');
}

}  // namespace

std::string draw_inspection(const Inspection& inspection, std::uint64_t first_example) {
  std::string out;
  for (const Inspection::Section& section : inspection.sections) out += draw_section(section);
  if (!inspection.lengths.empty())
    out += heading(inspection.lengths_title) + draw_histogram(inspection.lengths);
  for (const Sample& sample : inspection.samples) out += draw_sample(sample, first_example++);
  out += draw_legend(inspection.samples);
  if (!inspection.note.empty()) out += concat('\n', inspection.note, '\n');
  return out.substr(1);
}

}  // namespace tokenloom
