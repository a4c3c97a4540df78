#include "corpus/table_column.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/buffer.hpp"
#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/figures.hpp"
#include "base/limits.hpp"
#include "corpus/signatures.hpp"

namespace tokenloom {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void refuse_table(std::string_view detail) {
  std::string line(detail.substr(0, detail.find('\n')));
  // The library may quote damaged bytes.
  std::ranges::replace_if(line, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  throw Error(ErrorCode::bad_input,
              concat("the table cannot be read (", line, "); it may be damaged, cut short or too large"));
}

/// What the library asked for in vain, if it says "malloc of size 123 failed" or "realloc …"; otherwise 0.
std::uint64_t bytes_denied(std::string_view failure) {
  constexpr std::string_view words = "alloc of size ";
  std::uint64_t bytes = 0;
  if (const std::size_t at = failure.find(words); at != std::string_view::npos)
    std::from_chars(failure.data() + at + words.size(), failure.data() + failure.size(), bytes);
  return bytes;
}

// A page or a batch is unpacked whole, and until then one long document looks like many short ones.
void check(TableFailure failure) {
  if (failure == nullptr) return;
  const std::uint64_t denied = bytes_denied(failure);
  if (denied == 0) refuse_table(failure);
  if (denied <= max_document_bytes)
    refuse_table("there is not enough memory for one of its pages or batches");
  throw Error(ErrorCode::limit,
              concat("a document from this row on is longer than the limit of 1 GiB, or else the file needs "
                     "smaller pages or batches: one takes ",
                     byte_size(denied), ", which does not fit in memory"));
}

void expect(bool holds) {
  if (!holds) refuse_table("an offset leads outside its data");
}

TableKind kind_of(FileSystem& files, const std::string& path) {
  const std::unique_ptr<File> file = files.open(path);
  std::string bytes(8, '\0');
  file->read(0, bytes);
  const Signature signature = signature_of(bytes);
  if (signature == Signature::parquet) return TableKind::parquet;
  if (signature == Signature::arrow_file) return TableKind::arrow_file;
  if (signature != Signature::arrow_stream) {
    throw Error(
        ErrorCode::bad_input,
        "the file does not start as Parquet or Arrow does; unpack it if it is compressed, or fetch it "
        "again (a Git LFS pointer needs `git lfs pull`)");
  }
  // The library takes a stream that stops between two batches for a whole one.
  file->read(std::max<std::uint64_t>(files.status(path).byte_count, 8) - 8, bytes);
  if (bytes != "\xFF\xFF\xFF\xFF\0\0\0\0"sv) refuse_table("the stream has no end mark");
  return TableKind::arrow_stream;
}

}  // namespace

ArrowValue::ArrowValue(const ArrowSchema& type, const ArrowArray& array, std::int64_t index)
    : type_(type), array_(array), at_(array.offset + index) {
  expect(index >= 0 && index < array.length);
}

bool ArrowValue::is_text(const ArrowSchema& type) {
  static constexpr auto formats = std::to_array<std::string_view>({"u", "U", "vu", "z", "Z", "vz"});
  return type.dictionary != nullptr ? is_text(*type.dictionary)
                                    : std::ranges::count(formats, type.format) > 0;
}

bool ArrowValue::is_list(const ArrowSchema& type) {
  const std::string_view format = type.format;
  return format == "+l" || format == "+L" || format.starts_with("+w:");
}

template <typename T>
T ArrowValue::load(std::size_t buffer, std::int64_t index) const {
  return load_unaligned<T>(static_cast<const char*>(array_.buffers[buffer]) +
                           index * std::int64_t{sizeof(T)});
}

bool ArrowValue::is_null() const {
  return array_.null_count != 0 && array_.buffers[0] != nullptr &&
         (load<std::uint8_t>(0, at_ / 8) >> (at_ % 8) & 1) == 0;
}

std::pair<std::int64_t, std::int64_t> ArrowValue::offsets(bool wide) const {
  const auto offset = [&](std::int64_t at) {
    return wide ? load<std::int64_t>(1, at) : load<std::int32_t>(1, at);
  };
  const std::int64_t begin = offset(at_);
  const std::int64_t end = offset(at_ + 1);
  expect(begin >= 0 && begin <= end && end <= offset(array_.offset + array_.length));
  return {begin, end};
}

std::pair<std::int64_t, std::int64_t> ArrowValue::element_range() const {
  const std::string_view format = type_.format;
  if (format[1] != 'w') return offsets(format[1] == 'L');
  std::int64_t width = 0;
  std::from_chars(&format[3], &format.back() + 1, width);
  return {at_ * width, (at_ + 1) * width};
}

// A view is four 32-bit words: the size, and then up to 12 bytes of text, or a prefix, a buffer's number and
// an offset. The buffers' sizes come last.
std::string_view ArrowValue::viewed_text() const {
  const auto [size, prefix, buffer, offset] = load<std::array<std::int32_t, 4>>(1, at_);
  expect(size >= 0);
  if (size <= 12)
    return {static_cast<const char*>(array_.buffers[1]) + at_ * 16 + 4, static_cast<std::size_t>(size)};
  expect(buffer >= 0 && buffer < array_.n_buffers - 3 && offset >= 0 &&
         std::int64_t{offset} + size <=
             load<std::int64_t>(static_cast<std::size_t>(array_.n_buffers - 1), buffer));
  return {static_cast<const char*>(array_.buffers[2 + buffer]) + offset, static_cast<std::size_t>(size)};
}

std::optional<std::string_view> ArrowValue::text() const {
  if (type_.dictionary != nullptr) {
    const double index = std::min(number(), static_cast<double>(array_.dictionary->length));
    const ArrowValue entry(*type_.dictionary, *array_.dictionary, static_cast<std::int64_t>(index));
    return entry.is_null() ? std::nullopt : entry.text();
  }
  const char letter = type_.format[0];
  if (letter == 'v') return viewed_text();
  const auto [begin, end] = offsets(letter == 'U' || letter == 'Z');
  if (begin == end) return ""sv;
  return std::string_view(static_cast<const char*>(array_.buffers[2]) + begin,
                          static_cast<std::size_t>(end - begin));
}

double ArrowValue::number() const {
  switch (type_.format[0]) {
    case 'c':
      return load<std::int8_t>(1, at_);
    case 'C':
      return load<std::uint8_t>(1, at_);
    case 's':
      return load<std::int16_t>(1, at_);
    case 'S':
      return load<std::uint16_t>(1, at_);
    case 'i':
      return load<std::int32_t>(1, at_);
    case 'I':
      return load<std::uint32_t>(1, at_);
    case 'l':
      return static_cast<double>(load<std::int64_t>(1, at_));
    case 'L':
      return static_cast<double>(load<std::uint64_t>(1, at_));
    case 'f':
      return load<float>(1, at_);
    case 'g':
      return load<double>(1, at_);
    default:
      refuse_table("a value is not a number");
  }
}

TableColumn::TableColumn(FileSystem& files, const std::string& path) {
  const TableKind kind = kind_of(files, path);
  source_.reset(table_library(files, path).new_source());
  check(source_->open(path.c_str(), kind, schema_.emptied(), &row_count_));
}

std::optional<std::uint64_t> TableColumn::find_long_rows(const std::string& field) {
  std::int64_t rows_before = -1;
  check(source_->find_long_rows(field.c_str(), max_document_bytes, &rows_before));
  return rows_before < 0 ? std::nullopt : std::optional<std::uint64_t>(rows_before);
}

double TableColumn::share_taken() const {
  const auto ratio = [](auto part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 1;
  };
  if (row_count_ >= 0) return ratio(rows_taken_, row_count_);
  return std::lerp(share_before_batch_, source_->share_read(), ratio(row_, batch_->length));
}

std::optional<ArrowValue> TableColumn::next(std::size_t column) {
  while (row_ == batch_->length) {
    if (ended_) return std::nullopt;
    // A file's size says little about its rows' sizes, so batches start at one row and follow what they find.
    const auto last_rows = static_cast<std::uint64_t>(row_);
    const std::uint64_t rows = std::min((last_rows << 20) / (batch_bytes_ + 1), 2 * last_rows);
    row_ = 0;
    batch_bytes_ = 0;
    share_before_batch_ = source_->share_read();
    check(source_->next(static_cast<int>(column),
                        static_cast<std::int64_t>(std::clamp<std::uint64_t>(rows, 1, 1024)),
                        batch_.emptied()));
    ended_ = batch_.empty();
    if (ended_ && row_count_ >= 0 && std::cmp_not_equal(rows_taken_, row_count_))
      refuse_table(concat("it has ", rows_taken_, " rows, not ", row_count_));
  }
  ++rows_taken_;
  return ArrowValue(*schema_->children[column], *batch_, row_++);
}

}  // namespace tokenloom
