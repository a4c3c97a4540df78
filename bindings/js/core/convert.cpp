#include "core/convert.hpp"

namespace tokenloom::js {

Arguments arguments_from(const val& pairs) {
  Arguments arguments;
  for (unsigned index = 0; index < pairs["length"].as<unsigned>(); ++index) {
    arguments.emplace_back(pairs[index][0].as<std::string>(), pairs[index][1].as<std::string>());
  }
  return arguments;
}

}  // namespace tokenloom::js
