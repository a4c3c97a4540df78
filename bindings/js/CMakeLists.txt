# The private module under the TypeScript facade. build.js turns it into the package.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
add_executable(tokenloom_js ${sources})
set_target_properties(tokenloom_js PROPERTIES OUTPUT_NAME core SUFFIX .cjs)
target_include_directories(tokenloom_js PRIVATE .)
target_link_libraries(tokenloom_js PRIVATE tokenloom_job tokenloom_warnings embind)
set_source_files_properties(core/tokenizer.cpp PROPERTIES COMPILE_OPTIONS -Os)
# The facade instantiates the module and lends it files, so the glue needs nothing from any environment.
target_link_options(tokenloom_js PRIVATE
  -Oz --no-entry -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
  -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPU32)
