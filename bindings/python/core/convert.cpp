#include "core/convert.hpp"

// NumPy's own interface makes an array several times faster than nanobind's, which matters for a short text.
#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#include <numpy/ndarrayobject.h>

#include <array>

namespace tokenloom::python {
namespace {

nb::object checked(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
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
#if PY_VERSION_HEX >= 0x030C0000
    if (auto* number = reinterpret_cast<PyLongObject*>(items[index]);
        PyUnstable_Long_IsCompact(number) != 0) {
      values[index] = PyUnstable_Long_CompactValue(number);
      continue;
    }
#endif
    int overflow = 0;
    values[index] = PyLong_AsLongLongAndOverflow(items[index], &overflow);
    if (overflow != 0) values[index] = INT64_MAX;
  }
  return true;
}

}  // namespace

Array::Array(DataType type, std::size_t length) {
  const auto shape = static_cast<npy_intp>(length);
  object = checked(PyArray_SimpleNew(1, &shape, numpy_type(type)));
  data = PyArray_BYTES(as_array(object));
}

Array::Array(DataType type, std::size_t row_count, std::size_t width) {
  const std::array shape = {static_cast<npy_intp>(row_count), static_cast<npy_intp>(width)};
  object = checked(PyArray_SimpleNew(2, shape.data(), numpy_type(type)));
  data = PyArray_BYTES(as_array(object));
}

Rows::Rows(nb::handle array) {
  if (array.is_none()) return;
  PyArrayObject* rows = as_array(array);
  if (!PyArray_Check(array.ptr()) || PyArray_NDIM(rows) != 2 || PyArray_TYPE(rows) != NPY_INT64 ||
      !PyArray_ISCARRAY(rows))
    throw nb::type_error("expected rows of whole numbers");
  values = static_cast<std::int64_t*>(PyArray_DATA(rows));
  count = static_cast<std::size_t>(PyArray_DIM(rows, 0));
  width = static_cast<std::size_t>(PyArray_DIM(rows, 1));
}

void import_numpy() {
  if (_import_array() < 0) throw nb::python_error();
}

nb::object array_owning(DataType type, Bytes&& values) {
  const std::size_t count = values.size() / (type == DataType::int64 ? 8 : 4);
  if (count == 0) return Array(type, 0).object;
  const auto shape = static_cast<npy_intp>(count);
  nb::object array = checked(PyArray_SimpleNewFromData(1, &shape, numpy_type(type), values.data()));
  nb::capsule owner(new Bytes(std::move(values)),
                    [](void* bytes) noexcept { delete static_cast<Bytes*>(bytes); });
  if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) < 0) throw nb::python_error();
  return array;
}

void read_integers(nb::handle sequence, std::span<std::int64_t> values, bool allow_bools) {
  if (PyList_Check(sequence.ptr()) && read_list(sequence.ptr(), values)) return;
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

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes bytes_from(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::str text_from(std::string_view bytes) {
  return nb::borrow<nb::str>(
      checked(PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace")));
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
