#pragma once

#include "format/format.hpp"

/// TensorFlow's TFRecord. Each record is:
///
///   u64   the data's size
///   u32   the checksum of those 8 bytes
///   ...   a tf.train.Example, with an int64 or float list for each field
///   u32   the checksum of the data
namespace tokenloom {

std::uint32_t tfrecord_checksum(std::string_view bytes);

/// The first byte of a protocol buffer's field `number`, when it holds bytes or a message.
constexpr char proto_tag(int number) { return static_cast<char>(number << 3 | 2); }
inline char feature_tag(const Field& field) { return proto_tag(field.type == DataType::float32 ? 2 : 3); }

/// Compressed, the file is a single gzip member, which TensorFlow reads with compression_type="GZIP".
std::unique_ptr<Format> make_tfrecord_format(const Layout& layout, bool compress);

}  // namespace tokenloom
