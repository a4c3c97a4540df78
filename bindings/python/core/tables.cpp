#include "core/tables.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "core/convert.hpp"
#include "native/codecs.hpp"

namespace tokenloom::python {
namespace {

nb::module_ tables_module() { return nb::module_::import_("tokenloom.tables"); }

std::uintptr_t address_of(void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// An object from tokenloom.tables, for use on any thread.
class Lent {
 public:
  Lent() = default;
  Lent(const Lent&) = delete;
  Lent& operator=(const Lent&) = delete;
  ~Lent() {
    const nb::gil_scoped_acquire gil;
    object_.reset();
  }

  /// Runs `action(nb::object&)` with the GIL.
  template <typename Action>
  TableFailure call(const Action& action) {
    const nb::gil_scoped_acquire gil;
    try {
      action(object_);
      return nullptr;
    } catch (const nb::python_error& error) {
      // Only the main thread gets Ctrl-C, and there it must not pass for a damaged file.
      if (!error.matches(PyExc_Exception)) throw;
      message_ = nb::str(error.value()).c_str();
      return message_.c_str();
    }
  }

 private:
  nb::object object_;
  std::string message_;
};

class Source : public TableSource {
 public:
  TableFailure open(const char* path, TableKind kind, ArrowSchema* schema, std::int64_t* row_count) override {
    return lent_.call([&](nb::object& source) {
      source = tables_module().attr("Source")(bytes_from(path), static_cast<int>(kind), address_of(schema));
      *row_count = nb::cast<std::int64_t>(source.attr("row_count"));
    });
  }

  TableFailure find_long_rows(const char* field, std::int64_t row_bytes, std::int64_t* rows_before) override {
    return lent_.call([&](nb::object& source) {
      *rows_before = nb::cast<std::int64_t>(source.attr("find_long_rows")(text_from(field), row_bytes));
    });
  }

  TableFailure next(int column, std::int64_t row_count, ArrowArray* rows) override {
    return lent_.call([&](nb::object& source) {
      source.attr("next")(column, row_count, address_of(rows));
      share_read_ = nb::cast<double>(source.attr("share_read"));
    });
  }

  double share_read() override { return share_read_; }

 private:
  Lent lent_;
  double share_read_ = 0;
};

class Encoder : public ParquetEncoder {
 public:
  explicit Encoder(bool compress) : compress_(compress) {}

  TableFailure add(ArrowSchema* schema, ArrowArray* rows, std::string_view* bytes) override {
    return lent_.call([&](nb::object& encoder) {
      if (!encoder.is_valid()) encoder = tables_module().attr("Encoder")(compress_);
      *bytes = keep(encoder.attr("add")(address_of(schema), address_of(rows)));
    });
  }

  TableFailure finish(std::string_view* bytes) override {
    return lent_.call([&](nb::object& encoder) { *bytes = keep(encoder.attr("finish")()); });
  }

 private:
  std::string_view keep(const nb::object& bytes) { return bytes_ = string_of(nb::cast<nb::bytes>(bytes)); }

  Lent lent_;
  bool compress_;
  std::string bytes_;
};

class Library : public TableLibrary {
 public:
  TableSource* new_source() override { return new Source; }
  ParquetEncoder* new_encoder(bool compress) override { return new Encoder(compress); }
};

TableLibrary& pyarrow_library() {
  if (Lent lent; const TableFailure failure = lent.call([](nb::object& /*unused*/) { tables_module(); })) {
    throw Error(ErrorCode::unsupported,
                concat("Parquet and Arrow need pyarrow; run `pip install pyarrow` (", failure, ')'));
  }
  static Library library;
  return library;
}

}  // namespace

const Codecs* PythonFileSystem::codecs() {
  static const Codecs codecs = [] {
    Codecs lent = native_codecs();
    lent.tables = pyarrow_library;
    return lent;
  }();
  return &codecs;
}

}  // namespace tokenloom::python
