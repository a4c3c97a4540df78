#pragma once

#include "corpus/block_report.hpp"
#include "store/token_batch.hpp"

/// Token ids as text: one JSON array for each document, as `encode` prints and `decode` reads them.
namespace tokenloom {

/// With `nested`, a document is an array of its sequences.
void append_id_lines(const TokenBatch& batch, unsigned id_bytes, bool nested, Bytes& out);

/// Appends one document of one sequence for each line. A line is an array of ids, an array of such arrays, or
/// an object with `input_ids`. An id that the tokenizer lacks makes it a bad record.
BlockReport parse_id_lines(std::string_view block, const Tokenizer& tokenizer, TokenBatch& batch);

}  // namespace tokenloom
