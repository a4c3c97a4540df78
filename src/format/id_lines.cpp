#include "format/id_lines.hpp"

#include <numeric>

#include "base/concat.hpp"
#include "base/json.hpp"
#include "corpus/lines.hpp"
#include "format/json_numbers.hpp"

namespace tokenloom {
namespace {

void parse_id_line(std::string_view line, const Tokenizer& tokenizer, Bytes& out) {
  const auto add = [&](JsonValue value) {
    const std::optional<std::uint64_t> id = value.count();
    if (!id) throw Error(ErrorCode::bad_input, "an id must be a whole number, 0 or above");
    if (*id >= tokenizer.size() || !tokenizer.token_of(static_cast<TokenId>(*id))) {
      throw Error(ErrorCode::bad_input,
                  concat("no token has the id ", *id, "; was the text encoded with another tokenizer?"));
    }
    append_id(out, static_cast<TokenId>(*id), id_bytes(tokenizer));
  };
  const JsonDocument document(line, "", ErrorCode::bad_input);
  const JsonValue ids = document.root().is_object() ? document.root()["input_ids"] : document.root();
  if (!ids.is_array())
    throw Error(ErrorCode::bad_input, "expected a JSON array of ids, such as [15496, 995]");
  ids.each_element([&](JsonValue element) { element.is_array() ? element.each_element(add) : add(element); });
}

}  // namespace

void append_id_lines(const TokenBatch& batch, unsigned id_bytes, bool nested, Bytes& out) {
  with_ids(bytes_of(batch.sequences.ids), id_bytes, [&](auto ids) {
    const auto append_array = [&](std::size_t length) {
      out.push_back('[');
      append_json_numbers(ids.first(length), out);
      out.push_back(']');
      ids = ids.subspan(length);
    };
    batch.each_document([&](std::span<const std::uint32_t> lengths) {
      if (nested) {
        out.push_back('[');
        for (std::size_t index = 0; index < lengths.size(); ++index) {
          if (index > 0) out.push_back(',');
          append_array(lengths[index]);
        }
        out.push_back(']');
      } else {
        append_array(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}));
      }
      out.push_back('\n');
    });
  });
}

BlockReport parse_id_lines(std::string_view block, const Tokenizer& tokenizer, TokenBatch& batch) {
  BlockReport report;
  Bytes& ids = batch.sequences.ids;
  each_line(block, [&](std::string_view line) {
    ++report.line_count;
    if (is_blank(line)) return;
    const std::size_t start = ids.size();
    try {
      parse_id_line(line, tokenizer, ids);
      batch.sequences.lengths.push_back(
          static_cast<std::uint32_t>((ids.size() - start) / id_bytes(tokenizer)));
      batch.document_sizes.push_back(1);
    } catch (const Error& error) {
      ids.resize(start);
      report.reject([&] { return error.cause(); });
    }
  });
  return report;
}

}  // namespace tokenloom
