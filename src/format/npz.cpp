#include "format/npz.hpp"

#include "format/npy.hpp"
#include "format/zip.hpp"

// Examples arrive a few rows at a time, but the archive holds one whole field after another. Stored arrays
// have known sizes, so each piece goes straight to its place. Deflated ones wait in spools until the sizes
// are known.
namespace tokenloom {
namespace {

class NpzWriter : public ShardWriter {
 public:
  NpzWriter(std::unique_ptr<File> file, const Layout& layout, std::uint64_t row_count, bool compress,
            const Scratch& scratch)
      : file_(std::move(file)) {
    Deflater deflater;
    std::vector<Piece> headers(layout.size());
    for (std::size_t index = 0; index < layout.size(); ++index) {
      Piece& header = headers[index];
      header.bytes.append(npy_header(layout[index], row_count));
      header.seal(compress ? &deflater : nullptr);
      members_.push_back({layout[index].name + ".npy", compress});
      members_.back().written_bytes = header.bytes.size() + row_count * layout[index].row_bytes();
      if (compress) spools_.emplace_back(scratch, spool_memory_limit);
    }
    written_.resize(members_.size());
    if (!compress) {
      const std::uint64_t end = place_members();
      file_->reserve(end + zip_directory(members_, end).size());
    }
    NpzWriter::append(headers);
  }

  void append(const std::vector<Piece>& pieces) override {
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      if (spools_.empty()) {
        file_->write(data_offsets_[index] + written_[index].byte_count, bytes_of(pieces[index].bytes));
      } else {
        spools_[index].append(bytes_of(pieces[index].bytes));
      }
      written_[index].append(pieces[index].written);
      members_[index].plain.append(pieces[index].plain);
    }
  }

  Checksum close() override {
    if (!spools_.empty()) empty_spools();
    Checksum whole;
    const auto write_next = [&](const Bytes& bytes) {
      file_->write(whole.byte_count, bytes_of(bytes));
      whole.append(bytes_of(bytes));
    };
    for (std::size_t index = 0; index < members_.size(); ++index) {
      write_next(zip_member_header(members_[index]));
      whole.append(written_[index]);
    }
    write_next(zip_directory(members_, whole.byte_count));
    file_->close();
    return whole;
  }

 private:
  static constexpr std::size_t spool_memory_limit = std::size_t{8} << 20;

  /// From their sizes. Returns where the last ends.
  std::uint64_t place_members() {
    std::uint64_t offset = 0;
    for (ZipMember& member : members_) {
      member.header_offset = offset;
      data_offsets_.push_back(offset + zip_member_header(member).size());
      offset = data_offsets_.back() + member.written_bytes;
    }
    return offset;
  }

  void empty_spools() {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      spools_[index].append(deflate_stream_end);
      written_[index].append(deflate_stream_end);
      members_[index].written_bytes = written_[index].byte_count;
    }
    place_members();
    for (std::size_t index = 0; index < members_.size(); ++index) {
      std::uint64_t offset = data_offsets_[index];
      spools_[index].each_block([&](std::string_view block) {
        file_->write(offset, block);
        offset += block.size();
      });
    }
    spools_.clear();
  }

  std::unique_ptr<File> file_;
  std::vector<ZipMember> members_;
  std::vector<Checksum> written_;
  std::vector<std::uint64_t> data_offsets_;
  std::vector<Spool> spools_;
};

class NpzFormat : public Format {
 public:
  NpzFormat(Layout layout, bool compress) : layout_(std::move(layout)), compress_(compress) {}

  std::string extension() const override { return ".npz"; }

  void encode(Columns& columns, std::size_t /*row_count*/, std::vector<Piece>& pieces) override {
    pieces.resize(columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      pieces[index].bytes.swap(columns[index]);
      pieces[index].seal(compress_ ? &deflater_ : nullptr);
    }
  }

  std::unique_ptr<ShardWriter> open_shard(std::unique_ptr<File> file, std::uint64_t row_count,
                                          const Scratch& scratch) const override {
    return std::make_unique<NpzWriter>(std::move(file), layout_, row_count, compress_, scratch);
  }

 private:
  Layout layout_;
  bool compress_;
  Deflater deflater_;
};

}  // namespace

std::unique_ptr<Format> make_npz_format(const Layout& layout, bool compress) {
  return std::make_unique<NpzFormat>(layout, compress);
}

}  // namespace tokenloom
