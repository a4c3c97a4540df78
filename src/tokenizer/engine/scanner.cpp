// Each block of 64 bytes becomes one bit mask per class of character, and cuts follow from shifts and ANDs.
// Only ASCII and a few common ranges are classified. Next to any other character there is no cut unless it is
// safe whatever that character is, and the exact splitter sorts out such a chunk when it misses the cache.

#include "tokenizer/engine/scanner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/engine/scanner.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bits = std::uint64_t;
using Carried = decltype(Scan::carried);
constexpr std::size_t block_bytes = 64;

/// 64 bytes. Each test gives a bit for each of them.
class Block {
 public:
  explicit Block(const char* bytes) : bytes_(reinterpret_cast<const std::uint8_t*>(bytes)) {}

  /// The bytes that lie `distance` further on.
  Block ahead(std::size_t distance) const { return Block(reinterpret_cast<const char*>(bytes_ + distance)); }
  std::uint8_t first() const { return bytes_[0]; }

  HWY_INLINE Bits equal(std::uint8_t value) const {
    Bits bits = 0;
    for (std::size_t lane = 0; lane < block_bytes; lane += lanes) {
      bits |= bits_of(hn::Eq(hn::LoadU(Tag(), bytes_ + lane), hn::Set(Tag(), value))) << lane;
    }
    return bits;
  }

  /// Bytes from `low` to `high`, once `set_bits` are set in them.
  HWY_INLINE Bits within(std::uint8_t low, std::uint8_t high, std::uint8_t set_bits = 0) const {
    // Moving the range to the bottom of the signed bytes leaves one comparison, of the kind that every target
    // has.
    const hn::RebindToSigned<Tag> signed_tag;
    const auto shift = hn::Set(Tag(), static_cast<std::uint8_t>(0x80 - low));
    const auto limit = hn::Set(signed_tag, static_cast<std::int8_t>(high - low - 127));
    Bits bits = 0;
    for (std::size_t lane = 0; lane < block_bytes; lane += lanes) {
      const auto moved = hn::Add(hn::Or(hn::LoadU(Tag(), bytes_ + lane), hn::Set(Tag(), set_bits)), shift);
      bits |= bits_of(hn::RebindMask(Tag(), hn::Lt(hn::BitCast(signed_tag, moved), limit))) << lane;
    }
    return bits;
  }

  HWY_INLINE Bits among(const AsciiSet& set) const {
    Bits bits = 0;
    for (std::size_t lane = 0; lane < block_bytes; lane += lanes) {
#if HWY_TARGET == HWY_SCALAR
      bits |= Bits{set.has(bytes_[lane])} << lane;
#else
      static constexpr std::uint8_t high_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
      const auto bytes = hn::LoadU(Tag(), bytes_ + lane);
      const auto low =
          hn::TableLookupBytes(hn::LoadDup128(Tag(), set.bits.data()), hn::And(bytes, hn::Set(Tag(), 15)));
      const auto high = hn::TableLookupBytes(hn::LoadDup128(Tag(), high_bits), hn::ShiftRight<4>(bytes));
      bits |= bits_of(hn::Ne(hn::And(low, high), hn::Zero(Tag()))) << lane;
#endif
    }
    return bits;
  }

 private:
  using Tag = hn::CappedTag<std::uint8_t, HWY_HAVE_SCALABLE ? 16 : block_bytes>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());

  static HWY_INLINE Bits bits_of(hn::Mask<Tag> mask) {
#if HWY_TARGET == HWY_WASM
    // Highway 1.2 multiplies its way to what is one instruction.
    return wasm_i8x16_bitmask(mask.raw);
#else
    Bits bits = 0;
    hn::StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
#endif
  }

  const std::uint8_t* bytes_;
};

/// Moves each bit to the next byte, by way of `carry` from one block to the next.
HWY_INLINE Bits after(Bits bits, Bits& carry) {
  const Bits moved = bits << 1 | carry;
  carry = bits >> 63;
  return moved;
}

/// The first bytes of U+5000 to U+9FFF and U+4E00 to U+4FFF.
HWY_INLINE Bits han_leads(Block block) {
  return block.within(0xE5, 0xE9) | (block.equal(0xE4) & block.ahead(1).within(0xB8, 0xBF));
}

