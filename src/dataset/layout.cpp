#include "dataset/layout.hpp"

#include <algorithm>
#include <numeric>

namespace tokenloom {
namespace {

std::uint32_t value_count(Content content, const Example& example) {
  if (content >= Content::label) return 1;
  if (content >= Content::masked_positions) return static_cast<std::uint32_t>(example.masked_ids.size());
  return example.length();
}

template <typename T>
void write_content(const Field& field, const Example& example, std::span<T> out) {
  const auto padding = static_cast<T>(field.padding);
  const auto fill = [](std::span<T> part, auto value) { std::ranges::fill(part, static_cast<T>(value)); };
  const auto copy = [out](const Buffer<std::uint32_t>& values) {
    std::ranges::transform(values, out.begin(), [](std::uint32_t value) { return static_cast<T>(value); });
  };
  const auto count_up = [](std::span<T> part) { std::iota(part.begin(), part.end(), T{0}); };
  const auto flag = [&](const Buffer<std::uint32_t>& positions) {
    fill(out, 0);
    for (const std::uint32_t position : positions) out[position] = 1;
  };
  const auto each_segment = [&](const auto& visit) {
    std::uint32_t start = 0;
    for (const Segment& segment : example.segments) {
      visit(out.subspan(start, segment.end - start), segment);
      start = segment.end;
    }
  };

  switch (field.content) {
    case Content::ids:
      return copy(example.ids);
    case Content::ones:
    case Content::masked_weights:
      return fill(out, 1);
    case Content::segment_types:
      return each_segment([&](std::span<T> part, const Segment& segment) { fill(part, segment.type); });
    case Content::positions:
      return count_up(out);
    case Content::segment_positions:
      return each_segment([&](std::span<T> part, const Segment& /*segment*/) { count_up(part); });
    case Content::frame_flags:
      return flag(example.frame_positions);
    case Content::masked_flags:
      return flag(example.masked_positions);
    case Content::masked_labels:
      fill(out, padding);
      for (std::size_t index = 0; index < example.masked_ids.size(); ++index)
        out[example.masked_positions[index]] = static_cast<T>(example.masked_ids[index]);
      return;
    case Content::labels:
    case Content::next_labels:
      copy(field.content == Content::labels ? example.ids : example.next_ids);
      return each_segment([&](std::span<T> part, const Segment& segment) {
        if (segment.weight == 0) fill(part, padding);
      });
    case Content::weights:
      return each_segment([&](std::span<T> part, const Segment& segment) { fill(part, segment.weight); });
    case Content::masked_positions:
      return copy(example.masked_positions);
    case Content::masked_ids:
      return copy(example.masked_ids);
    case Content::label:
      return fill(out, example.label);
    case Content::length:
      return fill(out, example.length());
    case Content::number:
      return fill(out, example.number);
  }
}

}  // namespace

LayoutBuilder& LayoutBuilder::add(std::string name, Content content, std::int64_t padding) {
  Field field{std::move(name), content, integers_, length_, shape_, static_cast<std::int32_t>(padding)};
  if (content == Content::weights || content == Content::masked_weights) field.type = DataType::float32;
  if (content >= Content::masked_positions) field.width = predictions_;
  if (content >= Content::label) {
    field.width = 1;
    field.shape = Shape::scalar;
  }
  layout_.push_back(std::move(field));
  return *this;
}

std::uint64_t row_bytes(const Layout& layout) {
  std::uint64_t total = 0;
  for (const Field& field : layout) total += field.row_bytes();
  return total;
}

std::uint32_t fill_field(const Field& field, const Example& example, char* row) {
  const std::uint32_t count = value_count(field.content, example);
  const std::uint32_t spare = field.is_ragged() ? 0 : field.width - count;
  const bool on_the_left = field.shape == Shape::padded_on_the_left;
  with_type(field.type, [&]<typename T>(T /*zero*/) {
    T* values = reinterpret_cast<T*>(row);
    write_content(field, example, std::span(values + (on_the_left ? spare : 0), count));
    std::fill_n(values + (on_the_left ? 0 : count), spare, static_cast<T>(field.padding));
  });
  return count + spare;
}

void Column::append(const Field& field, const Example& example) {
  char* row = values.room(field.row_bytes());
  values.set_end(row + fill_field(field, example, row) * field.value_bytes());
  if (field.is_ragged()) row_ends.push_back(static_cast<std::uint32_t>(values.size() / field.value_bytes()));
}

}  // namespace tokenloom
