#include "core/convert.hpp"

#include "base/error.hpp"

namespace tokenloom::js {

Arguments arguments_from(const val& pairs) {
  Arguments arguments;
  for (unsigned index = 0; index < pairs["length"].as<unsigned>(); ++index) {
    arguments.emplace_back(pairs[index][0].as<std::string>(), pairs[index][1].as<std::string>());
  }
  return arguments;
}

void report_exception() {
  const val report = val::module_property("report");
  try {
    throw;
  } catch (const Error& error) {
    report(std::string(name_of(error.code())), error.cause(), error.position().file,
           number(error.position().line));
  } catch (const std::bad_alloc&) {
    report();
  } catch (const std::length_error&) {
    report();
  } catch (const std::exception& error) {
    report(val("internal"), val(error.what()));
  }
}

}  // namespace tokenloom::js
