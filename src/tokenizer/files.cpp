#include "tokenizer/files.hpp"

#include "tokenizer/load/file_names.hpp"

namespace tokenloom {

std::vector<std::string> next_tokenizer_files(std::string_view chosen,
                                              const std::map<std::string, bool>& tried) {
  std::string main(chosen);
  const auto may_exist = [&tried](const std::string& name) {
    return !tried.contains(name) || tried.at(name);
  };
  for (const char* name : {tokenizer_json_name, vocab_txt_name, vocab_json_name}) {
    if (main.empty() && may_exist(name)) main = name;
  }
  if (main.empty() || !may_exist(main)) return {};
  if (!tried.contains(main)) return {main};

  std::vector<std::string> wanted = {tokenizer_config_name, special_tokens_name};
  if (main != tokenizer_json_name) {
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
