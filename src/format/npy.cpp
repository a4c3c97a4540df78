#include "format/npy.hpp"

#include <type_traits>

#include "base/concat.hpp"

namespace tokenloom {

std::string npy_header(const Field& field, std::uint64_t row_count) {
  const std::string type = with_type(field.type, []<typename T>(T /*zero*/) {
    return concat('<', std::is_integral_v<T> ? 'i' : 'f', sizeof(T));
  });
  std::string text = concat("{'descr': '", type, "', 'fortran_order': False, 'shape': (", row_count, ',',
                            field.scalar ? "" : concat(' ', field.width), "), }");
  const std::string_view magic("\x93NUMPY\x01\x00", 8);
  text.append(63 - (magic.size() + 2 + text.size()) % 64, ' ');
  text += '\n';
  return concat(magic, static_cast<char>(text.size() & 0xFF), static_cast<char>(text.size() >> 8), text);
}

}  // namespace tokenloom
