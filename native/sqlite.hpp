#pragma once

#include <memory>

#include "format/database.hpp"

namespace tokenloom {

/// A database in memory, from the system's SQLite, which is loaded on first use. Throws unsupported if there
/// is none.
std::unique_ptr<Database> make_sqlite_database();

}  // namespace tokenloom
