// libcurl is loaded on first use. Linked in the ordinary way, it and its dependencies add 2.2 ms to a start
// of 0.5 ms, and most runs download nothing.

#include "native/http.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <exception>
#include <string_view>

#include "base/concat.hpp"
#include "base/error.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#if __has_include(<curl/curl.h>)
#include <curl/curl.h>
#define CURL_CONSTANT(name, value, official) \
  static_assert((value) == (official));      \
  constexpr int name = (value)
#else
#define CURL_CONSTANT(name, value, official) constexpr int name = (value)
#endif
// NOLINTEND(bugprone-macro-parentheses)

namespace tokenloom {
namespace {

// These numbers are part of libcurl's stable ABI. Spelling them out lets a build without its headers
// download.
namespace curl {
CURL_CONSTANT(option_low_speed_limit, 19, CURLOPT_LOW_SPEED_LIMIT);
CURL_CONSTANT(option_low_speed_time, 20, CURLOPT_LOW_SPEED_TIME);
CURL_CONSTANT(option_no_body, 44, CURLOPT_NOBODY);
CURL_CONSTANT(option_connect_timeout, 78, CURLOPT_CONNECTTIMEOUT);
CURL_CONSTANT(option_no_signal, 99, CURLOPT_NOSIGNAL);
CURL_CONSTANT(option_write_data, 10001, CURLOPT_WRITEDATA);
CURL_CONSTANT(option_url, 10002, CURLOPT_URL);
CURL_CONSTANT(option_error_buffer, 10010, CURLOPT_ERRORBUFFER);
CURL_CONSTANT(option_user_agent, 10018, CURLOPT_USERAGENT);
CURL_CONSTANT(option_http_header, 10023, CURLOPT_HTTPHEADER);
CURL_CONSTANT(option_header_data, 10029, CURLOPT_HEADERDATA);
CURL_CONSTANT(option_ca_info, 10065, CURLOPT_CAINFO);
CURL_CONSTANT(option_write_function, 20011, CURLOPT_WRITEFUNCTION);
CURL_CONSTANT(option_header_function, 20079, CURLOPT_HEADERFUNCTION);
CURL_CONSTANT(option_max_file_size, 30117, CURLOPT_MAXFILESIZE_LARGE);
CURL_CONSTANT(info_redirect_url, 0x10001f, CURLINFO_REDIRECT_URL);
CURL_CONSTANT(info_response_code, 0x200002, CURLINFO_RESPONSE_CODE);
CURL_CONSTANT(error_file_size_exceeded, 63, CURLE_FILESIZE_EXCEEDED);
CURL_CONSTANT(error_buffer_bytes, 256, CURL_ERROR_SIZE);
}  // namespace curl

template <typename Function>
Function* load(const char* name) {
  static void* const library = [] {
    for (const char* file : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
      if (void* opened = dlopen(file, RTLD_LAZY | RTLD_LOCAL)) return opened;
    }
    throw Error(ErrorCode::unsupported,
                "downloads need libcurl, which is not installed; install it, or give a tokenizer's path");
  }();
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw Error(ErrorCode::unsupported, concat("this machine's libcurl lacks ", name));
  return reinterpret_cast<Function*>(symbol);
}

struct Libcurl {
  void* (*easy_init)() = load<void*()>("curl_easy_init");
  void (*easy_cleanup)(void*) = load<void(void*)>("curl_easy_cleanup");
  int (*easy_setopt)(void*, int, ...) = load<int(void*, int, ...)>("curl_easy_setopt");
  int (*easy_getinfo)(void*, int, ...) = load<int(void*, int, ...)>("curl_easy_getinfo");
  int (*easy_perform)(void*) = load<int(void*)>("curl_easy_perform");
  const char* (*easy_strerror)(int) = load<const char*(int)>("curl_easy_strerror");
  void* (*slist_append)(void*, const char*) = load<void*(void*, const char*)>("curl_slist_append");
  void (*slist_free_all)(void*) = load<void(void*)>("curl_slist_free_all");
};

const Libcurl& libcurl() {
  static const Libcurl functions;
  return functions;
}

template <typename Value>
void set_option(void* handle, int option, Value value) {
  if (const int code = libcurl().easy_setopt(handle, option, value); code != 0) {
    throw Error(ErrorCode::io, concat("libcurl refused a setting: ", libcurl().easy_strerror(code)));
  }
}

struct Transfer {
  std::uint64_t max_body_bytes = 0;
  HttpResponse response{};
  bool too_large = false;
  std::exception_ptr exception{};

