// The Arrow library behind the core's TableLibrary. bindings/python/tokenloom/tables.py does the same with
// pyarrow, and the two must give the Parquet writer the same settings.

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/chunked_array.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>

#include <deque>

#include "base/tables.hpp"

namespace tokenloom {
namespace {

using arrow::Status;

/// The default pool reserves gigabytes of addresses, which a cluster's memory cap may count.
arrow::MemoryPool* pool() { return arrow::system_memory_pool(); }

/// Keeps exceptions on this side, and the last failure's text.
class Guard {
 public:
  template <typename Action>
  TableFailure operator()(const Action& action) noexcept {
    try {
      const Status status = action();
      if (status.ok()) return nullptr;
      message_ = status.message();
    } catch (const std::exception& error) {
      message_ = error.what();
    }
    return message_.c_str();
  }

 private:
  std::string message_;
};

class Source : public TableSource {
 public:
  TableFailure open(const char* path, TableKind kind, ArrowSchema* schema, std::int64_t* row_count) override {
    return guard_([&]() -> Status {
      kind_ = kind;
      ARROW_ASSIGN_OR_RAISE(file_, arrow::io::ReadableFile::Open(path, pool()));
      ARROW_ASSIGN_OR_RAISE(const auto found, kind == TableKind::parquet ? open_parquet() : open_ipc({}));
      *row_count = parquet_ ? parquet_->parquet_reader()->metadata()->num_rows() : -1;
      return arrow::ExportSchema(*found, schema);
    });
  }

  TableFailure find_long_rows(const char* field, std::int64_t row_bytes, std::int64_t* rows_before) override {
    return guard_([&] {
      *rows_before = -1;
      if (!parquet_) return Status::OK();
      const auto file = parquet_->parquet_reader()->metadata();
      std::int64_t rows = 0;
      for (int number = 0; number < file->num_row_groups(); ++number) {
        const auto group = file->RowGroup(number);
        const auto is_long = [&](std::int64_t bytes) {
          return group->num_rows() > 0 && bytes / group->num_rows() > row_bytes;
        };
        for (int leaf = 0; is_long(group->total_byte_size()) && leaf < group->num_columns(); ++leaf) {
          const auto chunk = group->ColumnChunk(leaf);
          if ((chunk->path_in_schema()->ToDotString() + '.').starts_with(std::string(field) + '.') &&
              is_long(chunk->total_uncompressed_size())) {
            *rows_before = rows;
            return Status::OK();
          }
        }
        rows += group->num_rows();
      }
      return Status::OK();
    });
  }

  TableFailure next(int column, std::int64_t row_count, ArrowArray* rows) override {
    return guard_([&]() -> Status {
      if (!std::exchange(started_, true))
        ARROW_RETURN_NOT_OK(parquet_ ? parquet_->GetColumn(column, &column_) : open_ipc({column}).status());
      if (pending_.empty()) ARROW_RETURN_NOT_OK(parquet_ ? read_parquet(row_count) : read_ipc());
      if (pending_.empty()) return Status::OK();
      const std::shared_ptr<arrow::Array> array = std::move(pending_.front());
      pending_.pop_front();
      ARROW_RETURN_NOT_OK(array->Validate());
      return arrow::ExportArray(*array, rows);
    });
  }

  double share_read() override { return share_read_; }

 private:
  arrow::Result<std::shared_ptr<arrow::Schema>> open_parquet() {
    // Without a buffered stream it would hold a whole row group, which may be the whole file.
    parquet::ReaderProperties pages(pool());
    pages.enable_buffered_stream();
    pages.set_buffer_size(1 << 18);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties columns(/*use_threads=*/false);
    columns.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.Open(file_, pages));
    ARROW_ASSIGN_OR_RAISE(parquet_, builder.memory_pool(pool())->properties(columns)->Build());
    std::shared_ptr<arrow::Schema> schema;
    ARROW_RETURN_NOT_OK(parquet_->GetSchema(&schema));
    return schema;
  }

  /// No columns means all.
  arrow::Result<std::shared_ptr<arrow::Schema>> open_ipc(std::vector<int> columns) {
    arrow::ipc::IpcReadOptions options;
    options.memory_pool = pool();
    options.use_threads = false;
    options.included_fields = std::move(columns);
    if (kind_ == TableKind::arrow_file) {
      ARROW_ASSIGN_OR_RAISE(batches_, arrow::ipc::RecordBatchFileReader::Open(file_, options));
      return batches_->schema();
    }
    ARROW_RETURN_NOT_OK(file_->Seek(0));
    ARROW_ASSIGN_OR_RAISE(stream_, arrow::ipc::RecordBatchStreamReader::Open(file_, options));
    return stream_->schema();
  }

