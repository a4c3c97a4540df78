// The expected bytes are always those of one undisturbed run that keeps its tokens in memory.

#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "support/toy_jobs.hpp"

namespace tokenloom {
namespace {

using Fault = test::FailingFileSystem::Fault;

struct Case {
  JobKind kind;
  Arguments options;
};

const Case pairs{JobKind::mlm,
                 {{"output", "out"}, {"window-tokens", "3000"}, {"validation-fraction", "0.2"}}};
const Case store{JobKind::encode, {{"output", "out/store"}, {"sentences", "auto"}}};

class Resume : public test::ToyJobs {
 protected:
  Outcome run_case(const Case& job, const Arguments& more = {}) {
    Arguments arguments = job.options;
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run(arguments, job.kind);
  }
  Outcome run_in_lots(const Case& job, Arguments more = {}) {
    more.emplace_back("lot-bytes", "8000");
    return run_case(job, more);
  }
  void run_stage(const Case& job, std::string_view stage, int task_count = 1) {
    for (int task = task_count; task-- > 0;)
      run_in_lots(job, {{"stage", std::string(stage)}, {"task", concat(task, '/', task_count)}});
  }
  void run_stages(const Case& job, int task_count) {
    for (const std::string_view stage : stage_names) run_stage(job, stage, task_count);
  }

