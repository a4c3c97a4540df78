#pragma once

#include "base/spool.hpp"
#include "store/token_batch.hpp"

namespace tokenloom {

/// Streams documents into a Megatron store. A document without tokens keeps its place, with no sequences.
class MegatronWriter {
 public:
  MegatronWriter(std::unique_ptr<File> bin, unsigned id_bytes, const Scratch& scratch);

  void append(const TokenBatch& batch);
  Checksum close_bin() { return bin_.close(); }
  Checksum write_index(std::unique_ptr<File> idx) const;

 private:
  FileAppender bin_;
  unsigned id_bytes_;
  Spool lengths_;
  Spool document_sizes_;
};

}  // namespace tokenloom
