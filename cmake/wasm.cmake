# A page downloads the whole module, so all is compiled for size but the code that runs for each byte or token.
file(GLOB hot CONFIGURE_DEPENDS
  src/tokenizer/engine/*.cpp src/tokenizer/decode_table.cpp src/tokenizer/vocabulary.cpp
  src/tokenizer/stages/bpe.cpp src/tokenizer/stages/wordpiece.cpp
  src/tokenizer/stages/split_pattern.cpp src/tokenizer/stages/merge_table.cpp
  src/tokenizer/stages/pair_table.cpp src/tokenizer/stages/short_merger.cpp src/tokenizer/stages/whole_characters.cpp
  src/tokenizer/load/merges.cpp
  src/dataset/layout.cpp src/dataset/masker.cpp src/store/token_batch.cpp)
file(GLOB warm CONFIGURE_DEPENDS
  src/unicode/*.cpp src/tokenizer/*.cpp src/tokenizer/stages/*.cpp src/tokenizer/load/entries.cpp
  src/tokenizer/compiled/archive.cpp src/tokenizer/compiled/read.cpp
  src/corpus/*_parser.cpp src/corpus/*lines.cpp src/corpus/documents.cpp src/dataset/*.cpp src/train/*.cpp
  src/format/*_lines.cpp src/format/json_numbers.cpp src/format/crc32c.cpp src/format/tfrecord.cpp
  src/store/token_store.cpp)
list(FILTER hot EXCLUDE REGEX "/(plan|segmenter)\\.cpp$")
list(FILTER warm EXCLUDE REGEX "/(alignment|byte_level_extras|character_model|definition|graphemes|normalizer|pre_tokenizer|regex|roles|stream_decoder|tokenizer)\\.cpp$")
set_source_files_properties(${warm} PROPERTIES COMPILE_OPTIONS -Os)
# V8 unrolls loops by itself, and takes longer to optimise those that are unrolled already.
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS "-O2;-fno-unroll-loops")

# The unit tests are CommonJS, which the checkout's package.json would have Node take for ES modules.
file(WRITE "${PROJECT_BINARY_DIR}/package.json" "{}\n")

foreach(library simdjson yyjson deflate zlib)
  target_compile_options(${library} PRIVATE -Os)
endforeach()
# Its CRC-32 takes eight bytes at a time, with tables that are made on first use.
target_compile_definitions(zlib PRIVATE DYNAMIC_CRC_TABLE Z_TESTW=8)
set_source_files_properties("${zlib_dir}/crc32.c" PROPERTIES COMPILE_OPTIONS -O2)
# yyjson forces inlining, which triples its size.
target_compile_definitions(yyjson PRIVATE yyjson_inline=inline)
target_compile_options(yyjson PRIVATE -O2)
# It gets its powers of ten from powers_of_ten.c, which saves 10 KB.
file(READ "${yyjson_dir}/src/yyjson.c" source)
string(REGEX REPLACE "static const (u64 pow10_sig_table\\[\\]) = {[^}]*}" "extern \\1" source "${source}")
file(WRITE "${PROJECT_BINARY_DIR}/yyjson.c.new" "${source}")
file(COPY_FILE "${PROJECT_BINARY_DIR}/yyjson.c.new" "${PROJECT_BINARY_DIR}/yyjson.c" ONLY_IF_DIFFERENT)
set_target_properties(yyjson PROPERTIES SOURCES "${PROJECT_BINARY_DIR}/yyjson.c;cmake/powers_of_ten.c")