/// The first bytes of dashes, curly quotes and the like (U+2010 to U+2027), and of the CJK commas and full
/// stop.
HWY_INLINE Bits punctuation_leads(Block block) {
  const Block second = block.ahead(1);
  const Block third = block.ahead(2);
  const Bits general = block.equal(0xE2) & third.within(0x90, 0xA7);
  const Bits ideographic = block.equal(0xE3) & third.within(0x81, 0x82);
  return ((general | ideographic) & second.equal(0x80)) |
         (block.equal(0xEF) & second.equal(0xBC) & third.equal(0x8C));
}

/// The bytes of the characters that start at the given leads, with those left over from the block before.
HWY_INLINE Bits whole_characters(Bits two_byte_leads, Bits three_byte_leads, Bits& carry) {
  const Bits leads = two_byte_leads | three_byte_leads;
  const Bits bytes = carry | leads | leads << 1 | three_byte_leads << 2;
  carry = leads >> 63 | three_byte_leads >> 62;
  return bytes;
}

struct Cuts {
  Bits begins;
  Bits ends;
};

/// The classes that the byte-level patterns share. It uses the first two carries.
struct Classes {
  HWY_INLINE Classes(Block block, Carried& carried) {
    const Bits wide = block.within(0x80, 0xFF);
    control_space = block.within('\t', '\r');
    whitespace = block.equal(' ') | control_space;
    digit = block.within('0', '9');
    letter = ascii_letter = block.within('a', 'z', 0x20);
    other = ascii_other = ~(wide | whitespace | digit | letter);
    solid = ~(wide | whitespace);
    if (wide != 0) {
      const Bits signs = block.equal(0xC3) & block.ahead(1).within(0xB7, 0xB7, 0x20);  // U+00D7 and U+00F7
      const Bits latin_or_cyrillic = (block.within(0xC3, 0xCA) & ~signs) | block.within(0xD0, 0xD1);
      const Bits hangul = block.within(0xEB, 0xEC);
      const Bits punctuation = punctuation_leads(block);
      letter |= whole_characters(latin_or_cyrillic, han_leads(block) | hangul, carried[0]);
      other |= whole_characters(0, punctuation, carried[1]);
      solid |= block.within(0xC3, 0xE0) | block.within(0xE4, 0xFF) | punctuation;
    }
  }

  HWY_INLINE Bits before_solid(Block block) const {
    const std::uint8_t next = block.ahead(block_bytes).first();
    const Bits next_is_solid = Bits{next > ' '} & Bits{next != 0xC2} & Bits{next - 0xE1U > 2};
    return solid >> 1 | next_is_solid << 63;
  }

  Bits control_space;
  Bits whitespace;
  Bits digit;
  Bits letter;
  Bits ascii_letter;
  Bits other;
  Bits ascii_other;
  /// The first bytes of what is surely not whitespace. All wide whitespace starts with C2, E1, E2 or E3.
  Bits solid;
};

/// GPT-2's pattern always splits
///   - before whitespace that follows something else, and before the last of a run that something else
///   follows,
///   - after that last whitespace too, unless it is a space, which joins the next word,
///   - between letters, digits and other characters, except where an apostrophe may start a contraction.
/// If digits are split off first, a run of whitespace before one stays whole.
template <bool AfterDigits>
struct Gpt2Cuts {
  static constexpr bool drops_bytes = false;

  static HWY_INLINE Cuts find(Block block, Bits text_starts, Bits before_text_starts, Carried& carried) {
    const Classes classes(block, carried);
    const auto& [control_space, whitespace, digit, letter, ascii_letter, other, ascii_other, solid] = classes;
    Bits before_solid = classes.before_solid(block) & ~before_text_starts;
    if constexpr (AfterDigits) {
      const Block next = block.ahead(1);
      before_solid &= (next.within('!', '~') & ~next.within('0', '9')) | next.within(0xC3, 0xD8);
    }

    // Two masks tell the three known classes apart.
    const Bits known = letter | digit | other;
    const Bits after_letter_or_digit = after(letter | digit, carried[2]);
    const Bits after_other_or_digit = after(other | digit, carried[3]);
    const Bits after_known = after_letter_or_digit | after_other_or_digit;
    const Bits changes =
        ((letter | digit) ^ after_letter_or_digit) | ((other | digit) ^ after_other_or_digit);
    const Bits contraction = ascii_letter & after(block.equal('\''), carried[4]);

    const Bits cuts = text_starts | (whitespace & (after_known | before_solid)) |
                      after(control_space & before_solid, carried[5]) |
                      (known & after_known & changes & ~contraction);
    return {cuts, cuts};
  }
};