  void remove_tree(const std::string& path) {
    for (const std::string& name : files.list(path)) remove_tree(join_path(path, name));
    files.remove(path);
  }
  Folder undisturbed(const Case& job) {
    remove_tree("out");
    run_case(job);
    Folder expected = folder();
    remove_tree("out");
    return expected;
  }
  /// False if `attempt` came to its end first.
  bool fails_after(int changes, Fault fault, const std::function<void()>& attempt) {
    files.fail_after(changes, fault);
    const bool failed = test::fails_with(ErrorCode::io, "the fault", attempt);
    files.mend();
    return failed;
  }
  void survive_every_fault(const Folder& expected, const std::function<void()>& prepare,
                           const std::function<void()>& attempt, const std::function<void()>& again) {
    for (const Fault fault : {Fault::kill, Fault::full_disk}) {
      int changes = 0;
      for (bool failed = true; failed; ++changes) {
        remove_tree("out");
        prepare();
        failed = fails_after(changes, fault, attempt);
        again();
        ASSERT_EQ(files.list("out").size(), expected.size()) << join(files.list("out"), " ");
        ASSERT_TRUE(folder() == expected) << "after " << changes << " changes";
      }
      EXPECT_GT(changes, 10);
    }
  }
  /// Stops as this record is being written.
  void stop_after(const std::string& record, const std::function<void()>& attempt) {
    for (int changes = 0; files.status(work_path(record)).byte_count == 0; ++changes) {
      remove_tree("out");
      ASSERT_TRUE(fails_after(changes, Fault::kill, attempt));
    }
  }
  std::string work_path(const std::string& name) {
    for (const std::string& entry : files.list("out")) {
      if (entry.contains(".work-")) return concat("out/", entry, '/', name);
    }
    return "none";
  }
  static std::string note(const Outcome& outcome) {
    return outcome.notes.empty() ? "" : outcome.notes.back().text;
  }
};

TEST_F(Resume, ATaskRedoesWhatItsTwinRemovesUnderIt) {
  for (const Case& job : {pairs, store}) {
    const Folder expected = undisturbed(job);
    int opened = 0;
    for (bool lost = true; lost; ++opened) {
      remove_tree("out");
      run_stage(job, "tokenize");
      files.lose_work_file_after(opened);
      run_stage(job, "tokenize");
      lost = files.has_lost_a_file();
      files.lose_work_file_after(INT32_MAX);
      run_stages(job, 1);
      ASSERT_TRUE(folder() == expected) << "after " << opened << " files";
    }
    EXPECT_GT(opened, 3);
  }
}

TEST_F(Resume, OneProcessSurvivesAFaultAtEveryChange) {
  for (const Case& job : {pairs, store}) {
    const Folder expected = undisturbed(job);
    const auto in_memory = [&] { run_case(job); };
    const auto in_lots = [&] { run_in_lots(job); };
    survive_every_fault(expected, [] {}, in_memory, in_memory);
    survive_every_fault(expected, [] {}, in_lots, in_lots);
  }
}

TEST_F(Resume, TasksSurviveAFaultAtEveryChangeAndCanChangePlacesWithOneProcess) {
  for (const Case& job : {pairs, store}) {
    const Folder expected = undisturbed(job);
    const auto alone = [&] { run_in_lots(job); };
    const auto in_tasks = [&] { run_stages(job, 2); };
    survive_every_fault(expected, [] {}, in_tasks, in_tasks);
    survive_every_fault(expected, [] {}, in_tasks, alone);
    if (job.kind == JobKind::encode) survive_every_fault(expected, [] {}, alone, in_tasks);
  }
}

TEST_F(Resume, OverwritingAndRepairingSurviveAFaultAtEveryChange) {
  const Folder expected = undisturbed(pairs);
  const auto overwrite = [&] { run_case(pairs, {{"overwrite", "true"}}); };
  survive_every_fault(expected, [&] { run({{"shards", "5"}}); }, overwrite, overwrite);
  const auto damage = [&] {
    run_case(pairs);
    files.open("out/part-001.npz")->write(500, "damage");
  };
  const auto repair = [&] { run_case(pairs); };
  survive_every_fault(expected, damage, repair, repair);
}

TEST_F(Resume, FinishedWorkIsSkippedAndDamagedWorkIsNot) {
  const Folder expected = undisturbed(pairs);
  for (const std::string_view stage : {"tokenize", "index", "plan", "write"}) run_stage(pairs, stage);
  files.open(work_path("lot-1"))->write(9, "damage");
  files.open(work_path("counts-0-0.done"))->write(20, "damage");
  files.open("out/.part-002.npz.partial")->write(500, "damage");
  EXPECT_EQ(note(run_in_lots(pairs)), "kept 3 of 4 lots, 3 of 4 windows, 3 of 4 shards");
  EXPECT_TRUE(folder() == expected);
}

TEST_F(Resume, IdsInPlaceAreKeptUpToTheFirstDamage) {
  const Folder expected = undisturbed(store);
  stop_after("lot-3.done", [&] { run_in_lots(store); });
  files.open("out/.store.bin.partial")->write(expected.at("store.bin").size() / 3, "damage");
  files.open("out/.store.bin.partial")->write(expected.at("store.bin").size(), "too long");
  EXPECT_EQ(note(run_in_lots(store)), "kept 1 of 4 lots");
  EXPECT_TRUE(folder() == expected);
}

TEST_F(Resume, AChangeIsNamedAndOverwriteGivesTheNewJobsBytes) {
  const auto refuses = [&](const char* cause, const std::function<void()>& attempt) {
    return test::fails_with(ErrorCode::output_exists, cause, attempt);
  };
  for (const char* lot_bytes : {"8000", "100000"}) {
    const Arguments lots = {{"lot-bytes", lot_bytes}};
    remove_tree("out");
    stop_after("shard-part-001.npz.done", [&] { run_case(pairs, lots); });
    EXPECT_TRUE(refuses("another --seed", [&] { run_case(pairs, {lots[0], {"seed", "2"}}); }));
    EXPECT_TRUE(refuses("another --lot-bytes", [&] { run_case(pairs, {{"lot-bytes", "9000"}}); }));
    files.open("in.txt")->write(0, files.contents("in.txt").starts_with("w7 ") ? "w8 " : "w7 ");
    EXPECT_TRUE(refuses("in.txt has changed", [&] { run_case(pairs, lots); }));
    run_case(pairs, {lots[0], {"overwrite", "true"}});
    const Folder replaced = folder();
    EXPECT_TRUE(replaced == undisturbed(pairs));
  }
}

TEST_F(Resume, AStageNamesWhatAnEarlierOneHasLeftUndone) {
  const auto lacks = [&](const char* stage, const char* cause) {
    return test::fails_with(ErrorCode::not_found, cause, [&] { run_stage(pairs, stage); });
  };
  run_in_lots(pairs, {{"stage", "tokenize"}, {"task", "0/3"}});
  EXPECT_TRUE(lacks("index", "lot-1 is missing or damaged; run all tasks of --stage tokenize"));
  EXPECT_TRUE(lacks("plan", "--stage index"));
  run_stage(pairs, "tokenize");
  run_stage(pairs, "index");
  EXPECT_TRUE(lacks("write", "--stage plan"));
  run_stage(pairs, "plan");
  EXPECT_TRUE(lacks("finish", "part-000.npz is missing"));
  files.open(work_path("lot-2"))->write(9, "damage");
  EXPECT_TRUE(lacks("write", "lot-2 is missing or damaged"));
}

}  // namespace
}  // namespace tokenloom
