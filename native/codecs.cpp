#include "native/codecs.hpp"

#include <dlfcn.h>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "codecs/decompressors.hpp"
#include "native/read_ahead.hpp"
#include "native/threaded_xz.hpp"

namespace tokenloom {
namespace {

// Arrow's libraries take longer to load than a small job takes to run, so only a run that needs them pays.
TableLibrary& load_plugin() {
  void* plugin = dlopen("libtokenloom_arrow.so", RTLD_LAZY | RTLD_LOCAL);
  if (void* entry = plugin != nullptr ? dlsym(plugin, "tokenloom_table_library") : nullptr)
    return *reinterpret_cast<TableLibrary* (*)()>(entry)();
  throw Error(
      ErrorCode::unsupported,
      concat("Parquet and Arrow need a plug-in that this build lacks; build Tokenloom where CMake finds "
             "Arrow, or use the Python package with pyarrow (",
             dlerror(), ')'));  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread.
}

TableLibrary& arrow_library() {
  static TableLibrary& library = load_plugin();
  return library;
}

}  // namespace

const Codecs& native_codecs() {
  static constexpr Codecs codecs{make_decompressor, arrow_library, read_ahead, core_count, make_threaded_xz};
  return codecs;
}

}  // namespace tokenloom
