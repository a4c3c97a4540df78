if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Tokenloom needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CC and CXX, or use ./run, which installs it.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# We use no modules, and the scan would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Also keeps our zlib from standing in for the one that libcurl was built with.
set(CMAKE_C_VISIBILITY_PRESET hidden)
# The command and the Python module link the same objects. Hidden symbols are called and inlined directly.
if(TOKENLOOM_PYTHON OR CMAKE_POSITION_INDEPENDENT_CODE)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
endif()

# Fused multiply-adds would round differently from one target to the next.
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)

if(EMSCRIPTEN)
  # cmake/wasm.cmake names the files that are compiled for speed.
  add_compile_options(-msimd128 -fwasm-exceptions -Oz -flto)
  # Drops the virtual functions that nothing calls, such as simdjson's second parser. All C++ must be built so.
  add_compile_options(-fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination)
  add_compile_options(-fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  add_link_options(-msimd128 -fwasm-exceptions -fno-rtti -Wno-version-check)
elseif(APPLE)
  add_link_options(LINKER:-dead_strip)
else()
  add_link_options(LINKER:--gc-sections LINKER:--as-needed)
endif()

if(TOKENLOOM_SANITIZE STREQUAL "thread")
  # One SIMD target shows every race, and compiles several times faster.
  add_compile_options(-O1 -g1 -fsanitize=thread -DHWY_COMPILE_ONLY_STATIC)
  add_link_options(-fsanitize=thread)
elseif(TOKENLOOM_SANITIZE)
  add_compile_options(-O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer
                      -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(TOKENLOOM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -DHWY_COMPILE_ONLY_STATIC)
endif()

add_library(tokenloom_warnings INTERFACE)
target_compile_options(tokenloom_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Wimplicit-fallthrough
  $<$<BOOL:${TOKENLOOM_WERROR}>:-Werror>)

# Loading the shared libstdc++ is most of an empty run's time. Some distributions package the static one apart.
add_library(tokenloom_fast_start INTERFACE)
if(NOT EMSCRIPTEN AND NOT TOKENLOOM_SANITIZE)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" TOKENLOOM_HAS_STATIC_RUNTIME)
  if(TOKENLOOM_HAS_STATIC_RUNTIME)
    target_link_options(tokenloom_fast_start INTERFACE -static-libstdc++ -static-libgcc)
  endif()
endif()
