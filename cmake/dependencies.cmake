# Third-party libraries, built from source at one version for every target. Their own CMake files are not used:
# they take two minutes to configure under Emscripten.

set(TOKENLOOM_SOURCES_DIR "${PROJECT_SOURCE_DIR}/.cache/sources" CACHE PATH "Where libraries are unpacked")

function(apt_mirrors result)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)"
                  OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "https?://[^\n]+/debian/\n" mirrors "${listing}")
  list(TRANSFORM mirrors STRIP)
  list(REMOVE_DUPLICATES mirrors)
  set(${result} "${mirrors}" PARENT_SCOPE)
endfunction()

# Sets <name>_dir to the unpacked source. The machine's Debian mirror comes first, since closed networks often have
# one. Debian repacks some archives, so each address has its own hash, which FetchContent cannot express.
function(fetch_source name version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "URL;URL_HASH;DEBIAN;DEBIAN_HASH" "")
  set(folder "${TOKENLOOM_SOURCES_DIR}/${name}-${version}")
  set(${name}_dir "${folder}" PARENT_SCOPE)
  if(EXISTS "${folder}")
    return()
  endif()
  file(LOCK "${TOKENLOOM_SOURCES_DIR}/lock" GUARD FUNCTION)
  if(EXISTS "${folder}")
    return()
  endif()

  if(NOT arg_DEBIAN_HASH)
    set(arg_DEBIAN_HASH "${arg_URL_HASH}")
  endif()
  apt_mirrors(urls)
  list(TRANSFORM urls APPEND "pool/main/${arg_DEBIAN}")
  list(TRANSFORM urls REPLACE ".+" "${arg_DEBIAN_HASH}" OUTPUT_VARIABLE hashes)
  list(APPEND urls "${arg_URL}")
  list(APPEND hashes "${arg_URL_HASH}")

  message(STATUS "Downloading ${name} ${version}")
  set(scratch "${folder}.partial")
  set(failures "")
  foreach(url expected IN ZIP_LISTS urls hashes)
    file(REMOVE_RECURSE "${scratch}")
    file(DOWNLOAD "${url}" "${scratch}/archive" STATUS status INACTIVITY_TIMEOUT 60 TLS_VERIFY ON)
    list(POP_FRONT status code reason)
    if(code EQUAL 0)
      file(SHA256 "${scratch}/archive" hash)
      if("SHA256=${hash}" STREQUAL expected)
        file(ARCHIVE_EXTRACT INPUT "${scratch}/archive" DESTINATION "${scratch}/unpacked")
        file(GLOB top "${scratch}/unpacked/*")
        file(RENAME "${top}" "${folder}")
        file(REMOVE_RECURSE "${scratch}")
        return()
      endif()
      set(reason "expected ${expected}, found SHA256=${hash}")
    endif()
    string(APPEND failures "\n  ${url}: ${reason}")
  endforeach()
  file(REMOVE_RECURSE "${scratch}")
  message(FATAL_ERROR "Could not download ${name} ${version}. You can unpack it as ${folder}.${failures}")
endfunction()

# Paths are relative to <name>_dir. With no SOURCES the library is header-only.
function(add_third_party name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE;SOURCES;DEFINE")
  list(TRANSFORM arg_INCLUDE PREPEND "${${name}_dir}/")
  list(TRANSFORM arg_SOURCES PREPEND "${${name}_dir}/")
  if(arg_SOURCES)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_compile_options(${name} PRIVATE -w)
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} SYSTEM ${scope} ${arg_INCLUDE})
  target_compile_definitions(${name} ${scope} ${arg_DEFINE})
endfunction()

fetch_source(hwy 1.2.0
  URL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  URL_HASH SHA256=7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343
  DEBIAN h/highway/highway_1.2.0.orig.tar.gz)
