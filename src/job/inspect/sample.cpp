#include "job/inspect/sample.hpp"

#include <algorithm>
#include <charconv>

#include "base/concat.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t kept_samples = 2;

using Row = std::vector<double>;

/// A record's tokens before masking, with what became of each.
struct MarkedTokens {
  std::vector<TokenId> ids;
  std::vector<Mark> marks;
};

/// A row with shifted labels has no mask to tell its padding, and its last token may be a label only.
void end_at_last_label(const Row& next_labels, MarkedTokens& tokens) {
  std::size_t count = next_labels.size();
  while (count > 0 && next_labels[count - 1] < 0) --count;
  if (count == 0) return;
  tokens.ids.resize(count);
  tokens.ids.push_back(static_cast<TokenId>(next_labels[count - 1]));
  tokens.marks.resize(count + 1, Mark::plain);
}

MarkedTokens mark_tokens(const Layout& layout, const Record& record, std::optional<TokenId> mask_id) {
  const auto row = [&](Content content) { return find_row(layout, record, content); };
  MarkedTokens tokens;
  for (const double id : *row(Content::ids)) tokens.ids.push_back(static_cast<TokenId>(id));
  tokens.marks.assign(tokens.ids.size(), Mark::plain);
  const auto restore = [&](std::size_t at, double id) {
    const TokenId written = std::exchange(tokens.ids.at(at), static_cast<TokenId>(id));
    tokens.marks[at] = written == mask_id          ? Mark::masked
                       : written == tokens.ids[at] ? Mark::kept
                                                   : Mark::replaced;
  };
  const Row* positions = row(Content::masked_positions);
  const Row* originals = row(Content::masked_ids);
  const Row* weights = row(Content::masked_weights);
  for (std::size_t index = 0; positions && originals && weights && index < weights->size(); ++index) {
    if ((*weights)[index] > 0) restore(static_cast<std::size_t>(positions->at(index)), originals->at(index));
  }
  const Row* masked_labels = row(Content::masked_labels);
  // Where there are packed documents, all of them are learned, which is no news.
  const Row* labels = row(Content::segment_positions) ? nullptr : row(Content::labels);
  const Row* next_labels = row(Content::next_labels);
  if (next_labels) end_at_last_label(*next_labels, tokens);
  for (std::size_t at = 0; at < tokens.ids.size(); ++at) {
    if (masked_labels && masked_labels->at(at) >= 0) restore(at, masked_labels->at(at));
    if ((labels && labels->at(at) >= 0) || (next_labels && at > 0 && next_labels->at(at - 1) >= 0))
      tokens.marks[at] = Mark::learned;
  }
  return tokens;
}

/// Whether a space comes first depends on the token before, so that one is decoded too and taken off.
std::string decode_after(const Tokenizer& tokenizer, std::span<const TokenId> ids, std::size_t first) {
  const std::size_t context = first > 0 ? 1 : 0;
  std::string before;
  std::string text;
  tokenizer.decode(ids.subspan(first - context, context), false, before);
  tokenizer.decode(ids.subspan(first - context), false, text);
  if (text.starts_with(before)) return text.substr(before.size());
  text.clear();
  tokenizer.decode(ids.subspan(first), false, text);
  return text;
}

}  // namespace

const std::vector<double>* find_row(const Layout& layout, const Record& record, Content content) {
  const auto field = std::ranges::find(layout, content, &Field::content);
  return field == layout.end() ? nullptr : &record[static_cast<std::size_t>(field - layout.begin())];
}

std::size_t length_of(const Layout& layout, const Record& record) {
  if (const Row* ones = find_row(layout, record, Content::ones))
    return static_cast<std::size_t>(std::ranges::count(*ones, 1));
  const Row* length = find_row(layout, record, Content::length);
  return length ? static_cast<std::size_t>(length->front()) : find_row(layout, record, Content::ids)->size();
}

Sample decode_sample(const Layout& layout, const Record& record, const Tokenizer& tokenizer) {
  const auto row = [&](Content content) { return find_row(layout, record, content); };
  Sample sample{length_of(layout, record)};
  if (const Row* label = row(Content::label)) sample.label = static_cast<std::uint64_t>(label->front());
  const MarkedTokens tokens = mark_tokens(layout, record, tokenizer.find_role(Role::mask));

  const Row* ones = row(Content::ones);
  const auto begin = static_cast<std::size_t>(ones ? std::ranges::find(*ones, 1) - ones->begin() : 0);
  const Row* types = row(Content::segment_types);
  const Row* positions = row(Content::segment_positions);
  const std::size_t shift = row(Content::next_labels) ? 1 : 0;
  const std::size_t end =
      begin + std::min(shift > 0 ? tokens.ids.size() : length_of(layout, record), most_sampled_tokens);
  const auto starts_segment = [&](std::size_t at) {
    if (at == begin || (positions && positions->at(at) == 0)) return true;
    return types && at > shift && types->at(at - shift) != types->at(at - shift - 1);
  };
  for (std::size_t first = begin, at = begin + 1; at <= end; ++at) {
    if (at < end && tokens.marks.at(at) == tokens.marks[first] && !starts_segment(at)) continue;
    const std::span<const TokenId> ids = std::span(tokens.ids).subspan(begin, at - begin);
    sample.spans.push_back(
        {decode_after(tokenizer, ids, first - begin), tokens.marks[first], starts_segment(first)});
    first = at;
  }
  return sample;
}

std::vector<Sample> first_samples(Dataset& dataset, Objective& objective, std::uint64_t epoch,
                                  const Tokenizer& tokenizer) {
  const Layout& layout = objective.layout();
  std::vector<Sample> samples;
  RowBatch batch;
  Columns columns;
  Counts unused;
  while (samples.size() < std::min(kept_samples, dataset.size())) {
    dataset.gather(samples.size(), 1, batch);
    render_columns(objective, batch, epoch, columns, unused);
    Record record(layout.size());
    for (std::size_t index = 0; index < layout.size(); ++index)
      append_raw_values(bytes_of(columns[index].values), layout[index].type, record[index]);
    try {
      samples.push_back(decode_sample(layout, record, tokenizer));
    } catch (const Error&) {
      break;  // Another program's store may hold an id from a gap in the vocabulary.
    }
  }
  return samples;
}

void write_sample(const Sample& sample, JsonNode node) {
  std::string text;
  std::vector<std::string> spans;
  for (const Span& span : sample.spans) {
    text += span.text;
    spans.push_back(concat(span.starts_segment ? "|" : "", static_cast<char>(span.mark), span.text.size()));
  }
  node.count("length", sample.length);
  if (sample.label) node.count("label", *sample.label);
  node.text("text", text);
  node.text("spans", join(spans, " "));
}

Sample read_sample(JsonValue value) {
  Sample sample{value["length"].count().value_or(0), value["label"].count()};
  std::string_view text = value["text"].text().value_or("");
  for (std::string_view spans = value["spans"].text().value_or(""); spans.size() >= 2;) {
    const std::string_view word = spans.substr(0, spans.find(' '));
    spans.remove_prefix(std::min(word.size() + 1, spans.size()));
    const std::size_t mark = word.starts_with('|') ? 1 : 0;
    if (word.size() <= mark) break;
    std::size_t size = 0;
    std::from_chars(word.data() + mark + 1, word.data() + word.size(), size);
    sample.spans.push_back({std::string(text.substr(0, size)), static_cast<Mark>(word[mark]), mark == 1});
    text.remove_prefix(std::min(size, text.size()));
  }
  return sample;
}

}  // namespace tokenloom
