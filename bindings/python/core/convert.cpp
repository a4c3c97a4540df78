#include "core/convert.hpp"

// NumPy's own interface makes an array several times faster than nanobind's, which matters for a short text.
#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#include <numpy/ndarrayobject.h>

#include <array>

#include "core/transcode.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::python {
namespace {

nb::object checked(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

/// Importing gives up the GIL, so a lock of ours could deadlock. Python's own makes other threads wait until
/// NumPy is whole, and filling the table twice does no harm.
void need_numpy() {
  static bool imported = false;
  if (imported) [[likely]]
    return;
  nb::module_::import_("numpy");
  if (_import_array() < 0) throw nb::python_error();
  imported = true;
}

PyArrayObject* as_array(nb::handle object) { return reinterpret_cast<PyArrayObject*>(object.ptr()); }

int numpy_type(DataType type) {
  return type == DataType::int32 ? NPY_INT32 : type == DataType::int64 ? NPY_INT64 : NPY_FLOAT32;
}

/// False unless it holds just that many plain ints. Reading lists is most of a collator's work.
bool read_list(PyObject* list, std::span<std::int64_t> values) {
  if (std::cmp_not_equal(PyList_GET_SIZE(list), values.size())) return false;
  PyObject** items = PySequence_Fast_ITEMS(list);
  for (std::size_t index = 0; index < values.size(); ++index) {
    constexpr std::size_t lookahead = 48;
    if (index + lookahead < values.size()) __builtin_prefetch(items[index + lookahead]);
    if (!PyLong_CheckExact(items[index])) return false;
    if (auto* number = reinterpret_cast<PyLongObject*>(items[index]);
        PyUnstable_Long_IsCompact(number) != 0) {
      values[index] = PyUnstable_Long_CompactValue(number);
      continue;
    }
    int overflow = 0;
    values[index] = PyLong_AsLongLongAndOverflow(items[index], &overflow);
    if (overflow != 0) values[index] = INT64_MAX;
  }
  return true;
}

}  // namespace

Array::Array(DataType type, std::size_t length) {
  need_numpy();
  const auto shape = static_cast<npy_intp>(length);
  object = checked(PyArray_SimpleNew(1, &shape, numpy_type(type)));
  data = PyArray_BYTES(as_array(object));
}

Array::Array(DataType type, std::size_t row_count, std::size_t width) {
  need_numpy();
  const std::array shape = {static_cast<npy_intp>(row_count), static_cast<npy_intp>(width)};
  object = checked(PyArray_SimpleNew(2, shape.data(), numpy_type(type)));
  data = PyArray_BYTES(as_array(object));
}

Rows::Rows(nb::handle array) {
  if (array.is_none()) return;
  need_numpy();
  PyArrayObject* rows = as_array(array);
  if (!PyArray_Check(array.ptr()) || PyArray_NDIM(rows) != 2 || PyArray_TYPE(rows) != NPY_INT64 ||
      !PyArray_ISCARRAY(rows))
    throw nb::type_error("expected rows of whole numbers");
  values = static_cast<std::int64_t*>(PyArray_DATA(rows));
  count = static_cast<std::size_t>(PyArray_DIM(rows, 0));
  width = static_cast<std::size_t>(PyArray_DIM(rows, 1));
}

nb::object array_owning(DataType type, Bytes&& values) {
  const std::size_t count = values.size() / (type == DataType::int64 ? 8 : 4);
  if (count == 0) return Array(type, 0).object;
  need_numpy();
  const auto shape = static_cast<npy_intp>(count);
  nb::object array = checked(PyArray_SimpleNewFromData(1, &shape, numpy_type(type), values.data()));
  nb::capsule owner(new Bytes(std::move(values)),
                    [](void* bytes) noexcept { delete static_cast<Bytes*>(bytes); });
  if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) < 0) throw nb::python_error();
  return array;
}

void read_integers(nb::handle sequence, std::span<std::int64_t> values, bool allow_bools) {
  if (PyList_Check(sequence.ptr()) && read_list(sequence.ptr(), values)) return;
  need_numpy();
  const nb::object given = checked(PyArray_FROM_O(sequence.ptr()));
  PyArrayObject* array = as_array(given);
  if (PyArray_NDIM(array) != 1 || std::cmp_not_equal(PyArray_SIZE(array), values.size()) ||
      !(values.empty() || PyArray_ISINTEGER(array) || (allow_bools && PyArray_ISBOOL(array)))) {
    throw nb::type_error("expected a flat sequence of whole numbers");
  }
  const nb::object wide =
      checked(PyArray_FROM_OTF(given.ptr(), NPY_INT64, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST));
  std::copy_n(static_cast<const std::int64_t*>(PyArray_DATA(as_array(wide))), values.size(), values.data());
  if (PyArray_ISUNSIGNED(array))
    std::ranges::replace_if(values, [](std::int64_t value) { return value < 0; }, INT64_MAX);
}

Buffer<std::int64_t> integers_in(nb::handle sequence) {
  Buffer<std::int64_t> values;
  values.resize(nb::len(sequence));
  read_integers(sequence, values, false);
  return values;
}

std::optional<std::span<const std::uint32_t>> view_of_uint32(nb::handle sequence) {
  if (PyList_Check(sequence.ptr())) return std::nullopt;
  need_numpy();
  PyArrayObject* array = as_array(sequence);
  if (!PyArray_Check(sequence.ptr()) || PyArray_NDIM(array) != 1 || !PyArray_ISCARRAY_RO(array) ||
      (PyArray_TYPE(array) != NPY_INT32 && PyArray_TYPE(array) != NPY_UINT32))
    return std::nullopt;
  const std::span values(static_cast<const std::uint32_t*>(PyArray_DATA(array)),
                         static_cast<std::size_t>(PyArray_DIM(array, 0)));
  std::uint32_t bits = 0;
  if (PyArray_TYPE(array) == NPY_INT32) {
    for (const std::uint32_t value : values) bits |= value;
  }
  return bits <= INT32_MAX ? std::optional(values) : std::nullopt;
}

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes bytes_from(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::str text_from(std::string_view bytes) {
  // Python's own decoder starts narrow, and copies all again when it meets a wider character.
  const auto [length, largest] = measure_utf8(bytes);
  if (length < 2 || (largest >= 0x80 && unicode::find_invalid_utf8(bytes) != std::string_view::npos)) {
    return nb::borrow<nb::str>(
        checked(PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace")));
  }
  // A str must have the narrowest units that hold it.
  const Py_UCS4 widest = largest < 0x80 ? 0x7F : largest < 0xC4 ? 0xFF : largest < 0xF0 ? 0xFFFF : 0x10FFFF;
  const nb::object text = checked(PyUnicode_New(static_cast<Py_ssize_t>(length), widest));
  if (largest < 0x80) {
    std::memcpy(PyUnicode_DATA(text.ptr()), bytes.data(), length);
  } else {
    read_utf8(bytes, PyUnicode_DATA(text.ptr()), PyUnicode_KIND(text.ptr()), length);
  }
  return nb::borrow<nb::str>(text);
}

Arguments arguments_from(nb::handle pairs) {
  Arguments arguments;
  for (const nb::handle pair : pairs)
    arguments.emplace_back(nb::cast<nb::str>(pair[0]).c_str(), string_of(nb::cast<nb::bytes>(pair[1])));
  return arguments;
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace tokenloom::python
