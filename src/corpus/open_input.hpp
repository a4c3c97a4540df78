#pragma once

#include <memory>

#include "base/codecs.hpp"
#include "corpus/pieces.hpp"
#include "corpus/record_reader.hpp"

namespace tokenloom {

/// What a reader's blocks hold.
enum class BlockKind : std::uint8_t { text, json_lines, tsv, cells };

struct OpenInput {
  std::unique_ptr<RecordReader> reader{};
  BlockKind kind = BlockKind::text;
  Share share{};  ///< None unless making a block is real work: unpacking, or decoding a table.
};

/// Refuses an input that this host cannot read, going by its name. It opens nothing.
void check_input(FileSystem& files, const Input& input, const CorpusOptions& options);

/// The reader for a piece of a file or stream that has passed `check_input`.
OpenInput open_input(FileSystem& files, const Input& input, const InputPiece& piece,
                     const CorpusOptions& options,
                     std::size_t block_bytes = RecordReader::default_block_bytes, Share most = {});

}  // namespace tokenloom
