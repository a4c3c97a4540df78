#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tokenloom {

/// A new, empty SQLite database. The core has no SQLite; a host that has it lends this, for MindRecord.
class Database {
 public:
  virtual ~Database() = default;

  virtual void execute(const std::string& statements) = 0;
  /// Runs a statement once for each row of `values`, which are bound to its parameters in turn.
  virtual void execute_for_each(const std::string& statement, std::span<const std::int64_t> values) = 0;
  /// The database as a file's bytes, valid until it is destroyed.
  virtual std::string_view serialize() = 0;
};

/// Empty on a host without SQLite.
using DatabaseMaker = std::function<std::unique_ptr<Database>()>;

}  // namespace tokenloom
