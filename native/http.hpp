#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace tokenloom {

enum class HttpMethod : std::uint8_t { head, get };

struct HttpResponse {
  long status = 0;
  std::map<std::string, std::string> headers{};  ///< Names are in lower case.
  std::string redirect{};                        ///< Where a redirect points, as an absolute address.
  std::string body{};

  /// Empty if the header is absent.
  std::string header(const std::string& name) const;
};

/// HTTP and HTTPS requests that share their connections. For one thread.
class HttpClient {
 public:
  struct Settings {
    std::string ca_file{};     ///< Empty for libcurl's default.
    long timeout_seconds = 0;  ///< For connecting, and for a transfer that has stalled.
    std::uint64_t max_body_bytes = 0;
  };

  /// Loads libcurl. Throws Error if the machine has none.
  explicit HttpClient(const Settings& settings);

  /// Follows no redirect, so that the caller decides who sees `bearer_token`, which may be empty.
  /// Throws Error if no whole response arrives.
  HttpResponse request(HttpMethod method, const std::string& url, const std::string& bearer_token);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
  std::uint64_t max_body_bytes_;
};

}  // namespace tokenloom
