#pragma once

#include <string>
#include <vector>

#include "base/concat.hpp"
#include "base/memory_file_system.hpp"
#include "store/token_batch.hpp"

namespace tokenloom::test {

inline constexpr TokenId toy_sep = 3;
inline constexpr TokenId toy_mask = 4;
inline constexpr TokenId toy_first_word = 5;
inline constexpr TokenId toy_first_piece = 105;

/// WordPiece: [PAD] [UNK] [CLS] [SEP] [MASK], then the words w0 to w99 and the pieces ##a to ##z.
inline std::shared_ptr<const Tokenizer> toy_tokenizer() {
  std::string vocabulary = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n";
  for (int word = 0; word < 100; ++word) vocabulary += concat('w', word, '\n');
  for (char letter = 'a'; letter <= 'z'; ++letter) vocabulary += concat("##", letter, '\n');
  return Tokenizer::load({"", "", {{"vocab.txt", vocabulary}}}, {});
}

/// Documents with these sequence lengths, whose 32-bit ids count up from 0, so an id tells its place.
inline TokenBatch counting_batch(const std::vector<std::vector<std::uint32_t>>& documents) {
  TokenBatch batch;
  TokenId next = 0;
  for (const std::vector<std::uint32_t>& lengths : documents) {
    batch.document_sizes.push_back(static_cast<std::uint32_t>(lengths.size()));
    batch.sequences.lengths.append(lengths);
    for (const std::uint32_t length : lengths) {
      for (std::uint32_t count = 0; count < length; ++count) append_id(batch.sequences.ids, next++, 4);
    }
  }
  return batch;
}

inline void put_file(FileSystem& files, const std::string& path, std::string_view bytes) {
  files.create(path)->write(0, bytes);
}

inline std::unique_ptr<File> scratch_in_memory() { return MemoryFileSystem().create_temporary("."); }

}  // namespace tokenloom::test
