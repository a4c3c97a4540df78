#pragma once

#include <string_view>

namespace tokenloom::unicode {

/// Whether a full stop and a space between these two texts mark an abbreviation or initial inside a sentence.
/// The word lists are English; initials may be of any cased script. Reads only the words nearest the stop.
bool is_abbreviation_stop(std::string_view before, std::string_view after);

}  // namespace tokenloom::unicode
