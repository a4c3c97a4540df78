#include "corpus/byte_source.hpp"

#include <optional>

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "base/error.hpp"
#include "corpus/record_reader.hpp"
#include "corpus/signatures.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t packed_block_bytes = std::size_t{1} << 17;

std::optional<Compression> compression_of(Signature signature) {
  if (signature == Signature::gzip) return Compression::gzip;
  if (signature == Signature::zstd) return Compression::zstd;
  if (signature == Signature::xz) return Compression::xz;
  return std::nullopt;
}

void refuse_unless_text(Signature signature, bool was_packed, const std::string& path) {
  const auto refuse = [&](const std::string& cause) { throw Error(ErrorCode::unsupported, cause, {path}); };
  switch (signature) {
    case Signature::none:
      return;
    case Signature::gzip:
    case Signature::zstd:
    case Signature::xz:
      return refuse(
          was_packed ? "the file is compressed twice; unpack it once"
                     : "the file is compressed; unpack it, or use the command line, Python or `run` in Node");
    case Signature::bzip2:
    case Signature::lz4:
      return refuse(concat("only gzip, zstd and xz are read; pipe `",
                           signature == Signature::lz4 ? "lz4" : "bzip2",
                           " -dc` into - with --input-format"));
    case Signature::parquet:
    case Signature::arrow_file:
    case Signature::arrow_stream:
      return refuse(
          "this is Parquet or Arrow; it must be an unpacked file, named .parquet or .arrow or given "
          "with that --input-format");
    case Signature::zip:
    case Signature::tar:
      return refuse(concat("this is a ", signature == Signature::zip ? "ZIP" : "tar",
                           " archive; unpack it, and name the folder"));
    case Signature::store_index:
      throw Error(ErrorCode::not_found, "this token store's .bin file is missing", {path});
    case Signature::utf16:
      throw Error(ErrorCode::bad_input,
                  "the file is UTF-16, UTF-32 or binary; save it as UTF-8 (iconv -f UTF-16 -t UTF-8)",
                  {path, 1});
  }
}

}  // namespace

ByteSource::ByteSource(std::unique_ptr<File> file, std::string path, const Codecs* codecs, ByteRange range,
                       Share most, std::uint64_t file_bytes)
    : file_(std::move(file)), path_(std::move(path)), range_(range) {
  if (range.begin > 0) return;
  read_start();
  // Only text is cut into pieces, and a short first one could look like something else.
  Signature signature = range.end == InputPiece::to_the_end ? signature_of(unread_start_) : Signature::none;
  const std::optional<Compression> compression = compression_of(signature);
  if (compression && codecs != nullptr && codecs->make_decompressor != nullptr) {
    if (compression == Compression::xz && codecs->make_threaded_xz != nullptr)
      decompressor_ = codecs->make_threaded_xz(unread_start_, file_bytes, most);
    if (!decompressor_) decompressor_ = codecs->make_decompressor(*compression);
    packed_.swap(start_);
    unread_packed_ = unread_start_;
    read_start();
    signature = signature_of(unread_start_);
  } else if (signature == Signature::none && has_compressed_name(path_)) {
    // A download that failed leaves an empty file, or a page of text.
    throw Error(
        ErrorCode::bad_input,
        "the file is not compressed, as its name says; fetch it again, or rename it if it is unpacked",
        {path_});
  }
  refuse_unless_text(signature, decompressor_ != nullptr, path_);
  if (unread_start_.starts_with("\xEF\xBB\xBF")) unread_start_.remove_prefix(3);
}

void ByteSource::read_start() {
  text_bytes_ = 0;
  start_.resize(signature_bytes);
  unread_start_ = {start_.data(), read_text(start_)};
}

std::size_t ByteSource::read(std::span<char> into) {
  const std::size_t size = unread_start_.copy(into.data(), into.size());
  unread_start_.remove_prefix(size);
  return size + read_text(into.subspan(size));
}

std::size_t ByteSource::read_text(std::span<char> into) {
  std::size_t size = 0;
  try {
    size = !is_compact_build() && decompressor_ ? unpack(into) : read_file(into);
  } catch (const Error& error) {
    rethrow_at({path_}, error);
  }
  text_bytes_ += size;
  return size;
}

std::size_t ByteSource::read_file(std::span<char> into) {
  if (file_ended_ || into.empty()) return 0;
  const std::uint64_t offset = range_.begin + checksum_.byte_count;
  const auto wanted = static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), range_.end - offset));
  const std::size_t size = file_->read(offset, into.first(wanted));
  checksum_.append({into.data(), size});
  file_ended_ = size < into.size();
  return size;
}

std::size_t ByteSource::unpack(std::span<char> into) {
  std::span<char> unfilled = into;
  while (!unfilled.empty() && !unpacked_all_) {
    if (unread_packed_.empty() && !file_ended_) {
      packed_.resize(packed_block_bytes);
      unread_packed_ = {packed_.data(), read_file(packed_)};
    }
    const std::size_t left = unread_packed_.size() + unfilled.size();
    const bool is_whole = decompressor_->run(unread_packed_, unfilled, file_ended_);
    unpacked_all_ = is_whole && file_ended_ && unread_packed_.empty();
    if (!is_whole && unread_packed_.size() + unfilled.size() == left)
      throw Error(ErrorCode::bad_input, "the compressed data is cut short; fetch the file again");
  }
  return into.size() - unfilled.size();
}

}  // namespace tokenloom
