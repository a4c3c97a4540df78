#pragma once

#include <string>

#include "base/file_system.hpp"
#include "store/megatron.hpp"
#include "store/token_batch.hpp"

namespace tokenloom {

/// Reads a Megatron store from start to end, trusting nothing in it: a store that is cut short, is
/// inconsistent or holds an id outside the vocabulary throws bad_input.
class MegatronReader {
 public:
  MegatronReader(FileSystem& files, const std::string& prefix, const IdRange& range);

  /// Replaces `batch` with the next documents, their ids in the range's width. False at the end.
  bool next(TokenBatch& batch);
  /// Of the part of PREFIX.bin that has been read.
  const Checksum& ids_checksum() const { return ids_checksum_; }

 private:
  /// One of the index's three arrays, read ahead in blocks.
  template <typename T>
  struct Cursor {
    std::uint64_t offset = 0;
    std::uint64_t left = 0;
    Buffer<T> block{};
    std::size_t taken = 0;
  };

  template <typename T>
  T take(Cursor<T>& cursor);
  void read_ids(std::uint64_t token_count, Bytes& ids);
  template <typename Stored>
  void convert(Bytes& ids) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string prefix_;
  IdRange range_;
  std::unique_ptr<File> index_;
  std::unique_ptr<File> ids_;
  std::uint64_t ids_size_;
  megatron::IdType type_ = megatron::IdType::uint16;
  unsigned stored_bytes_ = 0;
  Cursor<std::int32_t> lengths_;
  Cursor<std::uint64_t> offsets_;
  Cursor<std::uint64_t> document_ends_;
  std::uint64_t sequence_count_ = 0;
  std::uint64_t next_sequence_ = 0;
  std::uint64_t documents_left_ = 0;
  Bytes stored_;
  Checksum ids_checksum_;
};

}  // namespace tokenloom