  Status read_parquet(std::int64_t row_count) {
    std::shared_ptr<arrow::ChunkedArray> rows;
    ARROW_RETURN_NOT_OK(column_->NextBatch(row_count, &rows));
    if (rows && rows->length() > 0) pending_.assign(rows->chunks().begin(), rows->chunks().end());
    return Status::OK();
  }

  Status read_ipc() {
    std::shared_ptr<arrow::RecordBatch> batch;
    if (stream_) {
      ARROW_ASSIGN_OR_RAISE(batch, stream_->Next());
      ARROW_ASSIGN_OR_RAISE(const std::int64_t offset, file_->Tell());
      ARROW_ASSIGN_OR_RAISE(const std::int64_t size, file_->GetSize());
      if (!batch && offset < size) return Status::Invalid("other bytes follow the stream's end");
      share_read_ = static_cast<double>(offset) / static_cast<double>(size);
    } else if (batch_number_ < batches_->num_record_batches()) {
      ARROW_ASSIGN_OR_RAISE(batch, batches_->ReadRecordBatch(batch_number_++));
      share_read_ = static_cast<double>(batch_number_) / batches_->num_record_batches();
    }
    if (!batch) return Status::OK();
    ARROW_RETURN_NOT_OK(batch->Validate());
    pending_.push_back(batch->column(0));
    return Status::OK();
  }

  Guard guard_;
  TableKind kind_ = TableKind::parquet;
  std::shared_ptr<arrow::io::ReadableFile> file_;
  bool started_ = false;
  double share_read_ = 0;
  std::deque<std::shared_ptr<arrow::Array>> pending_;

  std::unique_ptr<parquet::arrow::FileReader> parquet_;
  std::unique_ptr<parquet::arrow::ColumnReader> column_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> batches_;
  int batch_number_ = 0;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
};

/// Holds what has been written since it was last cleared.
class Outbox : public arrow::io::OutputStream {
 public:
  Status Close() override { return Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return offset_; }
  using arrow::io::OutputStream::Write;
  Status Write(const void* data, std::int64_t size) override {
    bytes_.append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    offset_ += size;
    return Status::OK();
  }

  std::string_view bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  std::string bytes_;
  std::int64_t offset_ = 0;
};

class Encoder : public ParquetEncoder {
 public:
  explicit Encoder(bool compress) : compress_(compress) {}

  TableFailure add(ArrowSchema* schema, ArrowArray* rows, std::string_view* bytes) override {
    return collect(bytes, [&]() -> Status {
      ARROW_ASSIGN_OR_RAISE(const auto batch, arrow::ImportRecordBatch(rows, schema));
      if (!writer_) ARROW_RETURN_NOT_OK(open(*batch->schema()));
      ARROW_ASSIGN_OR_RAISE(const auto table, arrow::Table::FromRecordBatches({batch}));
      return writer_->WriteTable(*table, table->num_rows());
    });
  }

  TableFailure finish(std::string_view* bytes) override {
    return collect(bytes, [&] { return writer_->Close(); });
  }

 private:
  template <typename Action>
  TableFailure collect(std::string_view* bytes, const Action& action) {
    outbox_->clear();
    const TableFailure failure = guard_(action);
    *bytes = outbox_->bytes();
    return failure;
  }

  Status open(const arrow::Schema& schema) {
    parquet::WriterProperties::Builder settings;
    settings.memory_pool(pool())->disable_statistics()->disable_write_page_index();
    settings.compression(compress_ ? parquet::Compression::ZSTD : parquet::Compression::SNAPPY);
    return parquet::arrow::FileWriter::Open(schema, pool(), outbox_, settings.build()).Value(&writer_);
  }

  Guard guard_;
  bool compress_;
  std::shared_ptr<Outbox> outbox_ = std::make_shared<Outbox>();
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

class Library : public TableLibrary {
 public:
  TableSource* new_source() override { return new Source; }
  ParquetEncoder* new_encoder(bool compress) override { return new Encoder(compress); }
};

}  // namespace
}  // namespace tokenloom

extern "C" [[gnu::visibility("default")]] tokenloom::TableLibrary* tokenloom_table_library() {
  static tokenloom::Library library;
  return &library;
}
