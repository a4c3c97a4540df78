#pragma once

#include <map>

#include "job/drop_in/drop_in.hpp"

namespace tokenloom::drop_in {

/// A program's command line on its way to becoming jobs.
class Translation {
 public:
  Translation(const Program& program, std::span<const std::string> words, const Host& host);

  const Host& host() const { return host_; }

  bool has(std::string_view flag) const { return given_.contains(flag); }
  /// What was given, else the default. Throws if there is neither.
  std::vector<std::string> values(std::string_view flag) const;
  std::string value(std::string_view flag) const { return values(flag).back(); }
  std::uint32_t number(std::string_view flag, std::uint32_t most) const;
  /// The value that the user gave one of our own options, or that the table gives it.
  std::optional<std::string> option(std::string_view name) const;
  bool has_own(std::string_view name) const;

  void set(std::string name, std::string value) {
    arguments_.emplace_back(std::move(name), std::move(value));
  }
  /// Reads the tokenizer's files, each given as our name for it and the flag with its path, unless the user
  /// passed --tokenizer.
  void read_tokenizer(std::initializer_list<std::pair<const char*, std::string_view>> files);
  void note(std::string text) { jobs_.notes.push_back(std::move(text)); }
  [[noreturn]] void refuse(std::string_view flag, std::string_view reason) const;

  /// Makes a job of the options as they now stand.
  void add_job();
  Jobs take_jobs() { return std::move(jobs_); }

 private:
  const Flag* find(std::string_view name) const;
  /// Returns how many words the flag took; 0 if it is one of ours.
  std::size_t take_flag(std::span<const std::string> words, const OptionTable& ours);

  const Program& program_;
  const Host& host_;
  std::map<std::string, std::vector<std::string>, std::less<>> given_;
  Arguments arguments_;
  Arguments own_;
  Jobs jobs_;
};

}  // namespace tokenloom::drop_in
