#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// What stands before a value's u32 size in the .dat file: a pickle, of protocol 3, of a bytes object.
inline constexpr std::string_view pickled_bytes_opening = "\x80\x03\x42";
inline constexpr std::uint64_t shelve_alignment = 512;

/// A Python shelve in the dbm.dumb form, which every Python opens: db.dat, db.dir and meta.json. The keys
/// chunk_0, chunk_1, ... each hold the gzip of a JSON array of up to `chunk_size` examples, as DialoGPT
/// reads.
std::unique_ptr<Format> make_shelve_format(const Layout& layout, std::uint32_t chunk_size);

}  // namespace tokenloom
