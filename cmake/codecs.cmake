# The decompressors, as a library that only the hosts that lend them link, and the plug-in for Parquet and Arrow.

fetch_source(isal 2.31.1
  URL https://github.com/intel/isa-l/archive/refs/tags/v2.31.1.tar.gz
  URL_HASH SHA256=e1d5573a4019738243b568ab1e1422e6ab7557c5cae33cc8686944d327ad6bb4
  DEBIAN libi/libisal/libisal_2.31.1.orig.tar.gz)
# Only inflate is used. Its helpers share files with deflate, which the linker drops.
set(isal_parts adler32_base encode_df flatten_ll huff_codes hufftables_c igzip igzip_base igzip_base_aliases
  igzip_icf_base igzip_icf_body igzip_inflate proc_heap_base)
list(TRANSFORM isal_parts REPLACE ".+" "igzip/\\0.c")
add_third_party(isal INCLUDE include SOURCES ${isal_parts})
target_compile_definitions(isal PRIVATE crc32_gzip_refl=tokenloom_gzip_crc)
list(FILTER isal_parts EXCLUDE REGEX "inflate")
list(TRANSFORM isal_parts PREPEND "${isal_dir}/")
set_source_files_properties(${isal_parts} PROPERTIES COMPILE_OPTIONS -O0)

# With NASM, inflate is twice as fast.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT TOKENLOOM_SANITIZE)
  find_program(TOKENLOOM_NASM nasm)
endif()
if(TOKENLOOM_NASM)
  foreach(part igzip_decode_block_stateless_01 igzip_decode_block_stateless_04 igzip_inflate_multibinary rfc1951_lookup)
    add_custom_command(OUTPUT ${part}.o VERBATIM
      COMMAND "${TOKENLOOM_NASM}" -f elf64 "-I${isal_dir}/igzip/" "-I${isal_dir}/include/" -o ${part}.o
              "${isal_dir}/igzip/${part}.asm")
    target_sources(isal PRIVATE "${PROJECT_BINARY_DIR}/${part}.o")
  endforeach()
  set_source_files_properties("${isal_dir}/igzip/igzip_base_aliases.c" PROPERTIES
    COMPILE_DEFINITIONS decode_huffman_code_block_stateless=unused_portable_decoder)
endif()

fetch_source(zstd 1.5.7
  URL https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
  URL_HASH SHA256=eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
  DEBIAN libz/libzstd/libzstd_1.5.7%2bdfsg.orig.tar.xz
  DEBIAN_HASH SHA256=0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5)
set(zstd_parts common/entropy_common common/error_private common/fse_decompress common/xxhash common/zstd_common
  decompress/huf_decompress decompress/zstd_ddict decompress/zstd_decompress decompress/zstd_decompress_block)
list(TRANSFORM zstd_parts REPLACE ".+" "lib/\\0.c")
add_third_party(zstd INCLUDE lib SOURCES ${zstd_parts} DEFINE ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 ZSTD_STRIP_ERROR_STRINGS)

fetch_source(lzma 5.8.1
  URL https://github.com/tukaani-project/xz/releases/download/v5.8.1/xz-5.8.1.tar.xz
  URL_HASH SHA256=0b54f79df85912504de0b14aec7971e3f964491af1812d83447005807513cd9e
  DEBIAN x/xz-utils/xz-utils_5.8.1.orig.tar.xz)
set(lzma_parts check/check check/crc32_fast check/crc64_fast check/sha256 common/block_decoder
  common/block_header_decoder common/block_util common/common common/filter_common common/filter_decoder
  common/filter_flags_decoder common/index_hash common/stream_decoder common/stream_flags_common
  common/stream_flags_decoder common/vli_decoder common/vli_size lz/lz_decoder lzma/lzma2_decoder lzma/lzma_decoder)
list(TRANSFORM lzma_parts REPLACE ".+" "src/liblzma/\\0.c")
add_third_party(lzma INCLUDE src/liblzma/api SOURCES ${lzma_parts})
foreach(folder ../common check common delta lz lzma rangecoder simple)
  target_include_directories(lzma PRIVATE "${lzma_dir}/src/liblzma/${folder}")