/// The patterns of cl100k, Qwen and o200k always split
///   - before whitespace that follows something else, but a line break joins punctuation before it,
///   - before whitespace other than a line break, and after a line break, if something else follows,
///   - around digits, and between a letter and punctuation,
///   - between punctuation and a letter, if that is not the first character of its word.
/// In o200k, a capital after a small letter starts a word, but a contraction
/// of either case joins the word before it, and slashes join the line breaks before them.
template <bool IsO200k>
struct Cl100kCuts {
  static constexpr bool drops_bytes = false;

  static HWY_INLINE Cuts find(Block block, Bits text_starts, Bits before_text_starts, Carried& carried) {
    const Classes classes(block, carried);
    const Bits line_break = block.equal('\n') | block.equal('\r');
    const Bits blank = classes.whitespace & ~line_break;
    const Bits slash = IsO200k ? block.equal('/') : 0;
    const Bits apostrophe = IsO200k ? block.equal('\'') : 0;
    const Bits after_letter = after(classes.letter, carried[2]);
    const Bits after_digit = after(classes.digit, carried[3]);
    const Bits after_other = after(classes.other, carried[4]);
    const Bits leads_punctuation = (classes.ascii_other & ~slash) | block.equal(' ');
    const Bits later_punctuation = classes.ascii_other & after(leads_punctuation, carried[5]) & ~text_starts;

    Bits capitals = 0;
    if constexpr (IsO200k) {
      const Bits small = block.within('a', 'z');
      capitals = classes.ascii_letter & ~small & after(small & ~after(apostrophe, carried[8]), carried[9]);
    }

    const Bits cuts = text_starts | capitals | (classes.whitespace & (after_letter | after_digit)) |
                      (blank & (after_other | (classes.before_solid(block) & ~before_text_starts))) |
                      (after(line_break, carried[6]) & classes.solid & ~slash) |
                      (classes.digit & (after_letter | after_other)) |
                      (classes.other & (after_digit | (after_letter & ~apostrophe))) |
                      (classes.letter & (after_digit | after(later_punctuation, carried[7])));
    return {cuts, cuts};
  }
};

/// Cuts before spaces, U+2581 or both, unless one of the two comes before. An inner cut needs ASCII after it
/// too, as a wider character might combine with the one at the cut.
struct SpaceCuts {
  static constexpr bool drops_bytes = false;

  HWY_INLINE Cuts find(Block block, Bits text_starts, Bits /*before_text_starts*/, Carried& carried) const {
    const Bits space = block.equal(' ');
    const Bits mark = block.equal(0xE2) & block.ahead(1).equal(0x96) & block.ahead(2).equal(0x81);
    const Bits after_mark = mark << 3 | std::exchange(carried[0], mark >> 61);
    const Bits wanted = (space & at_spaces) | (mark & at_marks);
    const Bits letter = block.within('a', 'z', 0x20);
    const Bits inside = (after(letter, carried[2]) & block.among(inner.after_letter)) |
                        (after(block.among(inner.before_letter), carried[3]) & letter);
    const Bits cuts = text_starts | (wanted & ~after_mark & ~after(space, carried[1])) |
                      (inside & ~block.ahead(1).within(0x80, 0xFF));
    return {cuts, cuts};
  }

  Bits at_spaces;
  Bits at_marks;
  InnerCuts inner;
};

/// BERT always splits around whitespace and punctuation. It may delete other control characters, which joins
/// words.
template <bool IsolatesHan>
struct BertCuts {
  static constexpr bool drops_bytes = true;

