#include "format/json_lines.hpp"

#include "base/concat.hpp"
#include "format/json_numbers.hpp"
#include "format/stream_writer.hpp"

namespace tokenloom {
namespace {

class JsonLinesFormat : public Format {
 public:
  JsonLinesFormat(Layout layout, bool compress) : layout_(std::move(layout)), compress_(compress) {}

  std::string shard_name(const std::string& stem) const override {
    return stem + (compress_ ? ".jsonl.gz" : ".jsonl");
  }

  void encode(Columns& columns, std::size_t row_count, std::vector<Piece>& pieces) override {
    pieces.resize(1);
    pieces[0].bytes.clear();
    append_json_records(layout_, columns, row_count, '\n', pieces[0].bytes);
    pieces[0].seal(compress_ ? &deflater_ : nullptr);
  }

  std::unique_ptr<ShardWriter> open_shard(NewShard shard) const override {
    return make_stream_writer(std::move(shard.files[0]), compress_);
  }

 private:
  Layout layout_;
  bool compress_;
  Deflater deflater_;
};

}  // namespace

void append_json_records(const Layout& layout, const Columns& columns, std::size_t row_count, char terminator,
                         Bytes& out) {
  std::vector<std::string> openings;
  for (const Field& field : layout)
    openings.push_back(
        concat(openings.empty() ? '{' : ',', '"', field.name, field.is_scalar() ? "\":" : "\":["));
  for (std::size_t row = 0; row < row_count; ++row) {
    for (std::size_t index = 0; index < layout.size(); ++index) {
      out.append(openings[index]);
      with_row(layout[index], columns[index], row, [&](auto values) { append_json_numbers(values, out); });
      if (!layout[index].is_scalar()) out.push_back(']');
    }
    out.push_back('}');
    out.push_back(terminator);
  }
}

std::unique_ptr<Format> make_json_lines_format(const Layout& layout, bool compress) {
  return std::make_unique<JsonLinesFormat>(layout, compress);
}

}  // namespace tokenloom
