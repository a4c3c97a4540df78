#include "format/format.hpp"

#include <set>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "format/json_lines.hpp"
#include "format/mindrecord.hpp"
#include "format/npy.hpp"
#include "format/npz.hpp"
#include "format/parquet.hpp"
#include "format/shelve.hpp"
#include "format/tfrecord.hpp"

namespace tokenloom {

void FormatOptions::declare(OptionTable& table) {
  table.choice("format", format, {container_names.begin(), container_names.end()},
               "The shards' container. npy is a file for each field, to map into memory. mindrecord and "
               "parquet need the "
               "native program or Python.");
  table.flag(
      "compress", compress,
      "Deflate the arrays of an .npz, gzip JSON Lines or TFRecord, or give Parquet zstd in place of Snappy.");
  table.integer("shards", shards, 1, 1'000'000,
                "The number of equal shards. By default one for each 256 MiB of arrays.");
  table.integer("chunk-size", chunk_size, 1, 1U << 30,
                "Examples under each key of a shelve. By default 65536.");
  table.list(
      "shard-names", shard_names, "NAME",
      "A file name in place of part-000, once for each shard. The manifest is then FIRST.manifest.json.");
}

void FormatOptions::settle() {
  if (!shard_names.empty()) {
    require_option(shards.value_or(shard_names.size()) == shard_names.size(),
                   "--shards must be the number of file names");
    shards = static_cast<std::uint32_t>(shard_names.size());
    require_option(std::set(shard_names.begin(), shard_names.end()).size() == shard_names.size(),
                   "two shards have the same name");
  }
  for (const std::string& name : shard_names)
    require_option(is_plain_name(name),
                   concat("a shard's name must be a file name with no folder and no leading dot, not ",
                          in_quotes(name)));
  for (const std::string& name : shard_names) {
    require_option(
        format != Container::mindrecord || name.find_first_of("\\:*?\"<>|`&;'") == std::string::npos,
        concat("MindSpore opens no file with any of \\:*?\"<>|`&;' in its name, as ", in_quotes(name),
               " has"));
  }
  require_option(
      !compress || (format != Container::npy && format != Container::mindrecord),
      "--compress works with --format npz, jsonl, tfrecord and parquet; npy and mindrecord are read in "
      "place");
  require_option(format != Container::mindrecord || shards.value_or(1) <= most_mindrecord_shards,
                 "MindRecord allows at most 1000 shards");
  if (format == Container::shelve) {
    require_option(shards.value_or(1) == 1 && shard_names.empty(),
                   "a shelve is one store named db; --chunk-size divides it");
    shards = 1;
    chunk_size = chunk_size.value_or(65536);
  }
  require_option(format == Container::shelve || !chunk_size, "--chunk-size needs --format shelve");
}

void Piece::seal(Deflater* deflater) {
  plain = written = Checksum::of(bytes_of(bytes));
  if (deflater == nullptr) return;
  Bytes compressed;
  deflater->compress(bytes_of(bytes), compressed);
  bytes.clear();
  bytes.append(compressed);
  written = Checksum::of(bytes_of(bytes));
}

Piece Piece::of(std::string_view plain_bytes, Deflater* deflater) {
  Piece piece;
  piece.bytes.append(plain_bytes);
  piece.seal(deflater);
  return piece;
}

std::unique_ptr<Format> make_format(const FormatOptions& options, const Layout& layout, FileSystem* files) {
  switch (options.format) {
    case Container::npz:
      return make_npz_format(layout, options.compress);
    case Container::jsonl:
      return make_json_lines_format(layout, options.compress);
    case Container::npy:
      return make_npy_format(layout);
    case Container::tfrecord:
      return make_tfrecord_format(layout, options.compress);
    case Container::mindrecord:
      return make_mindrecord_format(layout);
    case Container::shelve:
      return make_shelve_format(layout, options.chunk_size.value_or(1));
    case Container::parquet:
      return make_parquet_format(layout, options, files);
  }
  return nullptr;
}

}  // namespace tokenloom
