#include "tokenizer/files.hpp"

#include <algorithm>

#include "tokenizer/load/file_names.hpp"

namespace tokenloom {

std::vector<std::string> next_tokenizer_files(std::string_view chosen,
                                              const std::map<std::string, bool>& tried) {
  std::string main(chosen);
  const auto may_exist = [&tried](const std::string& name) {
    return !tried.contains(name) || tried.at(name);
  };
  for (const char* name : main_file_names) {
    if (main.empty() && may_exist(name)) main = name;
  }
  if (main.empty() || !may_exist(main)) return {};
  if (!tried.contains(main)) return {main};

  std::vector<std::string> wanted = {tokenizer_config_name, special_tokens_name};
  if (is_fairseq_name(main)) {
    const auto* const partner = std::ranges::find_if(fairseq_partner_names, may_exist);
    if (partner == std::end(fairseq_partner_names)) return {};
    if (!tried.contains(*partner)) return {*partner};
    // Files of `transformers` beside it describe another tokenizer.
    wanted.clear();
    if (is_merges_name(*partner)) wanted.push_back(partner_name(*partner));
  } else if (main.ends_with(".tiktoken") || main.ends_with(compiled_extension)) {
    return {};
  } else if (main.ends_with(".model") || main.ends_with(".vocab")) {
    wanted.emplace_back(added_tokens_name);
  } else if (main != tokenizer_json_name) {
    // Under an unusual name only the contents tell the form, so ask for what either would need.
    const bool byte_level = main.ends_with(".json") || is_merges_name(main);
    if (byte_level || !main.ends_with(".txt")) wanted.insert(wanted.begin(), partner_name(main));
    wanted.emplace_back(added_tokens_name);
    if (!byte_level) wanted.emplace_back(model_config_name);
  }
  std::erase_if(wanted, [&tried](const std::string& name) { return tried.contains(name); });
  return wanted;
}

}  // namespace tokenloom
