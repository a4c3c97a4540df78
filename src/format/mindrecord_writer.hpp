#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// Deals records into pages, and writes the header and the index. It takes two pieces: the blob records and
/// the raw records, none larger than `most_record_bytes`.
std::unique_ptr<ShardWriter> make_mindrecord_writer(NewShard shard, const Layout& layout,
                                                    std::uint64_t page_bytes,
                                                    std::uint64_t most_record_bytes);

}  // namespace tokenloom
