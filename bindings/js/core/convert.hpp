#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <string_view>

#include "base/buffer.hpp"
#include "base/options.hpp"
#include "core/guard.hpp"

namespace tokenloom::js {

using emscripten::val;

/// A typed array over the module's memory. It is good only until the next call into the module.
template <typename Range>
val view_of(const Range& range) {
  return val(emscripten::typed_memory_view(range.size(), range.data()));
}

inline val byte_view(std::string_view bytes) {
  return view_of(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

/// Replaces the contents of a Buffer with those of a typed array.
template <typename Into>
void copy_from(const val& array, Into& into) {
  into.clear();
  into.resize(array["length"].as<std::size_t>());
  (sizeof into[0] == 1 ? byte_view(bytes_of(into)) : view_of(into)).template call<void>("set", array);
}

/// JavaScript numbers hold 53 bits, which is enough for any offset or count.
inline double number(std::uint64_t value) { return static_cast<double>(value); }
inline std::uint64_t whole(double value) { return static_cast<std::uint64_t>(value); }

/// From an array of [name, value].
Arguments arguments_from(const val& pairs);

}  // namespace tokenloom::js
