#pragma once

#include <string_view>

#include "job/task.hpp"

/// Tasks and results as bytes, for hosts whose workers share no memory. The bytes are meant for the same
/// build of the core, and not for files.
namespace tokenloom::wire {

/// Each replaces the contents of `bytes`.
void pack(const Task& task, Bytes& bytes);
void pack(const Result& result, Bytes& bytes);

/// Each reuses the buffers that it fills, and throws bad_input if the bytes are too few or too many.
void unpack(std::string_view bytes, Task& task);
void unpack(std::string_view bytes, Result& result);

}  // namespace tokenloom::wire