  static HWY_INLINE Cuts find(Block block, Bits text_starts, Bits /*before_text_starts*/, Carried& carried) {
    const Bits whitespace = block.equal(' ') | block.within('\t', '\n') | block.equal('\r');
    const Bits punctuation = block.within('!', '~') & ~block.within('0', '9') & ~block.within('a', 'z', 0x20);
    Bits wide_alone = 0;
    if (block.within(0x80, 0xFF) != 0)
      wide_alone = punctuation_leads(block) | (IsolatesHan ? han_leads(block) : 0);
    const Bits after_wide_alone = wide_alone << 3 | carried[0];
    carried[0] = wide_alone >> 61;

    const Bits after_kept = after(~whitespace, carried[1]);
    const Bits cuts = text_starts | whitespace | ~after_kept | punctuation | after(punctuation, carried[2]) |
                      wide_alone | after_wide_alone;
    return {cuts & ~whitespace, cuts & after_kept};
  }
};

/// Writes `base` plus the place of each bit, then up to 63 values more. Returns the end of the true ones.
HWY_INLINE std::uint32_t* flatten(Bits bits, std::uint32_t base, std::uint32_t* out) {
  std::uint32_t* const end = out + hwy::PopCount(bits);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  const hn::Full512<std::uint8_t> bytes;
  const hn::Full256<std::uint8_t> half;
  const hn::Full128<std::uint8_t> quarter;
  const hn::Full512<std::uint32_t> words;
  const auto mask = hn::LoadMaskBits(bytes, reinterpret_cast<const std::uint8_t*>(&bits));
  const auto places = hn::Compress(hn::Iota(bytes, 0), mask);
  const auto store = [&](hn::Vec<decltype(half)> some, std::uint32_t* to) HWY_ATTR {
    hn::StoreU(hn::Add(hn::PromoteTo(words, hn::LowerHalf(quarter, some)), hn::Set(words, base)), words, to);
    hn::StoreU(hn::Add(hn::PromoteTo(words, hn::UpperHalf(quarter, some)), hn::Set(words, base)), words,
               to + 16);
  };
  store(hn::LowerHalf(half, places), out);
  if (end - out > 32) store(hn::UpperHalf(half, places), out + 32);
#elif HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  // A byte at a time, by table: a third of the instructions, and no branch.
  static constexpr auto places_of = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      for (unsigned rest = byte, index = 0; rest != 0; rest &= rest - 1)
        table[byte][index++] = static_cast<std::uint8_t>(std::countr_zero(rest));
    }
    return table;
  }();
  const hn::FixedTag<std::uint32_t, 8> words;
  auto bases = hn::Set(words, base);
  HWY_UNROLL(8)
  for (int shift = 0; shift < 64; shift += 8) {
    const auto byte = static_cast<std::uint8_t>(bits >> shift);
    const auto places = hn::LoadU(hn::FixedTag<std::uint8_t, 8>(), places_of[byte].data());
    hn::StoreU(hn::Add(hn::PromoteTo(words, places), bases), words, out);
    out += hwy::PopCount(byte);
    bases = hn::Add(bases, hn::Set(words, 8));
  }
#else
  // Fixed rounds, so that the number of bits seldom decides a branch. Most blocks of prose have at most 18.
  const auto write_round = [&]<int Count>() HWY_ATTR {
    HWY_UNROLL(18)
    for (int index = 0; index < Count; ++index) {
      *out++ = base + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | Bits{1} << 63));
      bits &= bits - 1;
    }
  };
  write_round.template operator()<18>();
  while (bits != 0) write_round.template operator()<8>();
#endif
  return end;
}

