#include "job/job.hpp"

#include <gtest/gtest.h>

#include "job/worker.hpp"
#include "support/errors.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

/// Dies, as a killed process would, at a chosen rename or removal: from then on nothing changes.
class DyingFileSystem : public MemoryFileSystem {
 public:
  void rename(const std::string& from, const std::string& to) override {
    spend();
    MemoryFileSystem::rename(from, to);
  }
  void remove(const std::string& path) override {
    spend();
    MemoryFileSystem::remove(path);
  }

  int changes_left = INT32_MAX;

 private:
  void spend() {
    if (changes_left-- <= 0) throw Error(ErrorCode::io, "killed");
  }
};

class Jobs : public testing::Test {
 protected:
  using Folder = std::map<std::string, std::string>;

  Jobs() {
    Random random(1, Purpose::pair);
    std::string text;
    for (int word = 0; word < 5000; ++word) {
      text += concat('w', random.below(100), random.coin() ? "ab" : "", random.below(6) > 0 ? " " : "\n");
      if (random.below(60) == 0) text += "\n\n";
    }
    test::put_file(files, "in.txt", text);
  }

  Outcome run(const Arguments& more = {}, JobKind kind = JobKind::mlm, const std::string& input = "in.txt") {
    Arguments arguments = {{"inputs", input}, {"tokenizer", "toy"}, {"output", "out"}};
    if (kind == JobKind::mlm) arguments.insert(arguments.end(), {{"max-length", "32"}, {"shards", "3"}});
    arguments.insert(arguments.end(), more.begin(), more.end());
    const JobOptions options = JobOptions::parse(kind, arguments);
    Job job(options, tokenizer, files);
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

  Folder folder(const std::string& path = "out") {
    Folder contents;
    for (const std::string& name : files.list(path)) contents[name] = files.contents(join_path(path, name));
    return contents;
  }

  DyingFileSystem files;
  std::shared_ptr<const Tokenizer> tokenizer = test::toy_tokenizer();
};

TEST_F(Jobs, RecordedChecksumsAreThoseOfTheFiles) {
  for (const char* format : {"npz", "jsonl"}) {
    for (const char* compress : {"false", "true"}) {
      const Outcome outcome = run({{"format", format}, {"compress", compress}, {"overwrite", "true"}});
      ASSERT_EQ(folder().size(), 4U);
      for (const FileRecord& file : outcome.files)
        EXPECT_EQ(file.checksum, Checksum::of(folder().at(file.name)));
    }
  }
}

TEST_F(Jobs, AStoreOfSentencesGivesTheShardsOfItsText) {
  run({{"window-tokens", "1000"}});
  run({{"output", "store"}, {"sentences", "auto"}}, JobKind::encode);
  run({{"output", "again"}, {"window-tokens", "1000"}}, JobKind::mlm, "store");
  EXPECT_EQ(folder("again").at("part-002.npz"), folder().at("part-002.npz"));
}

TEST_F(Jobs, TheSameJobSucceedsAtOnceOrRepairs) {
  EXPECT_FALSE(run().already_done);
  const Folder whole = folder();
  EXPECT_TRUE(run().already_done);
  files.open("out/part-001.npz")->write(500, "damage");
  EXPECT_FALSE(run().already_done);
  EXPECT_EQ(folder(), whole);
}

TEST_F(Jobs, AnotherJobNeedsOverwriteWhichSparesOtherFiles) {
  run();
  test::put_file(files, "out/notes.txt", "mine");
  const Folder before = folder();
  EXPECT_TRUE(test::fails_with(ErrorCode::output_exists, "another --seed", [&] { run({{"seed", "1"}}); }));
  files.open("in.txt")->write(1, "7");
  EXPECT_TRUE(test::fails_with(ErrorCode::output_exists, "other inputs", [&] { run(); }));
  EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "too few",
                               [&] { run({{"overwrite", "true"}, {"shards", "9999"}}); }));
  EXPECT_EQ(folder(), before);
  run({{"overwrite", "true"}, {"shards", "1"}});
  EXPECT_EQ(files.list("out"), (std::vector<std::string>{"manifest.json", "notes.txt", "part-000.npz"}));
}

TEST_F(Jobs, AFileThatWeDidNotWriteIsNeverReplaced) {
  test::put_file(files, "out.json", R"({"text": "the user's own data"})");
  EXPECT_TRUE(test::fails_with(ErrorCode::output_exists, "out.json",
                               [&] { run({{"overwrite", "true"}}, JobKind::encode); }));
}

TEST_F(Jobs, ARunKilledWhilePublishingCanBeRunAgain) {
  run({{"output", "expected"}, {"seed", "1"}});
  // Three old shards and their manifest are removed, and four files are renamed.
  for (int changes = 0; changes < 8; ++changes) {
    run({{"overwrite", "true"}});
    files.changes_left = changes;
    EXPECT_THROW(run({{"overwrite", "true"}, {"seed", "1"}}), Error);
    files.changes_left = INT32_MAX;
    run({{"overwrite", "true"}, {"seed", "1"}});
    EXPECT_EQ(folder(), folder("expected")) << changes;
  }
}

TEST_F(Jobs, AFailedRunLeavesNothing) {
  test::put_file(files, "one.txt", "w1 w2\nw3\n");
  EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "one document",
                               [&] { run({{"output", "new/out"}}, JobKind::mlm, "one.txt"); }));
  EXPECT_EQ(files.status("new").kind, FileStatus::Kind::missing);
}

TEST_F(Jobs, AHostWithoutSqliteRefusesMindRecordBeforeAnyWork) {
  EXPECT_TRUE(test::fails_with(ErrorCode::unsupported, "--format mindrecord",
                               [&] { run({{"format", "mindrecord"}}); }));
  EXPECT_EQ(files.status("out").kind, FileStatus::Kind::missing);
}

}  // namespace
}  // namespace tokenloom
