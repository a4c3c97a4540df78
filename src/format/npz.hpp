#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// A ZIP archive with one .npy array for each field.
std::unique_ptr<Format> make_npz_format(const Layout& layout, bool compress);

}  // namespace tokenloom