// Kept apart, so that a WebAssembly engine compiles only the rule that runs.
template <typename Rule>
HWY_NOINLINE void scan_slab(Scan& scan, std::uint32_t* chunks_until, const Rule rule = {}) {
  constexpr std::size_t max_blocks = Scan::slab_bytes / block_bytes;
  const TextBatch& texts = *scan.texts;
  const std::size_t slab_start = scan.offset;
  // The place just past the last byte is scanned too, since the last chunk ends there.
  const std::size_t places = std::min(Scan::slab_bytes, texts.bytes.size() + 1 - slab_start);
  const std::size_t block_count = (places + block_bytes - 1) / block_bytes;
  scan.offset += places;

  std::array<Bits, max_blocks + 1> text_starts;
  std::fill_n(text_starts.data(), block_count + 1, 0);
  const std::size_t first_text = scan.text_count;
  std::size_t text_count = first_text;
  for (; text_count < texts.size() && texts.ends[text_count] < scan.offset; ++text_count) {
    const std::size_t place = texts.ends[text_count] - slab_start;
    text_starts[place / block_bytes] |= Bits{1} << (place % block_bytes);
  }
  text_starts[max_blocks] = text_count < texts.size() && texts.ends[text_count] == scan.offset;
  scan.text_count = text_count;

  scan.begins[0] = scan.begins[scan.chunk_count];
  std::uint32_t* begins = scan.begins.data() + (Rule::drops_bytes && !scan.chunk_open ? 0 : 1);
  std::uint32_t* const first_end = Rule::drops_bytes ? scan.separate_ends.data() : begins;
  std::uint32_t* ends = first_end;
  std::array<Bits, max_blocks> end_bits;
  std::array<std::uint32_t, max_blocks> ends_before;
  Carried carried = scan.carried;
  const char* const bytes = texts.bytes.data();
  for (std::size_t index = 0; index < block_count; ++index) {
    const auto base = static_cast<std::uint32_t>(slab_start + index * block_bytes);
    __builtin_prefetch(bytes + std::min(base + Scan::slab_bytes, texts.bytes.size()), 0, 2);
    const Bits before_text_starts = text_starts[index] >> 1 | text_starts[index + 1] << 63;
    Cuts cuts = rule.find(Block(bytes + base), text_starts[index], before_text_starts, carried);
    if (base == 0) cuts.ends &= ~Bits{1};
    if (index + 1 == block_count) cuts.ends &= ~Bits{0} >> (block_count * block_bytes - places);
    end_bits[index] = cuts.ends;
    ends_before[index] = static_cast<std::uint32_t>(ends - first_end);
    ends = flatten(cuts.ends, base, ends);
    if constexpr (Rule::drops_bytes) begins = flatten(cuts.begins, base, begins);
  }
  scan.carried = carried;
  scan.ends = first_end;
  scan.chunk_count = static_cast<std::size_t>(ends - first_end);
  scan.chunk_open = begins > scan.begins.data() + scan.chunk_count;

  for (std::size_t text = first_text; text < text_count; ++text) {
    const std::size_t place = texts.ends[text] - slab_start;
    const Bits until_here = end_bits[place / block_bytes] << (63 - place % block_bytes);
    chunks_until[text] =
        ends_before[place / block_bytes] + static_cast<std::uint32_t>(hwy::PopCount(until_here));
  }
}

}  // namespace

void advance_scan(Scan& scan, CutRule rule, std::uint32_t* chunks_until) {
  switch (rule) {
    case CutRule::gpt2:
      return scan_slab<Gpt2Cuts<false>>(scan, chunks_until);
    case CutRule::bert:
      return scan_slab<BertCuts<false>>(scan, chunks_until);
    case CutRule::bert_han:
      return scan_slab<BertCuts<true>>(scan, chunks_until);
    case CutRule::gpt2_after_digits:
      return scan_slab<Gpt2Cuts<true>>(scan, chunks_until);
    case CutRule::cl100k:
      return scan_slab<Cl100kCuts<false>>(scan, chunks_until);
    case CutRule::o200k:
      return scan_slab<Cl100kCuts<true>>(scan, chunks_until);
    default:
      const bool both = rule == CutRule::spaces_and_marks;
      return scan_slab(scan, chunks_until,
                       SpaceCuts{-Bits{both || rule == CutRule::spaces},
                                 -Bits{both || rule == CutRule::marks}, scan.inner_cuts});
  }
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(advance_scan);

void Scan::start(const TextBatch& batch) {
  texts = &batch;
  offset = text_count = chunk_count = 0;
  begins[0] = 0;
  chunk_open = false;
  carried = {};
}

void Scan::advance(CutRule rule, std::uint32_t* chunks_until) {
  HWY_DYNAMIC_DISPATCH(advance_scan)(*this, rule, chunks_until);
}

}  // namespace tokenloom
#endif
