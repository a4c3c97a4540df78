#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tokenloom {

static_assert(std::endian::native == std::endian::little, "files are written straight from memory");

/// Vector code may read or write this many bytes past a Buffer's capacity, and so past its size.
inline constexpr std::size_t buffer_padding = 128;

namespace detail {
/// Replaces a block, or null, with one that is aligned to a cache line and padded. Large blocks ask for huge
/// pages where the system has them.
void* grow_buffer(void* memory, std::size_t used_bytes, std::size_t old_bytes, std::size_t new_bytes);
/// Zeros a block that has just been made, unless the system has.
void zero_new_buffer(void* memory, std::size_t byte_count);
void free_buffer(void* memory, std::size_t byte_count) noexcept;
}  // namespace detail

/// A vector of plain values for hot loops: growing it leaves the new elements uninitialised.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// Large ones cost nothing until they are used.
  static Buffer of_zeros(std::size_t count) {
    Buffer zeros;
    zeros.resize(count);
    if (count > 0) detail::zero_new_buffer(zeros.data_, count * sizeof(T));
    return zeros;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { detail::free_buffer(data_, capacity_ * sizeof(T)); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void clear() { size_ = 0; }
  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }
  void reserve(std::size_t capacity) {
    if (capacity > capacity_) [[unlikely]]
      grow(capacity);
  }
  /// Makes room for `count` more elements and returns the end. Follow with `set_end`.
  T* room(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]]
      grow(std::uint64_t{size_} + count);
    return end();
  }
  void set_end(const T* end) { size_ = static_cast<std::size_t>(end - data_); }
  /// Adds `count` uninitialised elements and returns the first.
  T* extend(std::size_t count) {
    T* first = room(count);
    size_ += count;
    return first;
  }
  void push_back(T value) { *extend(1) = value; }
  /// `values` must not lie in this buffer.
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }
  void assign(std::size_t count, T value) {
    clear();
    std::fill_n(extend(count), count, value);
  }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  [[gnu::noinline]] void grow(std::uint64_t needed) {
    constexpr std::uint64_t most = PTRDIFF_MAX / sizeof(T);
    if (needed > most) throw std::bad_alloc();
    const auto capacity = static_cast<std::size_t>(std::clamp(std::uint64_t{capacity_} * 2, needed, most));
    data_ = static_cast<T*>(
        detail::grow_buffer(data_, size_ * sizeof(T), capacity_ * sizeof(T), capacity * sizeof(T)));
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Owned bytes. Borrowed ones, text or not, are a std::string_view.
using Bytes = Buffer<char>;

/// The memory of a contiguous range.
template <typename Range>
std::string_view bytes_of(const Range& range) {
  return {reinterpret_cast<const char*>(range.data()), range.size() * sizeof(*range.data())};
}

template <typename T>
T load_unaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Appends a value as it lies in memory, which is little-endian.
template <typename T>
void append_value(Bytes& out, const T& value) {
  std::memcpy(out.extend(sizeof value), &value, sizeof value);
}

}  // namespace tokenloom
