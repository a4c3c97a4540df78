#include "format/npz.hpp"

#include "format/npy.hpp"
#include "format/zip.hpp"

// Examples arrive a few rows at a time, but the archive holds one whole field after another. Stored arrays
// have known sizes, so each piece goes straight to its place. Deflated or ragged ones wait in spools until
// the sizes are known.
namespace tokenloom {
namespace {

class NpzWriter : public ShardWriter {
 public:
  NpzWriter(NewShard& shard, const Layout& layout, bool compress)
      : file_(std::move(shard.files[0])), written_(layout.size()) {
    const bool sizes_known = !compress && std::ranges::none_of(layout, &Field::is_ragged);
    Deflater deflater;
    std::vector<Piece> headers;
    for (const Field& field : layout) {
      headers.push_back(Piece::of(npy_header(field, shard.row_count), compress ? &deflater : nullptr));
      trailers_.push_back(Piece::of(npy_trailer(field), compress && field.is_ragged() ? &deflater : nullptr));
      members_.push_back({field.name + ".npy", compress});
      members_.back().written_bytes = headers.back().bytes.size() + shard.row_count * field.row_bytes();
      if (!sizes_known) spools_.emplace_back(shard.scratch, spool_memory_limit);
    }
    if (sizes_known) {
      const std::uint64_t end = place_members();
      file_->reserve(end + zip_directory(members_, end).size());
    }
    NpzWriter::append(headers, 0);
  }

  void append(const std::vector<Piece>& pieces, std::size_t /*row_count*/) override {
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

  std::vector<Checksum> close() override {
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
    return {whole};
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
    append(trailers_, 0);
    for (std::size_t index = 0; index < members_.size(); ++index) {
      if (members_[index].deflated) {
        spools_[index].append(deflate_stream_end);
        written_[index].append(deflate_stream_end);
      }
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
  std::vector<Piece> trailers_;
  std::vector<Spool> spools_;
};

class NpzFormat : public Format {
 public:
  NpzFormat(Layout layout, bool compress) : layout_(std::move(layout)), compress_(compress) {}

  std::string shard_name(const std::string& stem) const override { return stem + ".npz"; }

  void encode(Columns& columns, std::size_t /*row_count*/, std::vector<Piece>& pieces) override {
    encode_npy_columns(layout_, columns, compress_ ? &deflater_ : nullptr, pieces);
  }

  std::unique_ptr<ShardWriter> open_shard(NewShard shard) const override {
    return std::make_unique<NpzWriter>(shard, layout_, compress_);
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
