#include "store/megatron_reader.hpp"

#include <array>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"

namespace tokenloom {
namespace {

using megatron::IdType;

/// A batch ends with the document that reaches this many tokens, sequences or documents.
constexpr std::size_t batch_items = 1 << 17;

unsigned bytes_per_id(IdType type) {
  switch (type) {
    case IdType::uint8:
    case IdType::int8:
      return 1;
    case IdType::int16:
    case IdType::uint16:
      return 2;
    case IdType::int32:
      return 4;
    case IdType::int64:
      return 8;
  }
  return 0;
}

}  // namespace

MegatronReader::MegatronReader(FileSystem& files, const std::string& prefix, const IdRange& range)
    : prefix_(prefix),
      range_(range),
      index_(files.open(prefix + ".idx")),
      ids_(files.open(prefix + ".bin")),
      ids_size_(files.status(prefix + ".bin").byte_count) {
  std::array<char, megatron::header_bytes> header{};
  if (index_->read(0, header) != header.size() || !bytes_of(header).starts_with(megatron::magic) ||
      load_unaligned<std::uint64_t>(&header[9]) != megatron::version) {
    refuse("it does not begin as a Megatron index of version 1 does");
  }
  type_ = load_unaligned<IdType>(&header[17]);
  stored_bytes_ = bytes_per_id(type_);
  if (stored_bytes_ == 0)
    refuse(concat("its ids are not integers (type code ", static_cast<int>(type_), ')'));
  sequence_count_ = load_unaligned<std::uint64_t>(&header[18]);
  const auto end_count = load_unaligned<std::uint64_t>(&header[26]);
  const std::uint64_t size = files.status(prefix + ".idx").byte_count;
  if (sequence_count_ > size || end_count > size || end_count == 0 ||
      size != header.size() + 12 * sequence_count_ + 8 * end_count) {
    refuse(concat("its size of ", size, " bytes does not fit the counts in its header"));
  }
  lengths_ = {header.size(), sequence_count_};
  offsets_ = {header.size() + 4 * sequence_count_, sequence_count_};
  document_ends_ = {header.size() + 12 * sequence_count_, end_count};
  if (take(document_ends_) != 0) refuse("its first document does not start at sequence 0");
  documents_left_ = end_count - 1;
}

void MegatronReader::refuse(const std::string& cause) const {
  throw Error(ErrorCode::bad_input, concat("the token store is damaged: ", cause, "; encode the text again"),
              {prefix_ + ".idx"});
}

template <typename T>
T MegatronReader::take(Cursor<T>& cursor) {
  if (cursor.taken == cursor.block.size()) {
    cursor.block.resize(static_cast<std::size_t>(std::min<std::uint64_t>(cursor.left, 1 << 13)));
    const std::span bytes(reinterpret_cast<char*>(cursor.block.data()), cursor.block.size() * sizeof(T));
    if (index_->read(cursor.offset, bytes) != bytes.size()) refuse("it ends early");
    cursor.offset += bytes.size();
    cursor.left -= cursor.block.size();
    cursor.taken = 0;
  }
  return cursor.block[cursor.taken++];
}

bool MegatronReader::next(TokenBatch& batch) {
  batch.clear();
  if (documents_left_ == 0) {
    if (next_sequence_ != sequence_count_) refuse("some sequences belong to no document");
    if (ids_checksum_.byte_count != ids_size_) refuse("the .bin file is longer than it says");
    return false;
  }
  std::uint64_t token_count = 0;
  for (; documents_left_ > 0 && token_count + batch.document_sizes.size() < batch_items; --documents_left_) {
    const std::uint64_t end = take(document_ends_);
    if (end < next_sequence_ || end > sequence_count_) refuse("its documents are out of order");
    const std::uint64_t size = end - next_sequence_;
    for (; next_sequence_ < end; ++next_sequence_) {
      const std::int32_t length = take(lengths_);
      if (length < 0 || take(offsets_) != ids_checksum_.byte_count + token_count * stored_bytes_) {
        refuse(concat("sequence ", next_sequence_, " does not follow the one before it"));
      }
      token_count += static_cast<std::uint64_t>(length);
      if (ids_checksum_.byte_count + token_count * stored_bytes_ > ids_size_)
        refuse("the .bin file is cut short");
      if (std::max(token_count, size) > max_document_bytes) {
        throw Error(ErrorCode::limit, "a document passes the limit of 2^30 tokens", {prefix_ + ".idx"});
      }
      batch.sequences.lengths.push_back(static_cast<std::uint32_t>(length));
    }
    batch.document_sizes.push_back(static_cast<std::uint32_t>(size));
  }
  read_ids(token_count, batch.sequences.ids);
  return true;
}

void MegatronReader::read_ids(std::uint64_t token_count, Bytes& ids) {
  if (token_count * sizeof(std::int64_t) > PTRDIFF_MAX) throw std::bad_alloc();
  stored_.resize(static_cast<std::size_t>(token_count) * stored_bytes_);
  if (ids_->read(ids_checksum_.byte_count, stored_) != stored_.size()) refuse("the .bin file is cut short");
  ids_checksum_.append(bytes_of(stored_));
  switch (type_) {
    case IdType::uint8:
      return convert<std::uint8_t>(ids);
    case IdType::int8:
      return convert<std::int8_t>(ids);
    case IdType::int16:
      return convert<std::int16_t>(ids);
    case IdType::uint16:
      return convert<std::uint16_t>(ids);
    case IdType::int32:
      return convert<std::int32_t>(ids);
    case IdType::int64:
      return convert<std::int64_t>(ids);
  }
}

template <typename Stored>
void MegatronReader::convert(Bytes& ids) const {
  const std::span stored(reinterpret_cast<const Stored*>(stored_.data()), stored_.size() / sizeof(Stored));
  Stored lowest = 0;
  Stored highest = 0;
  for (const Stored id : stored) {
    lowest = std::min(lowest, id);
    highest = std::max(highest, id);
  }
  const bool negative = std::cmp_less(lowest, 0);
  const bool past_continuations = negative || std::cmp_greater_equal(highest, 2 * range_.vocabulary_size);
  if (past_continuations ||
      (!range_.continuations && std::cmp_greater_equal(highest, range_.vocabulary_size))) {
    throw Error(
        ErrorCode::bad_input,
        concat("it holds the id ", negative ? lowest : highest, ", but the tokenizer has only ",
               range_.vocabulary_size, " tokens; use the tokenizer that made the store",
               past_continuations ? "" : ", or mlm --continuation-ids if LiBai marked Chinese words in it"),
        {prefix_ + ".bin"});
  }
  ids.resize(stored.size() * range_.id_bytes);
  const auto copy_as = [&]<typename Id>(Id* out) {
    std::ranges::transform(stored, out, [](Stored id) { return static_cast<Id>(id); });
  };
  if (range_.id_bytes == 2) {
    copy_as(reinterpret_cast<std::uint16_t*>(ids.data()));
  } else {
    copy_as(reinterpret_cast<std::uint32_t*>(ids.data()));
  }
}

}  // namespace tokenloom