  bool on_body(std::string_view bytes) {
    too_large = response.body.size() + bytes.size() > max_body_bytes;
    if (!too_large) response.body += bytes;
    return !too_large;
  }

  bool on_header(std::string_view line) {
    // A proxy's answer, or an interim one, comes before the response proper.
    if (line.starts_with("HTTP/")) response.headers.clear();
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return true;
    const std::size_t begin = line.find_first_not_of(" \t\r\n", colon + 1);
    if (begin == std::string_view::npos) return true;
    std::string name(line.substr(0, colon));
    std::ranges::transform(name, name.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; });
    response.headers[name] = line.substr(begin, line.find_last_not_of(" \t\r\n") + 1 - begin);
    return true;
  }
};

/// Exceptions must not unwind through libcurl, so they wait in the transfer.
template <bool (Transfer::*receive)(std::string_view)>
std::size_t callback(char* bytes, std::size_t /*always 1*/, std::size_t count, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    return (transfer.*receive)({bytes, count}) ? count : 0;
  } catch (...) {
    transfer.exception = std::current_exception();
    return 0;
  }
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string() : found->second;
}

HttpClient::HttpClient(const Settings& settings)
    : handle_(libcurl().easy_init(), libcurl().easy_cleanup), max_body_bytes_(settings.max_body_bytes) {
  void* handle = handle_.get();
  if (handle == nullptr) throw Error(ErrorCode::io, "libcurl could not start");
  set_option(handle, curl::option_user_agent, "tokenloom/" TOKENLOOM_VERSION);
  set_option(handle, curl::option_no_signal, 1L);
  set_option(handle, curl::option_connect_timeout, settings.timeout_seconds);
  set_option(handle, curl::option_low_speed_limit, 1L);
  set_option(handle, curl::option_low_speed_time, settings.timeout_seconds);
  set_option(handle, curl::option_max_file_size, static_cast<std::int64_t>(max_body_bytes_));
  set_option(handle, curl::option_write_function, &callback<&Transfer::on_body>);
  set_option(handle, curl::option_header_function, &callback<&Transfer::on_header>);
  if (!settings.ca_file.empty()) set_option(handle, curl::option_ca_info, settings.ca_file.c_str());
}

HttpResponse HttpClient::request(HttpMethod method, const std::string& url, const std::string& bearer_token) {
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    throw Error(ErrorCode::io, concat(in_quotes(url), " is not an http:// or https:// address"));
  }
  std::unique_ptr<void, void (*)(void*)> headers(nullptr, libcurl().slist_free_all);
  if (!bearer_token.empty()) {
    headers.reset(libcurl().slist_append(nullptr, concat("Authorization: Bearer ", bearer_token).c_str()));
  }
  Transfer transfer{.max_body_bytes = max_body_bytes_};
  std::array<char, curl::error_buffer_bytes> message{};

  void* handle = handle_.get();
  set_option(handle, curl::option_url, url.c_str());
  set_option(handle, curl::option_no_body, method == HttpMethod::head ? 1L : 0L);
  set_option(handle, curl::option_http_header, headers.get());
  set_option(handle, curl::option_write_data, &transfer);
  set_option(handle, curl::option_header_data, &transfer);
  set_option(handle, curl::option_error_buffer, message.data());
  const int code = libcurl().easy_perform(handle);
  set_option(handle, curl::option_error_buffer, nullptr);

  if (transfer.exception) std::rethrow_exception(transfer.exception);
  if (transfer.too_large || code == curl::error_file_size_exceeded) {
    throw Error(ErrorCode::limit, concat("it is larger than the limit of ", max_body_bytes_ >> 20, " MiB"));
  }
  if (code != 0) throw Error(ErrorCode::io, message[0] != 0 ? message.data() : libcurl().easy_strerror(code));

  const char* redirect = nullptr;
  libcurl().easy_getinfo(handle, curl::info_response_code, &transfer.response.status);
  libcurl().easy_getinfo(handle, curl::info_redirect_url, &redirect);
  if (redirect != nullptr) transfer.response.redirect = redirect;
  return std::move(transfer.response);
}

}  // namespace tokenloom
