#pragma once

// The generator is all headers, so that a test can run it and compare.

#include <map>
#include <string>

#include "tools/unicode/grapheme_tables.hpp"
#include "tools/unicode/normalization_tables.hpp"
#include "tools/unicode/property_tables.hpp"
#include "tools/unicode/sentence_tables.hpp"
#include "tools/unicode/source_writer.hpp"

namespace tokenloom::unicode::generator {

/// Each generated file's text, by its name in src/unicode.
inline std::map<std::string, std::string> generate_files() {
  SourceWriter writer;
  add_property_tables(writer);
  add_normalization_tables(writer);
  add_sentence_tables(writer);
  add_grapheme_tables(writer);
  return writer.files();
}

}  // namespace tokenloom::unicode::generator
