#include "native/posix_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "native/interrupt.hpp"

namespace tokenloom {

void throw_system_error(std::string_view action, const std::string& path) {
  const int number = errno;
  const bool no_room = number == ENOSPC || number == EDQUOT || number == EFBIG;
  throw Error(number == ENOENT ? ErrorCode::not_found : ErrorCode::io,
              concat("cannot ", action, ": ", std::generic_category().message(number),
                     no_room ? "; free some space, or write to another disk" : ""),
              {path});
}

PosixFile::~PosixFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

// The signal may go to another thread, so a quiet pipe is not waited on for ever.
void PosixFile::wait_for_stream(short event) const {
  pollfd request{descriptor_, event, 0};
  while (poll(&request, 1, 100) <= 0) check_interrupt();
}

std::size_t PosixFile::read(std::uint64_t offset, std::span<char> into) {
  std::size_t done = 0;
  while (done < into.size()) {
    check_interrupt();
    if (access_ == Access::stream) wait_for_stream(POLLIN);
    const ssize_t size = access_ == Access::stream ? ::read(descriptor_, &into[done], into.size() - done)
                                                   : pread(descriptor_, &into[done], into.size() - done,
                                                           static_cast<off_t>(offset + done));
    if (size == 0) break;
    if (size < 0 && errno != EINTR && errno != EAGAIN) throw_system_error("read", path_);
    if (size > 0) done += static_cast<std::size_t>(size);
  }
  return done;
}

void PosixFile::write(std::uint64_t offset, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    check_interrupt();
    if (access_ == Access::stream) wait_for_stream(POLLOUT);
    const ssize_t size = access_ == Access::stream ? ::write(descriptor_, &bytes[done], bytes.size() - done)
                                                   : pwrite(descriptor_, &bytes[done], bytes.size() - done,
                                                            static_cast<off_t>(offset + done));
    if (size < 0 && errno != EINTR && errno != EAGAIN) throw_system_error("write", path_);
    if (size > 0) done += static_cast<std::size_t>(size);
  }
}

void PosixFile::reserve([[maybe_unused]] std::uint64_t byte_count) {
#ifdef __linux__
  // Only lack of room matters here: not every file system can reserve.
  if (fallocate(descriptor_, 0, 0, static_cast<off_t>(byte_count)) != 0 && errno == ENOSPC) {
    throw_system_error("write", path_);
  }
#endif
}

void PosixFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_system_error("write", path_);
}

}  // namespace tokenloom
