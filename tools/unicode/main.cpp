#include <filesystem>
#include <fstream>
#include <iostream>

#include "tools/unicode/generate.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: generate_unicode_tables FOLDER\nWrites the tables that belong in src/unicode.\n";
    return 2;
  }
  for (const auto& [name, text] : tokenloom::unicode::generator::generate_files()) {
    const std::filesystem::path path = std::filesystem::path(argv[1]) / name;
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
      std::cerr << "cannot write " << path << '\n';
      return 1;
    }
  }
}
