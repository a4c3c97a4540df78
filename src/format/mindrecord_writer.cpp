#include "format/mindrecord_writer.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "format/mindrecord.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t smallest_header = std::uint64_t{16} << 10;
constexpr std::uint64_t largest_header = std::uint64_t{128} << 20;

/// Removes the first record of `records`, and returns its size with its prefix.
std::size_t take_record(std::string_view& records) {
  const auto size =
      static_cast<std::size_t>(sizeof(std::uint64_t) + load_unaligned<std::uint64_t>(records.data()));
  records.remove_prefix(size);
  return size;
}

/// The rows of one blob page. Their raw records lie together in one raw page.
struct RowGroup {
  std::uint64_t first_row = 0;
  std::uint64_t end_row = 0;
  std::uint64_t blob_bytes = 0;
  std::uint64_t raw_bytes = 0;
  std::uint64_t raw_page = 0;  ///< Its id, known at the end, and `raw_offset` with it.
  std::uint64_t raw_offset = 0;
};

class MindRecordWriter : public ShardWriter {
 public:
  MindRecordWriter(NewShard& shard, Layout layout, std::uint64_t page_bytes, std::uint64_t most_record_bytes)
      : data_(std::move(shard.files[0])),
        index_(std::move(shard.files[1])),
        database_(shard.make_database()),
        layout_(std::move(layout)),
        names_(shard.all_names.begin(), shard.all_names.end()),
        number_(shard.number),
        page_bytes_(page_bytes),
        raws_(shard.scratch, spool_memory_limit),
        sizes_(shard.scratch, spool_memory_limit) {
    // All shards must agree on this before any knows its pages. A group's two pages take under 512 bytes.
    const std::uint64_t most_groups = shard.most_rows / (page_bytes / most_record_bytes) + 1;
    header_bytes_ = (header_json().size() + 512 * most_groups) / 4096 * 4096 + smallest_header;
    if (names_.size() > most_mindrecord_shards || header_bytes_ > largest_header)
      throw Error(ErrorCode::limit,
                  "MindRecord allows 1000 shards, each of about 200 GB; choose another --shards");
  }

  void append(const std::vector<Piece>& pieces, std::size_t row_count) override {
    std::string_view blobs = bytes_of(pieces[0].bytes);
    std::string_view raws = bytes_of(pieces[1].bytes);
    raws_.append(raws);
    const char* unwritten = blobs.data();
    Buffer<std::uint32_t> sizes;
    for (std::size_t row = 0; row < row_count; ++row) {
      const char* record = blobs.data();
      const std::size_t blob = take_record(blobs);
      const std::size_t raw = take_record(raws);
      if (groups_.empty() ||
          std::max(groups_.back().blob_bytes + blob, groups_.back().raw_bytes + raw) > page_bytes_) {
        write({std::exchange(unwritten, record), record});
        end_page();
        const std::uint64_t first_row = groups_.empty() ? 0 : groups_.back().end_row;
        groups_.push_back({first_row, first_row});
      }
      ++groups_.back().end_row;
      groups_.back().blob_bytes += blob;
      groups_.back().raw_bytes += raw;
      sizes.push_back(static_cast<std::uint32_t>(blob));
      sizes.push_back(static_cast<std::uint32_t>(raw));
    }
    write({unwritten, pieces[0].bytes.end()});
    sizes_.append(bytes_of(sizes));
  }

  std::vector<Checksum> close() override {
    write_raw_pages();
    const std::string json = header_json();
    Bytes header;
    append_value<std::uint64_t>(header, json.size());
    header.append(json);
    const auto spare = static_cast<std::size_t>(header_bytes_) - header.size();
    std::fill_n(header.extend(spare), spare, '\0');
    data_->write(0, bytes_of(header));
    data_->close();
    Checksum whole = Checksum::of(bytes_of(header));
    whole.append(pages_);
    write_index();
    return {whole, index_.close()};
  }

 private:
  static constexpr std::size_t spool_memory_limit = std::size_t{8} << 20;

  void write(std::string_view bytes) {
    data_->write(header_bytes_ + pages_.byte_count, bytes);
    pages_.append(bytes);
  }
  void end_page() {
    write(std::string(static_cast<std::size_t>((0 - pages_.byte_count) % page_bytes_), '\0'));
  }

  void write_raw_pages() {
    end_page();
    std::uint64_t offset = 0;
    Bytes records;
    for (RowGroup& group : groups_) {
      if (pages_.byte_count % page_bytes_ + group.raw_bytes > page_bytes_) end_page();
      group.raw_page = pages_.byte_count / page_bytes_;
      group.raw_offset = pages_.byte_count % page_bytes_;
      records.resize(static_cast<std::size_t>(group.raw_bytes));
      raws_.read(std::exchange(offset, offset + group.raw_bytes), records);
      write(bytes_of(records));
    }
  }

  void describe_schema(JsonNode schema) const {
    schema.text("desc", "lm-schema");
    const JsonNode blobs = schema.array("blob_fields");
    for (const std::size_t index : blob_fields(layout_)) blobs.text({}, layout_[index].name);
    const JsonNode fields = schema.object("schema");
    for (const Field& field : layout_) {
      const JsonNode entry = fields.object(field.name);
      entry.text("type", name_of(field.type));
      if (!field.is_scalar()) entry.array("shape").integer({}, -1);
    }
  }