endforeach()
target_compile_definitions(lzma PRIVATE HAVE_CHECK_CRC32 HAVE_CHECK_CRC64 HAVE_CHECK_SHA256 HAVE_DECODER_LZMA2
  HAVE_INTTYPES_H HAVE_STDBOOL_H HAVE_STDINT_H HAVE_VISIBILITY=0)
if(NOT EMSCRIPTEN)
  # The threaded decoder shares two fields between threads without a lock, so its copy makes them atomic.
  file(READ "${lzma_dir}/src/liblzma/common/stream_decoder_mt.c" source)
  string(REGEX REPLACE "(uint64_t progress_in|partial_update_mode partial_update);" "_Atomic \\0" source "${source}")
  file(WRITE "${PROJECT_BINARY_DIR}/stream_decoder_mt.c.new" "${source}")
  file(COPY_FILE "${PROJECT_BINARY_DIR}/stream_decoder_mt.c.new" "${PROJECT_BINARY_DIR}/stream_decoder_mt.c" ONLY_IF_DIFFERENT)
  target_sources(lzma PRIVATE "${PROJECT_BINARY_DIR}/stream_decoder_mt.c" "${lzma_dir}/src/liblzma/common/outqueue.c")
  # The constructor chooses the CRC code before any thread runs.
  target_compile_definitions(lzma PRIVATE MYTHREAD_POSIX HAVE_FUNC_ATTRIBUTE_CONSTRUCTOR)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_definitions(lzma PRIVATE HAVE_CPUID_H HAVE_IMMINTRIN_H HAVE_USABLE_CLMUL HAVE__MM_MOVEMASK_EPI8
    HAVE___BUILTIN_BSWAPXX TUKLIB_FAST_UNALIGNED_ACCESS)
endif()

if(EMSCRIPTEN)
  foreach(library isal zstd lzma)
    target_compile_options(${library} PRIVATE -O2)
  endforeach()
endif()

add_library(tokenloom_codecs STATIC src/codecs/decompressors.cpp)
target_link_libraries(tokenloom_codecs PUBLIC tokenloom_corpus PRIVATE isal zstd lzma tokenloom_warnings)
add_unit_test(codecs)

# Gives the command `target` its plug-in, if Arrow is installed or the environment's TOKENLOOM_PYARROW names the
# folder of a pyarrow package, which holds the same libraries and headers.
function(add_arrow_plugin target)
  set(TOKENLOOM_PYARROW "" CACHE PATH "A pyarrow package to take the Arrow library from")
  if(NOT TOKENLOOM_PYARROW)
    set(TOKENLOOM_PYARROW "$ENV{TOKENLOOM_PYARROW}" CACHE PATH "A pyarrow package to take the Arrow library from" FORCE)
  endif()
  if(TOKENLOOM_PYARROW)
    file(GLOB libraries CONFIGURE_DEPENDS "${TOKENLOOM_PYARROW}/libparquet.so.*00" "${TOKENLOOM_PYARROW}/libarrow.so.*00")
    set(headers "${TOKENLOOM_PYARROW}/include")
  else()
    find_package(Parquet CONFIG QUIET)
    if(TARGET Parquet::parquet_shared)
      set(libraries Parquet::parquet_shared)
    endif()
  endif()
  if(NOT libraries)
    message(STATUS "Arrow was not found: the command will not read or write Parquet")
    return()
  endif()
  add_library(tokenloom_arrow MODULE native/arrow/plugin.cpp)
  target_include_directories(tokenloom_arrow SYSTEM PRIVATE ${headers})
  target_link_libraries(tokenloom_arrow PRIVATE ${libraries} tokenloom_warnings)
  # It only passes calls on.
  target_compile_options(tokenloom_arrow PRIVATE -O1)
  set_target_properties(tokenloom_arrow PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(${target} tokenloom_arrow)
  set_target_properties(${target} PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN/../lib")
  install(TARGETS tokenloom_arrow LIBRARY DESTINATION lib)
endfunction()
