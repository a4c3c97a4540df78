#pragma once

namespace tokenloom {

/// `\w` of UTS #18, by which Hugging Face tells whether an added token stands alone.
bool is_word_character(char32_t code_point);

}  // namespace tokenloom
