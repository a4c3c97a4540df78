#include "native/ordered_map.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>

#include "support/errors.hpp"

namespace tokenloom {
namespace {

/// Squares 0 to 1999, failing in the given steps at the given tasks.
void square_all(unsigned threads, std::vector<int>& committed, int bad_source = -1, int bad_work = -1) {
  int next = 0;
  std::atomic<unsigned> in_flight = 0;
  ordered_map<int, int>(
      threads,
      [&](int& task) {
        if (next == bad_source) throw Error(ErrorCode::io, "source");
        task = next++;
        if (task == 2000) return false;
        EXPECT_LE(++in_flight, most_results(threads));
        return true;
      },
      [&](unsigned /*thread*/, int& task, int& result) {
        if (task % 7 == 0) std::this_thread::yield();
        if (task == bad_work) throw Error(ErrorCode::io, "work");
        result = task * task;
      },
      [&](const int& result) {
        committed.push_back(result);
        --in_flight;
      });
}

TEST(OrderedMap, CommitsInOrderWithBoundedWorkAhead) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    std::vector<int> committed;
    square_all(threads, committed);
    ASSERT_EQ(committed.size(), 2000U);
    for (int task = 0; task < 2000; ++task) ASSERT_EQ(committed[static_cast<std::size_t>(task)], task * task);
  }
}

TEST(OrderedMap, ThrowsTheEarliestErrorAfterCommittingAllBeforeIt) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    std::vector<int> committed;
    EXPECT_TRUE(test::fails_with(ErrorCode::io, "work", [&] { square_all(threads, committed, 701, 700); }));
    EXPECT_EQ(committed.size(), 700U);
    committed.clear();
    EXPECT_TRUE(test::fails_with(ErrorCode::io, "source", [&] { square_all(threads, committed, 50); }));
    EXPECT_EQ(committed.size(), 50U);
  }
}

}  // namespace
}  // namespace tokenloom