  void describe_pages(JsonNode pages) const {
    const auto add_page = [&](std::uint64_t id, const RowGroup* rows, std::uint64_t type_id,
                              std::uint64_t size) {
      const JsonNode page = pages.object();
      page.count("page_id", id);
      page.count("shard_id", number_);
      page.text("page_type", rows != nullptr ? "BLOB_DATA" : "RAW_DATA");
      page.count("page_type_id", type_id);
      page.count("start_row_id", rows != nullptr ? rows->first_row : 0);
      page.count("end_row_id", rows != nullptr ? rows->end_row : 0);
      page.count("page_size", size);
      return page.array("row_group_ids");
    };
    const auto add_group = [](JsonNode list, std::uint64_t id, std::uint64_t offset) {
      const JsonNode entry = list.object();
      entry.count("id", id);
      entry.count("offset", offset);
    };
    for (std::size_t id = 0; id < groups_.size(); ++id)
      add_group(add_page(id, &groups_[id], id, groups_[id].blob_bytes), 0, 0);
    for (std::size_t id = 0; id < groups_.size();) {
      const std::uint64_t page = groups_[id].raw_page;
      std::size_t end = id;
      while (end < groups_.size() && groups_[end].raw_page == page) ++end;
      const RowGroup& last = groups_[end - 1];
      const JsonNode list = add_page(page, nullptr, id == 0 ? 0 : page, last.raw_offset + last.raw_bytes);
      for (; id < end; ++id) add_group(list, id, groups_[id].raw_offset);
    }
  }

  std::string header_json() const {
    const JsonWriter writer;
    const JsonNode root = writer.root();
    root.count("header_size", header_bytes_);
    root.count("page_size", page_bytes_);
    root.text("version", "3.0");
    root.count("compression_size", 0);
    describe_schema(root.array("schema").object());
    root.null("index_fields");
    root.null("statistics");
    const JsonNode addresses = root.array("shard_addresses");
    for (const std::string& name : names_) addresses.text({}, name);
    // The header's size is worked out before there are pages, and must not depend on the shard.
    root.count("shard_id", groups_.empty() ? 0 : number_);
    describe_pages(root.array("page"));
    return writer.compact();
  }

  void write_index() {
    std::string name;
    for (const char byte : names_[number_]) name += to_hex(static_cast<unsigned char>(byte), 2);
    database_->execute(concat(
        "BEGIN; CREATE TABLE SHARD_NAME(NAME TEXT NOT NULL); INSERT INTO SHARD_NAME VALUES(CAST(x'", name,
        "' AS TEXT));"
        "CREATE TABLE INDEXES(ROW_ID INTEGER NOT NULL, PAGE_ID_RAW INT NOT NULL, PAGE_OFFSET_RAW INT NOT "
        "NULL, "
        "PAGE_OFFSET_RAW_END INT NOT NULL, ROW_GROUP_ID INT NOT NULL, PAGE_ID_BLOB INT NOT NULL, "
        "PAGE_OFFSET_BLOB INT NOT NULL, PAGE_OFFSET_BLOB_END INT NOT NULL, PRIMARY KEY(ROW_ID));"));
    Buffer<std::int64_t> values;
    Buffer<std::uint32_t> sizes;
    for (std::uint64_t id = 0; id < groups_.size(); ++id) {
      const RowGroup& group = groups_[static_cast<std::size_t>(id)];
      sizes.resize(static_cast<std::size_t>(group.end_row - group.first_row) * 2);
      sizes_.read(group.first_row * 2 * sizeof sizes[0],
                  {reinterpret_cast<char*>(sizes.data()), bytes_of(sizes).size()});
      values.clear();
      const std::uint32_t* size = sizes.data();
      for (std::uint64_t row = group.first_row, blob = 0, raw = group.raw_offset; row < group.end_row;
           ++row) {
        for (const std::uint64_t value :
             {row, group.raw_page, raw, raw + size[1], id, id, blob, blob + size[0]})
          values.push_back(static_cast<std::int64_t>(value));
        blob += *size++;
        raw += *size++;
      }
      database_->execute_for_each("INSERT INTO INDEXES VALUES(?, ?, ?, ?, ?, ?, ?, ?)", values);
    }
    database_->execute("COMMIT");
    index_.append(database_->serialize());
  }

  std::unique_ptr<File> data_;
  FileAppender index_;
  std::unique_ptr<Database> database_;
  Layout layout_;
  std::vector<std::string> names_;
  std::size_t number_;
  std::uint64_t page_bytes_;
  std::uint64_t header_bytes_ = 0;
  std::vector<RowGroup> groups_;
  Checksum pages_;  ///< Of all after the header.
  Spool raws_;
  Spool sizes_;  ///< Of each row's blob record and raw record, as u32.
};

}  // namespace

std::unique_ptr<ShardWriter> make_mindrecord_writer(NewShard shard, const Layout& layout,
                                                    std::uint64_t page_bytes,
                                                    std::uint64_t most_record_bytes) {
  return std::make_unique<MindRecordWriter>(shard, layout, page_bytes, most_record_bytes);
}

}  // namespace tokenloom
