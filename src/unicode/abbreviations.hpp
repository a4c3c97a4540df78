#pragma once

#include <string_view>

namespace tokenloom::unicode {

/// Whether a full stop between these two texts, less any spaces after it, marks an abbreviation or initial.
/// The word lists are English; initials may be of any cased script. Reads only the words nearest the stop.
bool is_abbreviation_stop(std::string_view before, std::string_view after);

}  // namespace tokenloom::unicode
