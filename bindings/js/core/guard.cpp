#include "core/guard.hpp"

#include <emscripten/em_js.h>

#include <array>

#include "base/error.hpp"

// `texts` are the code, the reason and the file, or null if memory ran out.
EM_JS(void, report_to_facade, (const void* texts, double line), { Module["report"](texts, line); })

namespace tokenloom::js {
namespace {

void report(std::string_view code, std::string_view reason, const Position& position) {
  const auto answer = [](std::string_view text) { return Answer{text.data(), text.size()}; };
  const std::array texts = {answer(code), answer(reason), answer(position.file)};
  report_to_facade(texts.data(), static_cast<double>(position.line));
}

}  // namespace

void report_exception() {
  try {
    throw;
  } catch (const Error& error) {
    report(name_of(error.code()), error.cause(), error.position());
  } catch (const std::bad_alloc&) {
    report_to_facade(nullptr, 0);
  } catch (const std::length_error&) {
    report_to_facade(nullptr, 0);
  } catch (const std::exception& error) {
    report("internal", error.what(), {});
  }
}

}  // namespace tokenloom::js
