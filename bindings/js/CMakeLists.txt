# The private modules under the TypeScript facade. build.js turns them into the package.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(guard|tokenizer)\\.cpp$")
add_library(tokenloom_bindings OBJECT core/guard.cpp core/tokenizer.cpp)
target_include_directories(tokenloom_bindings PUBLIC .)
target_link_libraries(tokenloom_bindings PUBLIC tokenloom_store tokenloom_warnings)
add_library(tokenloom_job_bindings OBJECT ${sources})
target_link_libraries(tokenloom_job_bindings PUBLIC tokenloom_bindings tokenloom_job tokenloom_codecs embind)
set_source_files_properties(core/tokenizer.cpp PROPERTIES COMPILE_OPTIONS -Os)
# The facade instantiates a module and lends it files, so the glue needs nothing from any environment. With
# exports.js the imports and exports keep their names, so that the full module's glue serves all.
target_link_options(tokenloom_bindings INTERFACE
  # With -Oz, Binaryen would merge hot functions that are alike, which is slower and no smaller once compressed.
  -O2 --no-entry -lexports.js -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sMALLOC=emmalloc
  "--pre-js=${CMAKE_CURRENT_SOURCE_DIR}/before-glue.js"
  -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPU32
  # Functions that stay apart compress better, and V8 optimises a hot one sooner. So as in the native build,
  # nothing is inlined across files.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20 LINKER:-mllvm=-enable-merge-functions
  LINKER:-mllvm=-inline-threshold=-14900)

add_executable(tokenizer compact.cpp)
add_executable(compact compact.cpp)
add_executable(full)
foreach(module tokenizer compact full)
  target_link_libraries(${module} PRIVATE tokenloom_bindings)
  set_target_properties(${module} PROPERTIES SUFFIX .cjs)
endforeach()
foreach(module compact full)
  target_link_libraries(${module} PRIVATE tokenloom_job_bindings)
endforeach()
add_custom_target(tokenloom_js DEPENDS tokenizer compact full)
