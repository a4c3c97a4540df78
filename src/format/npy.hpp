#pragma once

#include <cstdint>
#include <string>

#include "format/format.hpp"

/// A version 1.0 .npy file of a field is its header, its rows and its trailer. A ragged field is an array of
/// objects, which is a pickle.
namespace tokenloom {

std::string npy_header(const Field& field, std::uint64_t row_count);
/// Replaces `pieces` with each field's rows. It may take the columns' memory.
void encode_npy_columns(const Layout& layout, Columns& columns, Deflater* deflater,
                        std::vector<Piece>& pieces);
std::string npy_trailer(const Field& field);

/// What stands before the values of a ragged row, and what stands after.
std::string pickled_row_opening(const Field& field);
inline constexpr std::string_view pickled_row_ending = "tba";
/// Makes an opening that of a row with `count` values.
void set_pickled_count(const Field& field, std::uint32_t count, std::string& opening);
/// Where the count lies in the opening, as an i32.
std::size_t pickled_count_offset();

/// NAME.FIELD.npy for each field. Refuses ragged fields, which cannot be mapped.
std::unique_ptr<Format> make_npy_format(const Layout& layout);

}  // namespace tokenloom
