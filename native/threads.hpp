#pragma once

#include <functional>
#include <mutex>
#include <thread>

namespace tokenloom {

/// Starts a thread on another core than the caller's, and then leaves it free to move. Linux often queues it
/// behind the caller, where it waits for milliseconds while a core stands idle.
std::thread start_elsewhere(std::function<void()> work);

/// For a mutex that is held for microseconds. It tries for a while before it sleeps, since waking a core
/// takes longer than that, above all in a virtual machine.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex);

}  // namespace tokenloom