# AVX3_DL brings byte shuffles and compression to Intel CPUs. AVX3_SPR adds only half floats to it, and CPUs with
# SSSE3 but no SSE4 are too rare to pay for in compile time.
add_third_party(hwy INCLUDE .
  SOURCES hwy/abort.cc hwy/aligned_allocator.cc hwy/per_target.cc hwy/print.cc hwy/targets.cc
  DEFINE HWY_STATIC_DEFINE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(HWY_AVX3_SPR|HWY_SSSE3)")

fetch_source(simdjson 3.12.3
  URL https://github.com/simdjson/simdjson/archive/refs/tags/v3.12.3.tar.gz
  URL_HASH SHA256=d0af071f2f4187d8b26b556e83ef832b634bd5feb4e2f537b9dabbd334d4e334
  DEBIAN s/simdjson/simdjson_3.12.3.orig.tar.gz)
add_third_party(simdjson INCLUDE include SOURCES src/simdjson.cpp)
target_include_directories(simdjson PRIVATE "${simdjson_dir}/src")

fetch_source(yyjson 0.10.0
  URL https://github.com/ibireme/yyjson/archive/refs/tags/0.10.0.tar.gz
  URL_HASH SHA256=0d901cb2c45c5586e3f3a4245e58c2252d6b24bf4b402723f6179523d389b165
  DEBIAN y/yyjson/yyjson_0.10.0%2bds.orig.tar.xz
  DEBIAN_HASH SHA256=ae6fde69a193e10afab426ef13f113d6903446405f9db9ee98bfb572bd6c961a)
add_third_party(yyjson INCLUDE src SOURCES src/yyjson.c)

fetch_source(xxhash 0.8.3
  URL https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.3.tar.gz
  URL_HASH SHA256=aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80
  DEBIAN x/xxhash/xxhash_0.8.3.orig.tar.gz)
add_third_party(xxhash INCLUDE . DEFINE XXH_INLINE_ALL=)

fetch_source(deflate 1.23
  URL https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.23.tar.gz
  URL_HASH SHA256=1ab18349b9fb0ce8a0ca4116bded725be7dcbfa709e19f6f983d99df1fb8b25f
  DEBIAN libd/libdeflate/libdeflate_1.23.orig.tar.gz)
add_third_party(deflate INCLUDE .
  SOURCES lib/crc32.c lib/utils.c lib/arm/cpu_features.c lib/x86/cpu_features.c)
# Otherwise it asks for the evex512 feature by name, which compilers have dropped.
target_compile_definitions(deflate PRIVATE __EVEX512__)

fetch_source(zlib 1.3.1
  URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  URL_HASH SHA256=9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
  DEBIAN z/zlib/zlib_1.3.dfsg%2breally1.3.1.orig.tar.gz
  DEBIAN_HASH SHA256=60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)
# Z_HAVE_UNISTD_H makes crc32_combine's length an off_t, which has 64 bits in WebAssembly too.
add_third_party(zlib INCLUDE .
  SOURCES adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
  DEFINE ZLIB_CONST= Z_HAVE_UNISTD_H)

fetch_source(protozero 1.8.1
  URL https://github.com/mapbox/protozero/archive/refs/tags/v1.8.1.tar.gz
  URL_HASH SHA256=6c7a896f1dc08435e8cd4f3780ff688cd0bfce6890599b755f6f3cb36398dc25
  DEBIAN p/protozero/protozero_1.8.1.orig.tar.gz)
add_third_party(protozero INCLUDE include)

# Its Unicode 16 is that of the patterns in Hugging Face tokenizers 0.23.
fetch_source(pcre2 10.46
  URL https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.gz
  URL_HASH SHA256=8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07
  DEBIAN p/pcre2/pcre2_10.46.orig.tar.gz)
set(pcre2_parts auto_possess chkdint compile compile_class context error extuni find_bracket jit_compile match
  match_data newline ord2utf pattern_info script_run string_utils study tables ucd valid_utf xclass)
list(TRANSFORM pcre2_parts REPLACE ".+" "src/pcre2_\\0.c")
add_third_party(pcre2 SOURCES ${pcre2_parts} DEFINE PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC=)
set(pcre2_copies "${PROJECT_BINARY_DIR}/pcre2")
configure_file("${pcre2_dir}/src/pcre2.h.generic" "${pcre2_copies}/pcre2.h" COPYONLY)
configure_file("${pcre2_dir}/src/config.h.generic" "${pcre2_copies}/private/config.h" COPYONLY)
configure_file("${pcre2_dir}/src/pcre2_chartables.c.dist" "${pcre2_copies}/chartables.c" COPYONLY)
target_sources(pcre2 PRIVATE "${pcre2_copies}/chartables.c")
target_include_directories(pcre2 SYSTEM PUBLIC "${pcre2_copies}" PRIVATE "${pcre2_copies}/private" "${pcre2_dir}/src")
target_compile_definitions(pcre2 PRIVATE HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_UNICODE
  $<$<NOT:$<BOOL:${EMSCRIPTEN}>>:SUPPORT_JIT>)
# Natively its time goes to the code that it generates.
target_compile_options(pcre2 PRIVATE $<IF:$<BOOL:${EMSCRIPTEN}>,-Os,-O1>)

if(NOT EMSCRIPTEN)
  fetch_source(cli11 2.4.1
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.1.tar.gz
    URL_HASH SHA256=73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58
    DEBIAN c/cli11/cli11_2.4.1%2bds.orig.tar.xz
    DEBIAN_HASH SHA256=0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292)
  add_third_party(cli11 INCLUDE include)
endif()

if(TOKENLOOM_TESTS)
  fetch_source(gtest 1.16.0
    URL https://github.com/google/googletest/releases/download/v1.16.0/googletest-1.16.0.tar.gz
    URL_HASH SHA256=78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399
    DEBIAN g/googletest/googletest_1.16.0.orig.tar.gz
    DEBIAN_HASH SHA256=2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)
  add_third_party(gtest INCLUDE googletest/include googlemock/include
    SOURCES googletest/src/gtest-all.cc googlemock/src/gmock-all.cc googlemock/src/gmock_main.cc)
  target_include_directories(gtest PRIVATE "${gtest_dir}/googletest" "${gtest_dir}/googlemock")
  target_compile_options(gtest PRIVATE -O0)
endif()
