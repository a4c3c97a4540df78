#pragma once

#include <gtest/gtest.h>

#include <map>

#include "job/job.hpp"
#include "job/resume/on_disk.hpp"
#include "job/worker.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom::test {

/// Fails at a chosen change, tearing it if it is a write.
class FailingFileSystem : public MemoryFileSystem {
 public:
  enum class Fault : std::uint8_t {
    kill,       ///< From then on nothing changes.
    full_disk,  ///< From then on nothing is written, but files can be removed.
  };

  void fail_after(int changes, Fault fault) {
    changes_left_ = changes;
    fault_ = fault;
  }
  void mend() { changes_left_ = INT32_MAX; }
  /// As if another process removed a work file just before it is opened, after this many were not.
  void lose_work_file_after(int opened) { opens_left_ = opened; }
  bool has_lost_a_file() const { return opens_left_ < 0; }

  std::unique_ptr<File> open(const std::string& path) override {
    if (path.contains(".work-") && opens_left_-- == 0) MemoryFileSystem::remove(path);
    return MemoryFileSystem::open(path);
  }
  std::unique_ptr<File> create(const std::string& path) override {
    spend();
    return std::make_unique<FailingFile>(MemoryFileSystem::create(path), *this);
  }
  std::unique_ptr<File> update(const std::string& path, FileUse /*use*/) override {
    if (status(path).kind == FileStatus::Kind::missing) return create(path);
    return std::make_unique<FailingFile>(MemoryFileSystem::open(path), *this);
  }
  void rename(const std::string& from, const std::string& to) override {
    spend();
    MemoryFileSystem::rename(from, to);
  }
  void remove(const std::string& path) override {
    if (fault_ == Fault::kill && status(path).kind != FileStatus::Kind::missing) spend();
    MemoryFileSystem::remove(path);
  }

 private:
  class FailingFile : public File {
   public:
    FailingFile(std::unique_ptr<File> file, FailingFileSystem& files)
        : file_(std::move(file)), files_(files) {}

    std::size_t read(std::uint64_t offset, std::span<char> into) override {
      return file_->read(offset, into);
    }
    void write(std::uint64_t offset, std::string_view bytes) override {
      if (files_.changes_left_ == 0) file_->write(offset, bytes.substr(0, bytes.size() / 2));
      files_.spend();
      file_->write(offset, bytes);
    }

   private:
    std::unique_ptr<File> file_;
    FailingFileSystem& files_;
  };

  void spend() {
    if (changes_left_-- <= 0) throw Error(ErrorCode::io, "the fault");
  }

  int changes_left_ = INT32_MAX;
  int opens_left_ = INT32_MAX;
  Fault fault_ = Fault::kill;
};

/// Runs jobs as a host with a disk does, on about 20 KB of text in "in.txt".
class ToyJobs : public testing::Test {
 protected:
  using Folder = std::map<std::string, std::string>;

  ToyJobs() {
    Random random(1, Purpose::pair);
    std::string text;
    for (int word = 0; word < 5000; ++word) {
      text += concat('w', random.below(100), random.coin() ? "ab" : "", random.below(6) > 0 ? " " : "\n");
      if (random.below(60) == 0) text += "\n\n";
    }
    put_file(files, "in.txt", text);
  }

  Outcome run(const Arguments& more = {}, JobKind kind = JobKind::mlm, const std::string& input = "in.txt") {
    Arguments arguments = {{"inputs", input}, {"tokenizer", "toy"}, {"output", "out"}};
    if (kind == JobKind::mlm) arguments.insert(arguments.end(), {{"max-length", "32"}, {"shards", "3"}});
    arguments.insert(arguments.end(), more.begin(), more.end());
    const JobOptions options = JobOptions::parse(kind, arguments);
    Job job(options, tokenizer, files, {}, schedule_on_disk({1, [] { return 0.0; }}));
    Worker worker(options, tokenizer);
    Task task;
    Result result;
    while (job.next_stage()) {
      while (job.next_task(task)) {
        worker.run(task, result);
        job.commit(result);
      }
    }
    return job.outcome();
  }

  /// A folder within it is empty text.
  Folder folder(const std::string& path = "out") {
    Folder contents;
    for (const std::string& name : files.list(path)) {
      const std::string entry = join_path(path, name);
      contents[name] = files.status(entry).kind == FileStatus::Kind::file ? files.contents(entry) : "";
    }
    return contents;
  }

  FailingFileSystem files;
  std::shared_ptr<const Tokenizer> tokenizer = toy_tokenizer();
};

}  // namespace tokenloom::test
