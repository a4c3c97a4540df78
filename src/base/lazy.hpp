#pragma once

#include <atomic>
#include <memory>

namespace tokenloom {

/// A value that is made when it is first asked for. Threads that ask at once may each make it, and one result
/// is kept. A lock would spare that, but a fork could catch it locked.
template <typename T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete find(); }

  /// Null if it has not been made.
  const T* find() const { return value_.load(std::memory_order_acquire); }
  template <typename Make>
  const T& get(const Make& make) const {
    const T* const value = find();
    return value != nullptr ? *value : fill(make);
  }

 private:
  template <typename Make>
  [[gnu::noinline]] const T& fill(const Make& make) const {
    auto made = std::make_unique<const T>(make());
    const T* earlier = nullptr;
    return value_.compare_exchange_strong(earlier, made.get()) ? *made.release() : *earlier;
  }

  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace tokenloom
