#pragma once

#include "base/codecs.hpp"

namespace tokenloom {

/// That this process may use.
unsigned core_count();

/// Runs `source` on a thread of its own, a few megabytes ahead, if the process has more than one core. Its
/// blocks and its exception arrive in order. Destroying the result stops the thread after its current block.
BlockSource read_ahead(BlockSource source);

}  // namespace tokenloom
