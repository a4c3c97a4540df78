#include "format/format.hpp"

#include "format/json_lines.hpp"
#include "format/npz.hpp"

namespace tokenloom {

void FormatOptions::declare(OptionTable& table) {
  table.choice("format", format, {"npz", "jsonl"}, "The shards' container: NumPy arrays, or JSON Lines.");
  table.flag("compress", compress, "Deflate the arrays of an .npz, or gzip JSON Lines.");
  table.integer("shards", shards, 1, 1'000'000,
                "The number of equal shards. By default one for each 256 MiB of arrays.");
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

std::unique_ptr<Format> make_format(const FormatOptions& options, const Layout& layout) {
  if (options.format == Container::jsonl) return make_json_lines_format(layout, options.compress);
  return make_npz_format(layout, options.compress);
}

}  // namespace tokenloom
