#include "job/compile.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "tokenizer/load/file_names.hpp"

namespace tokenloom {

OptionTable CompileOptions::table() {
  OptionTable table;
  table.group("Main");
  table.list("inputs", inputs, "T", "A tokenizer's file, its folder, or its Hugging Face name.");
  table.text("output", output, "FILE", "The file to write. Its name ends in .loom.");
  table.flag("overwrite", overwrite, "Replace a different file of that name.");
  table.flag("quiet", quiet, "Show no summary.");
  table.group("Tokenizer");
  tokens.declare(table);
  table.remove("allow-special");
  return table;
}

void CompileOptions::check() const {
  if (inputs.size() != 1) {
    throw Error(ErrorCode::bad_option,
                "name one tokenizer: a file, a folder, or a name such as openai-community/gpt2");
  }
  // By this name a page knows that no other file is worth asking for.
  if (!output.ends_with(compiled_extension))
    throw Error(ErrorCode::bad_option, concat("--output must name a file that ends in ", compiled_extension));
}

void write_compiled(FileSystem& files, const CompileOptions& options, std::string_view bytes) {
  const std::string& path = options.output;
  const std::string folder = parent_folder(path);
  const std::string hidden = join_path(folder, concat('.', base_name(path)));
  files.create_folder(folder);
  const std::unique_ptr<File> lock = files.lock(hidden + ".lock");
  if (!lock) throw Error(ErrorCode::output_exists, "another run is writing this file", {path});
  if (const FileStatus earlier = files.status(path);
      earlier.kind != FileStatus::Kind::missing && !options.overwrite) {
    if (earlier.kind == FileStatus::Kind::file && earlier.byte_count == bytes.size() &&
        read_whole_file(files, path, bytes.size()) == bytes)
      return;
    throw Error(ErrorCode::output_exists, "a different file is there; pass --overwrite to replace it",
                {path});
  }
  const std::string partial = hidden + ".partial";
  try {
    FileAppender file(files.create(partial));
    file.append(bytes);
    file.close();
    files.rename(partial, path);
  } catch (...) {
    files.remove(partial);
    throw;
  }
}

}  // namespace tokenloom
