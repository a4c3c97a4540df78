// The cache has huggingface_hub's layout, under models--OWNER--NAME:
//
//   refs/main                the commit that was current at the last download
//   blobs/ETAG               a file's contents
//   snapshots/COMMIT/FILE    a link to its blob
//   .no_exist/COMMIT/FILE    empty: the commit has no such file
//
// Each entry appears by rename and refs/main moves last, so neither readers nor other writers need a lock.

#include "native/hub.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "native/http.hpp"
#include "tokenizer/files.hpp"

namespace tokenloom {
namespace {

namespace fs = std::filesystem;

constexpr int max_redirects = 10;
constexpr int max_attempts = 3;
constexpr long default_timeout_seconds = 30;

bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool is_name_part(std::string_view part) {
  const auto allowed = [](char c) { return is_word_character(c) || c == '-' || c == '.'; };
  return !part.empty() && part.size() <= 96 && std::ranges::all_of(part, allowed) &&
         is_word_character(part.front()) && is_word_character(part.back()) && !part.contains("--") &&
         !part.contains("..");
}

// Commits and ETags come from the server and become file names, so they must not be able to spell a path.
bool is_commit(std::string_view text) {
  return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_etag(std::string_view text) {
  return !text.empty() && text.size() <= 128 &&
         std::ranges::all_of(text, [](char c) { return is_word_character(c) || c == '-'; });
}

std::string unquoted_etag(std::string etag) {
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

/// The first of these environment variables that is set and not empty.
std::string variable(std::initializer_list<const char*> names, std::string fallback = {}) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != 0) return value;
  }
  return fallback;
}

bool is_switched_on(std::initializer_list<const char*> names) {
  std::string value = variable(names);
  for (char& c : value) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return value == "1" || value == "ON" || value == "YES" || value == "TRUE";
}

fs::path path_variable(std::initializer_list<const char*> names, const fs::path& fallback) {
  std::string path = variable(names, fallback.string());
  if (path == "~" || path.starts_with("~/")) path.replace(0, 1, variable({"HOME"}, "."));
  return path;
}

fs::path hugging_face_home() {
  return path_variable({"HF_HOME"}, path_variable({"XDG_CACHE_HOME"}, "~/.cache") / "huggingface");
}

/// Empty if the file cannot be read.
std::string first_word_of(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::string access_token() {
  if (is_switched_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return {};
  std::string token = variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  // A pasted token often ends in a line break, which would end the header.
  std::erase_if(token, [](unsigned char c) { return c <= ' '; });
  return token.empty() ? first_word_of(path_variable({"HF_TOKEN_PATH"}, hugging_face_home() / "token"))
                       : token;
}

HttpClient::Settings http_settings() {
  const std::string timeout = variable({"HF_HUB_DOWNLOAD_TIMEOUT"});
  long seconds = 0;
  std::from_chars(timeout.data(), timeout.data() + timeout.size(), seconds);
  return {.ca_file = variable({"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}),
          .timeout_seconds = seconds > 0 ? std::min(seconds, 3600L) : default_timeout_seconds,
          .max_body_bytes = max_tokenizer_file_bytes};
}

/// "https://host:port/", for an address with or without a path.
std::string origin_of(const std::string& url) {
  const std::size_t host = url.find("://");
  return url.substr(0, host == std::string::npos ? host : url.find('/', host + 3)) + '/';
}

struct RemoteFile {
  bool exists = false;
  std::string etag{};
  std::string commit{};  ///< May be empty for a missing file: some mirrors answer with a bare 404.
};

/// One repository on the server.
class Remote {
 public:
  explicit Remote(std::string name) : name_(std::move(name)) {
    while (endpoint_.ends_with('/')) endpoint_.pop_back();
  }

  /// A request of its own, as in huggingface_hub: some mirrors name the commit only in answer to HEAD.
  RemoteFile describe(const std::string& revision, const std::string& file) {
    const HttpResponse response = follow(HttpMethod::head, revision, file);
    RemoteFile result{.exists = response.status == 200 || !response.redirect.empty(),
                      .etag = unquoted_etag(response.header("x-linked-etag")),
                      .commit = response.header("x-repo-commit")};
    if (result.etag.empty()) result.etag = unquoted_etag(response.header("etag"));
    if (!result.exists) {
      const std::string code = response.header("x-error-code");
      if (response.status != 404 || (!code.empty() && code != "EntryNotFound")) throw refusal(file, response);
      if (!is_commit(result.commit)) result.commit.clear();
    } else if (!is_commit(result.commit) || !is_etag(result.etag)) {
      throw failure(file, ErrorCode::io,
                    "the answer has no valid commit and ETag; is this a Hugging Face hub?");
    }
    return result;
  }

  std::string download(const std::string& commit, const std::string& file) {
    HttpResponse response = follow(HttpMethod::get, commit, file);
    if (response.status != 200) throw refusal(file, response);
    return std::move(response.body);
  }

 private:
  /// The hub sends large files on to a storage host, which must not see the token and knows nothing of
  /// commits. So HEAD stops at the redirect that leaves the hub.
  HttpResponse follow(HttpMethod method, const std::string& revision, const std::string& file) {
    std::string url = concat(endpoint_, '/', name_, "/resolve/", revision, '/', file);
    bool at_hub = true;
    try {
      for (int redirects = 0; redirects <= max_redirects; ++redirects) {
        HttpResponse response = request_with_retries(method, url, at_hub ? token_ : std::string());
        at_hub = at_hub && origin_of(response.redirect) == origin_of(url);
        if (response.redirect.empty() || (method == HttpMethod::head && !at_hub)) return response;
        if (url.starts_with("https://") && !response.redirect.starts_with("https://")) {
          throw Error(ErrorCode::io, "the server redirected to an address without encryption");
        }
        url = std::move(response.redirect);
      }
    } catch (const Error& error) {
      throw failure(file, error.code(), error.cause());
    }
    throw failure(file, ErrorCode::io, "too many redirects");
  }

  HttpResponse request_with_retries(HttpMethod method, const std::string& url, const std::string& token) {
    for (int attempt = 1;; ++attempt) {
      HttpResponse response = client_.request(method, url, token);
      if ((response.status != 429 && response.status < 500) || attempt == max_attempts) return response;
      std::this_thread::sleep_for(std::chrono::milliseconds(250 * attempt * attempt));
    }
  }

  Error refusal(const std::string& file, const HttpResponse& response) const {
    const std::string code = response.header("x-error-code");
    const char* advice = token_.empty() ? "set HF_TOKEN" : "check that your token has access";
    if (code == "GatedRepo") {
      return failure(file, ErrorCode::not_found,
                     concat("the model is gated; accept its terms on its page, and ", advice));
    }
    // To anyone without access, the hub answers 401 for private and for missing repositories alike.
    if (response.status == 401 || code == "RepoNotFound") {
      return failure(file, ErrorCode::not_found,
                     concat("no such model; check the name, or if it is private, ", advice));
    }
    return failure(
        file, ErrorCode::io,
        concat("the server answered HTTP ", response.status, code.empty() ? "" : ", " + in_quotes(code)));
  }

  Error failure(const std::string& file, ErrorCode code, const std::string& cause) const {
    const std::size_t password_end = origin_of(endpoint_).rfind('@');
    const std::string server =
        password_end == std::string::npos ? endpoint_ : endpoint_.substr(password_end + 1);
    return {code, concat("cannot download ", file, " of ", in_quotes(name_), " from ", server, ": ", cause)};
  }

  std::string name_;
  std::string endpoint_ = variable({"HF_ENDPOINT"}, "https://huggingface.co");
  std::string token_ = access_token();
  HttpClient client_{http_settings()};
};

/// Has `create` make a temporary entry beside `path`, then renames it.
template <typename Create>
void publish(const fs::path& path, Create create) {
  std::random_device random;
  const fs::path temporary = concat(path.string(), '.', random(), '-', random(), ".incomplete");
  try {
    fs::create_directories(path.parent_path());
    create(temporary);
    fs::rename(temporary, path);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw Error(ErrorCode::io,
                concat("cannot write to the hub cache: ", error.code().message(), "; HF_HUB_CACHE moves it"),
                {path.string()});
  }
}

void publish_file(const fs::path& path, std::string_view contents) {
  publish(path, [&](const fs::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary);
    stream << contents;
    stream.close();
    if (!stream) throw std::system_error(errno, std::generic_category());
  });
}

/// One repository in the cache, at one commit.
class Cache {
 public:
  explicit Cache(std::string name) {
    if (const std::size_t slash = name.find('/'); slash != std::string::npos) name.replace(slash, 1, "--");
    folder_ = path_variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hugging_face_home() / "hub") /
              concat("models--", name);
    commit_ = first_word_of(folder_ / "refs/main");
    if (!is_commit(commit_)) commit_.clear();
  }

  const fs::path& folder() const { return folder_; }
  fs::path snapshot() const { return folder_ / "snapshots" / commit_; }
  void move_to(std::string commit) { commit_ = std::move(commit); }
  void save_ref() const { publish_file(folder_ / "refs/main", commit_); }

  /// Whether the commit has this file, if that is known. A link whose blob was deleted says nothing.
  std::optional<bool> has(const std::string& file) const {
    if (commit_.empty()) return std::nullopt;
    std::error_code ignored;
    if (fs::is_regular_file(snapshot() / file, ignored)) return true;
    if (fs::exists(absence_marker(file), ignored)) return false;
    return std::nullopt;
  }

  void add_absent(const std::string& file) const { publish_file(absence_marker(file), ""); }

  /// `download` is called only if no other commit has brought the same contents.
  template <typename Download>
  void add(const std::string& file, const std::string& etag, Download download) const {
    const fs::path blob = fs::path("blobs") / etag;
    std::error_code ignored;
    if (!fs::is_regular_file(folder_ / blob, ignored)) publish_file(folder_ / blob, download());
    publish(snapshot() / file, [&](const fs::path& temporary) {
      std::error_code no_links;
      fs::create_symlink("../.." / blob, temporary, no_links);
      if (no_links) fs::copy_file(folder_ / blob, temporary);
    });
  }

 private:
  fs::path absence_marker(const std::string& file) const { return folder_ / ".no_exist" / commit_ / file; }

  fs::path folder_;
  std::string commit_;
};

/// How far the search for a tokenizer's files gets with the cache alone.
struct Survey {
  std::string unknown{};  ///< The file to ask the server about; empty if the search is over.
  bool found_any = false;
};

Survey survey(const Cache& cache, const std::set<std::string>& absent) {
  Survey result;
  std::map<std::string, bool> tried;
  for (auto files = next_tokenizer_files("", tried); !files.empty();
       files = next_tokenizer_files("", tried)) {
    for (const std::string& file : files) {
      const std::optional<bool> exists = cache.has(file);
      if (!exists && !absent.contains(file)) return {.unknown = file};
      tried[file] = exists.value_or(false);
      result.found_any = result.found_any || tried[file];
    }
  }
  return result;
}

}  // namespace

bool is_hub_name(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return is_name_part(text);
  return is_name_part(text.substr(0, slash)) && is_name_part(text.substr(slash + 1));
}

std::filesystem::path fetch_from_hub(const std::string& name) {
  if (!is_hub_name(name)) {
    throw Error(ErrorCode::not_found, concat(in_quotes(name), " is not a Hugging Face model name"));
  }
  const bool offline = is_switched_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
  Cache cache(name);
  std::optional<Remote> remote;
  std::set<std::string> absent;
  // The first answer that names a commit pins the rest, so that the files cannot come from two versions.
  std::string revision = "main";

  Survey state = survey(cache, absent);
  for (; !state.unknown.empty(); state = survey(cache, absent)) {
    RemoteFile file;
    if (!offline) {
      if (!remote) remote.emplace(name);
      file = remote->describe(revision, state.unknown);
    }
    if (revision == "main" && !file.commit.empty()) {
      revision = file.commit;
      cache.move_to(revision);
    }
    if (file.exists) {
      cache.add(state.unknown, file.etag, [&] { return remote->download(revision, state.unknown); });
    } else {
      absent.insert(state.unknown);
    }
  }

  if (!state.found_any && offline) {
    throw Error(ErrorCode::not_found,
                concat(in_quotes(name), " is not in the hub cache (", cache.folder().string(),
                       "), and offline mode is on; unset HF_HUB_OFFLINE to download it"));
  }
  if (!state.found_any) {
    throw Error(ErrorCode::not_found,
                concat("the hub has no model ", in_quotes(name), " with tokenizer files; check the name"));
  }
  if (remote) {
    for (const std::string& file : absent) cache.add_absent(file);
    cache.save_ref();
  }
  return cache.snapshot();
}

}  // namespace tokenloom
