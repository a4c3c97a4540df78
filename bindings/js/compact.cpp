// Linking this file is all that makes the compact module differ from the full one. The tokenizer module has
// it too, and lacks the jobs.
#include "base/compact_build.hpp"
#include "job/resume/on_disk.hpp"

bool tokenloom::is_compact_build() { return true; }

// Nothing calls it here. It keeps the linker from loading src/job/resume/, which it would not drop again.
tokenloom::ScheduleMaker tokenloom::schedule_on_disk(const Machine& /*machine*/) { return {}; }
