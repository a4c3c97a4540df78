#include "native/sqlite.hpp"

#include <dlfcn.h>

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

void* symbol(const char* name) {
#ifdef __APPLE__
  static void* const library = dlopen("libsqlite3.dylib", RTLD_LAZY | RTLD_LOCAL);
#else
  static void* const library = dlopen("libsqlite3.so.0", RTLD_LAZY | RTLD_LOCAL);
#endif
  if (void* address = library != nullptr ? dlsym(library, name) : nullptr) return address;
  throw Error(
      ErrorCode::unsupported,
      "--format mindrecord needs SQLite 3.36 or later; install it (libsqlite3-0 on Debian and Ubuntu)");
}

template <typename Function>
struct Call {
  explicit Call(const char* name) : function(reinterpret_cast<Function*>(symbol(name))) {}
  auto operator()(auto... values) const { return function(values...); }
  Function* function;
};

/// The few calls that we make, all part of SQLite's stable ABI. Loading it only when asked keeps it out of
/// the build, and out of every other run's start.
struct Sqlite {
  static constexpr int ok = 0;
  static constexpr int done = 101;

  Call<int(const char*, void**)> open{"sqlite3_open"};
  Call<int(void*)> close{"sqlite3_close"};
  Call<const char*(void*)> errmsg{"sqlite3_errmsg"};
  Call<int(void*, const char*, void*, void*, char**)> exec{"sqlite3_exec"};
  Call<int(void*, const char*, int, void**, const char**)> prepare{"sqlite3_prepare_v2"};
  Call<int(void*)> parameter_count{"sqlite3_bind_parameter_count"};
  Call<int(void*, int, long long)> bind{"sqlite3_bind_int64"};
  Call<int(void*)> step{"sqlite3_step"};
  Call<int(void*)> reset{"sqlite3_reset"};
  Call<int(void*)> finalize{"sqlite3_finalize"};
  Call<char*(void*, const char*, long long*, unsigned)> serialize{"sqlite3_serialize"};
  Call<void(void*)> free{"sqlite3_free"};
};

using Handle = std::unique_ptr<void, int (*)(void*)>;

class SqliteDatabase : public Database {
 public:
  SqliteDatabase() {
    void* opened = nullptr;
    const int status = sqlite_.open(":memory:", &opened);
    database_.reset(opened);
    check(status == Sqlite::ok);
  }

  void execute(const std::string& statements) override {
    check(sqlite_.exec(database_.get(), statements.c_str(), nullptr, nullptr, nullptr) == Sqlite::ok);
  }

  void execute_for_each(const std::string& statement, std::span<const std::int64_t> values) override {
    void* prepared = nullptr;
    check(sqlite_.prepare(database_.get(), statement.c_str(), -1, &prepared, nullptr) == Sqlite::ok);
    const Handle owner(prepared, sqlite_.finalize.function);
    const int width = sqlite_.parameter_count(prepared);
    int bound = 0;
    for (const std::int64_t value : values) {
      check(sqlite_.bind(prepared, ++bound, value) == Sqlite::ok);
      if (bound < width) continue;
      check(sqlite_.step(prepared) == Sqlite::done && sqlite_.reset(prepared) == Sqlite::ok);
      bound = 0;
    }
  }

  std::string_view serialize() override {
    long long size = 0;
    bytes_.reset(sqlite_.serialize(database_.get(), "main", &size, 0U));
    if (!bytes_) throw std::bad_alloc();
    return {static_cast<const char*>(bytes_.get()), static_cast<std::size_t>(size)};
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) throw Error(ErrorCode::io, concat("SQLite failed: ", sqlite_.errmsg(database_.get())));
  }

  Sqlite sqlite_;
  Handle database_{nullptr, sqlite_.close.function};
  std::unique_ptr<void, void (*)(void*)> bytes_{nullptr, sqlite_.free.function};
};

}  // namespace

std::unique_ptr<Database> make_sqlite_database() { return std::make_unique<SqliteDatabase>(); }

}  // namespace tokenloom
