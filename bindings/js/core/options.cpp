#include "core/options.hpp"

#include "base/compact_build.hpp"
#include "base/json.hpp"
#include "base/limits.hpp"
#include "core/convert.hpp"
#include "job/job_options.hpp"

namespace tokenloom::js {
namespace {

void write_table(const OptionTable& table, JsonNode list) {
  static constexpr auto kinds =
      std::to_array<std::string_view>({"flag", "integer", "number", "text", "choice", "list"});
  for (const Option& option : table.options()) {
    const JsonNode node = list.object();
    node.text("flag", option.name);
    node.text("kind", kinds.at(static_cast<std::size_t>(option.kind)));
    node.text("help", option.help);
    node.text("group", option.group);
    node.text("default", option.default_value);
    node.count("minimum", option.minimum);
    node.count("maximum", option.maximum);
    node.text("bareValue", option.bare_value);
    node.flag("recorded", option.recorded);
    const JsonNode choices = node.array("choices");
    for (const std::string& choice : option.choices) choices.text({}, choice);
  }
}

/// What the package's build makes its types and tables from.
std::string describe_options() {
  const JsonWriter writer;
  TokenizerOptions tokenizer;
  OptionTable table;
  table.group("Tokenizer");
  tokenizer.declare(table);
  write_table(table, writer.root().array("tokenizer"));
  const JsonNode jobs = writer.root().object("jobs");
  const JsonNode datasets = writer.root().array("datasets");
  for (const std::string_view name : job_names) {
    JobOptions options(job_named(name));
    write_table(options.table(), jobs.array(name));
    if (options.makes_examples()) datasets.text({}, name);
  }
  writer.root().count("maxTokenizerFileBytes", max_tokenizer_file_bytes);
  return writer.compact();
}

void check_options(const std::string& job, const val& arguments) {
  JobOptions::parse(job_named(job), arguments_from(arguments));
}

}  // namespace

void bind_options() {
  if (!is_compact_build()) emscripten::function("describeOptions", guarded<describe_options>);
  emscripten::function("checkOptions", guarded<check_options>);
}

}  // namespace tokenloom::js
