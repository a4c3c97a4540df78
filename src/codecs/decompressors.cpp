#include "codecs/decompressors.hpp"

#include <igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "codecs/xz.hpp"

// ISA-L's own CRC-32 would bring its dispatcher and a dozen assembly files, and is no faster than ours.
extern "C" std::uint32_t tokenloom_gzip_crc(std::uint32_t crc, const unsigned char* bytes,
                                            std::uint64_t size) {
  tokenloom::Checksum checksum{0, crc};
  checksum.append({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
  return checksum.crc;
}

namespace tokenloom {
namespace {

/// The most history that an archive may ask us to keep. Natively it is what `zstd --long=31` writes.
constexpr int max_window_bits = sizeof(std::size_t) == 8 ? 31 : 30;

[[noreturn]] void refuse_damage(std::string_view name, std::string_view detail) {
  throw Error(ErrorCode::bad_input,
              concat("the ", name, " data is damaged (", detail, "); fetch the file again"));
}

[[noreturn]] void refuse_window(std::string_view name) {
  throw Error(ErrorCode::limit, concat("the ", name, " window is larger than the limit of ",
                                       1 << (max_window_bits - 30), " GiB"));
}

[[noreturn]] void refuse_for_memory(std::string_view name) {
  throw Error(ErrorCode::limit, concat("there is not enough memory for this file's ", name,
                                       " window; compress it again with a smaller one"));
}

/// Points a library's cursors at our views, and shortens those by what it used once it is destroyed.
template <typename Stream>
class Cursors {
 public:
  Cursors(Stream& stream, std::string_view& input, std::span<char>& output)
      : stream_(stream), input_(input), output_(output) {
    constexpr std::size_t most = std::size_t{1} << 30;
    // ISA-L only reads its input, but does not say so.
    stream.next_in = first_in_ = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
    stream.avail_in = static_cast<std::uint32_t>(std::min(input.size(), most));
    stream.next_out = first_out_ = reinterpret_cast<std::uint8_t*>(output.data());
    stream.avail_out = static_cast<std::uint32_t>(std::min(output.size(), most));
  }
  Cursors(const Cursors&) = delete;
  Cursors& operator=(const Cursors&) = delete;
  ~Cursors() {
    input_.remove_prefix(static_cast<std::size_t>(stream_.next_in - first_in_));
    output_ = output_.subspan(static_cast<std::size_t>(stream_.next_out - first_out_));
  }

 private:
  Stream& stream_;
  std::string_view& input_;
  std::span<char>& output_;
  std::uint8_t* first_in_;
  std::uint8_t* first_out_;
};

/// ISA-L: 1,040 MB/s on English with its assembly and 490 without, against zlib's 400.
class Gzip : public Decompressor {
 public:
  Gzip() { begin_member(); }

  bool run(std::string_view& input, std::span<char>& output, bool /*input_is_last*/) override {
    if (state_.block_state == ISAL_BLOCK_FINISH) {
      if (input.empty()) return true;
      if (input.front() != '\x1F') check(ISAL_INVALID_WRAPPER);
      begin_member();
    }
    const Cursors cursors(state_, input, output);
    // Left to read the header itself, it would forget the flags of one that comes in two parts.
    if (state_.wrapper_flag == 0 && state_.avail_in > 0) check(isal_read_gzip_header(&state_, &header_));
    if (state_.wrapper_flag != 0) check(isal_inflate(&state_));
    return state_.block_state == ISAL_BLOCK_FINISH;
  }
  // It unpacks as much as two cores tokenize.
  Share share() const override { return {3, sizeof state_}; }

 private:
  void begin_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header_);
  }

  static void check(int status) {
    if (status == ISAL_INCORRECT_CHECKSUM) refuse_damage("gzip", "a checksum does not match");
    if (status == ISAL_INVALID_WRAPPER) refuse_damage("gzip", "other bytes follow its end");
    if (status < 0) refuse_damage("gzip", "it cannot be decoded");
  }

  inflate_state state_{};
  isal_gzip_header header_{};
};

class Zstd : public Decompressor {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, max_window_bits);
  }

  bool run(std::string_view& input, std::span<char>& output, bool /*input_is_last*/) override {
    if (between_frames_ && input.empty()) return true;
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    check(ZSTD_getErrorCode(status));
    input.remove_prefix(from.pos);
    output = output.subspan(to.pos);
    between_frames_ = status == 0;
    return between_frames_;
  }
  Share share() const override { return {4, ZSTD_sizeof_DCtx(context_.get())}; }

 private:
  static void check(ZSTD_ErrorCode code) {
    switch (code) {
      case ZSTD_error_no_error:
        return;
      case ZSTD_error_frameParameter_windowTooLarge:
        refuse_window("zstd");
      case ZSTD_error_memory_allocation:
        refuse_for_memory("zstd");
      case ZSTD_error_dictionary_wrong:
        throw Error(ErrorCode::unsupported, "the file needs a zstd dictionary; unpack it with `zstd -D`");
      case ZSTD_error_checksum_wrong:
        refuse_damage("zstd", "a checksum does not match");
      case ZSTD_error_prefix_unknown:
        refuse_damage("zstd", "other bytes follow its end");
      default:
        refuse_damage("zstd", "it cannot be decoded");
    }
  }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool between_frames_ = false;
};

class Xz : public Decompressor {
 public:
  Xz(const XzStarter& start, std::optional<Share> share) : share_(share) {
    check(start(&stream_, std::uint64_t{1} << max_window_bits, LZMA_CONCATENATED));
  }
  Xz(const Xz&) = delete;
  Xz& operator=(const Xz&) = delete;
  ~Xz() override { lzma_end(&stream_); }

  bool run(std::string_view& input, std::span<char>& output, bool input_is_last) override {
    const Cursors cursors(stream_, input, output);
    const lzma_ret status = lzma_code(&stream_, input_is_last ? LZMA_FINISH : LZMA_RUN);
    check(status);
    return status == LZMA_STREAM_END;
  }
  Share share() const override { return share_.value_or(Share{1, lzma_memusage(&stream_)}); }

 private:
  static void check(lzma_ret status) {
    if (status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR) return;
    if (status == LZMA_MEMLIMIT_ERROR) refuse_window("xz");
    if (status == LZMA_MEM_ERROR) refuse_for_memory("xz");
    if (status == LZMA_OPTIONS_ERROR)
      throw Error(ErrorCode::unsupported,
                  "the file uses an xz filter other than LZMA2; pipe `xz -dc` into -");
    refuse_damage("xz", "it cannot be decoded, or a checksum does not match");
  }

  lzma_stream stream_{};
  std::optional<Share> share_;
};

}  // namespace

std::unique_ptr<Decompressor> make_xz(const XzStarter& start, std::optional<Share> share) {
  return std::make_unique<Xz>(start, share);
}

std::unique_ptr<Decompressor> make_decompressor(Compression compression) {
  if (compression == Compression::gzip) return std::make_unique<Gzip>();
  if (compression == Compression::zstd) return std::make_unique<Zstd>();
  return make_xz(lzma_stream_decoder);
}

}  // namespace tokenloom
