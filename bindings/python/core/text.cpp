#include "core/text.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "core/transcode.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::python {

Text::Text(nb::handle string) {
  PyObject* object = string.ptr();
  if (!PyUnicode_Check(object))
    throw nb::type_error(concat("a text must be a str, not ", Py_TYPE(object)->tp_name).c_str());
  data_ = PyUnicode_DATA(object);
  length_ = static_cast<std::size_t>(PyUnicode_GET_LENGTH(object));
  unit_bytes_ = PyUnicode_IS_ASCII(object) ? 0 : PyUnicode_KIND(object);
}

void Text::append_utf8(Bytes& out, std::optional<std::size_t> number) const {
  const auto name = [&] { return number ? concat("text ", *number) : "the text"; };
  const auto check_size = [&](std::size_t byte_count) {
    if (byte_count > max_document_bytes)
      throw Error(ErrorCode::limit, concat(name(), " passes the limit of 1 GiB; cut it into documents"));
  };
  check_size(length_);
  if (unit_bytes_ == 0) return out.append({static_cast<const char*>(data_), length_});
  const std::size_t start = out.size();
  // In stretches, so that the room for the worst case stays small.
  constexpr std::size_t stretch = 8192;
  for (std::size_t at = 0; at < length_; at += stretch) {
    const std::size_t count = std::min(stretch, length_ - at);
    const char* end = write_utf8(static_cast<const char*>(data_) + at * unit_bytes_, unit_bytes_, count,
                                 out.room(count * unicode::max_utf8_size));
    if (end == nullptr) {
      while (!Py_UNICODE_IS_SURROGATE(PyUnicode_READ(unit_bytes_, data_, at))) ++at;
      throw Error(ErrorCode::bad_input,
                  concat(name(), " has half of a surrogate pair at index ", at,
                         ", which is no character; text.encode(errors='replace').decode() replaces it"));
    }
    out.set_end(end);
  }
  check_size(out.size() - start);
}

}  // namespace tokenloom::python
