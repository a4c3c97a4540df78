#pragma once

#include <cstdint>
#include <string_view>

#include "base/arrow_data.hpp"

// What a host that has the Arrow library lends for Parquet and Arrow files. It may live in a plug-in with its
// own C++ runtime, so only plain values cross, and failures are returned.
namespace tokenloom {

/// Null for success, or else the library's message, which lasts until the object's next call.
using TableFailure = const char*;

enum class TableKind : std::uint8_t { parquet, arrow_file, arrow_stream };

/// Reads one column of a file.
class TableSource {
 public:
  virtual ~TableSource() = default;

  /// Gives the schema, as a struct of the columns, and the number of rows, or -1 if the file does not say.
  virtual TableFailure open(const char* path, TableKind kind, ArrowSchema* schema,
                            std::int64_t* row_count) = 0;
  /// Gives the number of rows before the first Parquet row group in which `field`, a dotted path, takes more
  /// than `row_bytes` for each row, unpacked. Gives -1 if there is none. It reads only the metadata.
  virtual TableFailure find_long_rows(const char* field, std::int64_t row_bytes,
                                      std::int64_t* rows_before) = 0;
  /// Gives the next rows of `column`, which must stay the same: about `row_count` from Parquet, and a record
  /// batch from Arrow. Leaves `rows` empty at the end. Buffers are checked to be large enough for the first
  /// and last offsets; the offsets between, dictionary indices and UTF-8 are not checked.
  virtual TableFailure next(int column, std::int64_t row_count, ArrowArray* rows) = 0;
  /// For Arrow, which gives no number of rows: how much of the file the batches so far make up, from 0 to 1.
  virtual double share_read() = 0;
};

/// Encodes one Parquet file. `bytes` are the file's next, and last until the next call.
class ParquetEncoder {
 public:
  virtual ~ParquetEncoder() = default;

  /// `rows` is a struct of the columns, and becomes a row group. Both are released before it returns.
  virtual TableFailure add(ArrowSchema* schema, ArrowArray* rows, std::string_view* bytes) = 0;
  /// There must have been a row group.
  virtual TableFailure finish(std::string_view* bytes) = 0;
};

/// The caller deletes what it makes.
class TableLibrary {
 public:
  virtual ~TableLibrary() = default;

  virtual TableSource* new_source() = 0;
  /// `compress` asks for zstd in place of Snappy.
  virtual ParquetEncoder* new_encoder(bool compress) = 0;
};

}  // namespace tokenloom
