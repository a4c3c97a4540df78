#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tokenloom {

/// Whether `text` has the form of a Hugging Face model name: "gpt2" or "openai-community/gpt2".
/// A relative path can have that form too, so look for a file or a folder first.
bool is_hub_name(std::string_view text);

/// The folder in the Hugging Face cache that holds the tokenizer files of `name`, as next_tokenizer_files
/// picks them. Only what the cache lacks is downloaded; if it lacks nothing, the network is not touched. The
/// cache is shared with huggingface_hub, under the same environment variables, and several processes may fill
/// it at once. Throws Error.
std::filesystem::path fetch_from_hub(const std::string& name);

}  // namespace tokenloom
