find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
set(TOKENLOOM_HEADERS_PYTHON "${Python_EXECUTABLE}" CACHE FILEPATH "A Python that has nanobind and NumPy")
execute_process(
  COMMAND "${TOKENLOOM_HEADERS_PYTHON}" -c "import nanobind, numpy; print(nanobind.cmake_dir(), numpy.get_include(), sep=';', end='')"
  OUTPUT_VARIABLE folders COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT folders nanobind_ROOT numpy_include)
find_package(nanobind CONFIG REQUIRED)

# Not the stable ABI: it hides a string's characters, which workers read in place.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(tokenloom_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
compile_in_groups(tokenloom_python)
target_include_directories(tokenloom_python PRIVATE .)
target_include_directories(tokenloom_python SYSTEM PRIVATE "${numpy_include}")
target_link_libraries(tokenloom_python PRIVATE tokenloom_native tokenloom_warnings tokenloom_fast_start)
set_target_properties(tokenloom_python PROPERTIES OUTPUT_NAME _core)
if(NOT APPLE)
  # Our C++ runtime and zlib must not meet those of PyTorch or TensorFlow.
  target_link_options(tokenloom_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS tokenloom_python LIBRARY DESTINATION tokenloom)
  install(TARGETS tokenloom RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}")
else()
  # A package that can be imported in place.
  set(package "${PROJECT_BINARY_DIR}/python/tokenloom")
  set_target_properties(tokenloom_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
  file(MAKE_DIRECTORY "${package}")
  file(GLOB files CONFIGURE_DEPENDS tokenloom/*.py tokenloom/*.pyi tokenloom/py.typed)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
  endforeach()
endif()
