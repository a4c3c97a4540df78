#include "core/tokenizer.hpp"

#include <filesystem>
#include <future>

#include "core/text.hpp"
#include "native/ordered_map.hpp"
#include "native/run_job.hpp"
#include "tokenizer/compiled/write.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::python {
namespace {

/// Below this many characters, giving up the GIL and waiting for it again can cost more than the work.
constexpr std::size_t short_text = 4096;
/// A thread's share of a batch at one time. It stays in that core's cache from transcoding to ids.
constexpr std::size_t task_characters = std::size_t{1} << 17;

/// Writes one text's ids as 32 bits, between the template's tokens if `framed`.
void write_row(const Tokenizer& tokenizer, std::string_view narrow, bool framed, TokenId* out) {
  if (framed) out = std::ranges::copy(tokenizer.template_prefix(), out).out;
  out = with_ids(narrow, id_bytes(tokenizer), [out](auto ids) { return std::ranges::copy(ids, out).out; });
  if (framed) std::ranges::copy(tokenizer.template_suffix(), out);
}

std::size_t frame_length(const Tokenizer& tokenizer, bool framed) {
  return framed ? tokenizer.template_prefix().size() + tokenizer.template_suffix().size() : 0;
}

bool is_worth_keeping(const std::unique_ptr<Station>& station) {
  return station && station->texts.bytes.capacity() < most_pooled_bytes;
}

void give_back(TokenizerHandle& handle, std::unique_ptr<Station> station) {
  if (is_worth_keeping(station)) handle.stations.give_back(std::move(station));
}

/// A station for each thread of one batch. Make it and give it back while the GIL is held.
class BatchStations {
 public:
  BatchStations(TokenizerHandle& handle, std::size_t threads)
      : handle_(handle),
        alone_(threads == 1 ? handle.stations.take() : nullptr),
        groups_(threads == 1 ? 0 : SharedCache::count_for(threads)) {
    for (std::unique_ptr<StationGroup>& group : groups_) {
      group = handle.station_groups.take();
      if (!group) group = std::make_unique<StationGroup>();
    }
  }

  std::size_t cache_count() const { return std::max<std::size_t>(groups_.size(), 1); }

  Station& operator[](unsigned thread) {
    StationGroup* const group =
        groups_.empty() ? nullptr : groups_[thread / SharedCache::most_encoders].get();
    std::unique_ptr<Station>& station =
        group != nullptr ? group->stations[thread % SharedCache::most_encoders] : alone_;
    if (!station)
      station = std::make_unique<Station>(handle_.tokenizer, group != nullptr ? group->cache : nullptr);
    return *station;
  }

  void give_back() {
    python::give_back(handle_, std::move(alone_));
    for (std::unique_ptr<StationGroup>& group : groups_) {
      for (std::unique_ptr<Station>& station : group->stations) {
        if (!is_worth_keeping(station)) station.reset();
      }
      handle_.station_groups.give_back(std::move(group));
    }
  }

 private:
  TokenizerHandle& handle_;
  std::unique_ptr<Station> alone_;
  std::vector<std::unique_ptr<StationGroup>> groups_;
};

/// The station that holds the text's ids.
std::unique_ptr<Station> encode_one(TokenizerHandle& handle, nb::handle string) {
  const Text text(string);
  std::unique_ptr<Station> station = handle.stations.take();
  if (!station) station = std::make_unique<Station>(handle.tokenizer);
  {
    std::optional<nb::gil_scoped_release> release;
    if (text.length() >= short_text) release.emplace();
    station->texts.clear();
    text.append_utf8(station->texts.bytes);
    station->texts.end_text();
    station->encoder.encode(station->texts, station->ids);
  }
  return station;
}

/// Parsing takes ten times as long as a small batch, so the last answer is kept. It is valid while the GIL is
/// held.
const JobOptions& batch_options(Arguments given) {
  static Arguments last;
  static JobOptions options(JobKind::encode);
  if (given != last) {
    JobOptions parsed(JobKind::encode);
    parsed.table().set(given);
    options.threads = parsed.threads;
    last = std::move(given);
  }
  return options;
}

/// The tuple keeps its strings alive while other threads run.
nb::tuple encode_batch(TokenizerHandle& handle, const nb::tuple& strings, bool framed, nb::handle arguments) {
  std::vector<Text> texts;
  texts.reserve(strings.size());
  std::vector<std::size_t> task_starts{0};
  std::uint64_t characters = 0;
  std::uint64_t expected_ids = 0;
  std::size_t in_task = 0;
  for (const nb::handle string : strings) {
    if (in_task >= task_characters) {
      task_starts.push_back(texts.size());
      in_task = 0;
    }
    in_task += texts.emplace_back(string).length() + 1;
    characters += texts.back().length();
    // Generous, since growing copies all. GPT-2 needs two ids for a Chinese character.
    expected_ids += texts.back().length() * (texts.back().is_ascii() ? 1 : 2);
  }
  const std::size_t task_count = task_starts.size();
  task_starts.push_back(texts.size());

  const JobOptions& options = batch_options(arguments_from(arguments));
  const auto threads =
      static_cast<unsigned>(task_count == 1 ? 1 : std::min<std::size_t>(task_count, thread_count(options)));
  BatchStations stations(handle, threads);
  IdRows rows(*handle.tokenizer, framed, expected_ids);

  const auto encode_task = [&](Station& station, std::size_t task, IdBatch& ids) {
    station.texts.clear();
    for (std::size_t index = task_starts[task]; index < task_starts[task + 1]; ++index) {
      texts[index].append_utf8(station.texts.bytes, index);
      station.texts.end_text();
    }
    station.encoder.expect(characters / stations.cache_count());
    station.encoder.encode(station.texts, ids);
  };
  {
    std::optional<nb::gil_scoped_release> release;
    if (characters + texts.size() >= short_text) release.emplace();
    if (task_count == 1) {
      encode_task(stations[0], 0, stations[0].ids);
      rows.append(stations[0].ids);
    } else {
      std::size_t next = 0;
      auto checked_at = std::chrono::steady_clock::now();
      ordered_map<std::size_t, IdBatch>(
          threads, [&](std::size_t& task) { return (task = next++) < task_count; },
          [&](unsigned thread, std::size_t task, IdBatch& ids) {
            encode_task(stations[thread], task, ids);
            // Thread 0 is the caller's, and so the one that gets Ctrl-C.
            if (thread != 0 || std::chrono::steady_clock::now() - checked_at < signal_pause) return;
            const nb::gil_scoped_acquire acquire;
            check_signals();
            checked_at = std::chrono::steady_clock::now();
          },
          [&](const IdBatch& ids) { rows.append(ids); });
    }
  }
  stations.give_back();
  return rows.take();
}

/// Ids, spans in code points, and word numbers.
nb::tuple align(TokenizerHandle& handle, nb::handle string) {
  const Text text(string);
  std::unique_ptr<Aligner> aligner = handle.aligners.take();
  std::vector<AlignedToken> tokens;
  Buffer<std::uint32_t> characters_before;
  {
    std::optional<nb::gil_scoped_release> release;
    if (text.length() >= short_text) release.emplace();
    if (!aligner) aligner = std::make_unique<Aligner>(handle.tokenizer);
    Bytes bytes;
    text.append_utf8(bytes);
    tokens = aligner->align(bytes_of(bytes));
    characters_before.push_back(0);
    for (const char byte : bytes)
      characters_before.push_back(characters_before.back() + (unicode::is_continuation(byte) ? 0 : 1));
  }
  handle.aligners.give_back(std::move(aligner));
  const Array ids(DataType::int32, tokens.size());
  const Array spans(DataType::int32, tokens.size(), 2);
  const Array words(DataType::int32, tokens.size());
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    ids.as<TokenId>()[index] = tokens[index].id;
    spans.as<std::uint32_t>()[2 * index] = characters_before[tokens[index].begin];
    spans.as<std::uint32_t>()[2 * index + 1] = characters_before[tokens[index].end];
    words.as<std::uint32_t>()[index] = tokens[index].word;
  }
  return nb::make_tuple(ids.object, spans.object, words.object);
}

/// A download or a pipe cannot be stopped, so on Ctrl-C it is left to end by itself.
TokenizerHandle* load(const nb::bytes& source, nb::handle pairs) {
  const auto work = [path = string_of(source), arguments = arguments_from(pairs)] {
    return std::make_unique<TokenizerHandle>(find_tokenizer(path), arguments);
  };
  std::error_code ignored;
  if (const auto status = std::filesystem::status(string_of(source), ignored);
      is_regular_file(status) || is_directory(status)) {
    const nb::gil_scoped_release release;
    return work().release();
  }
  std::packaged_task<std::unique_ptr<TokenizerHandle>()> task(work);
  auto loaded = task.get_future();
  std::thread(std::move(task)).detach();
  const auto is_ready = [&] {
    const nb::gil_scoped_release release;
    return loaded.wait_for(signal_pause) == std::future_status::ready;
  };
  while (!is_ready()) check_signals();
  return loaded.get().release();
}

TokenizerHandle* from_files(const nb::bytes& chosen, const nb::dict& contents, nb::handle pairs) {
  TokenizerFiles files{"", string_of(chosen)};
  for (const auto [name, content] : contents)
    files.contents[string_of(nb::cast<nb::bytes>(name))] = string_of(nb::cast<nb::bytes>(content));
  const Arguments arguments = arguments_from(pairs);
  const nb::gil_scoped_release release;
  return new TokenizerHandle(std::move(files), arguments);
}

nb::tuple files_of(const TokenizerHandle& handle) {
  nb::dict contents;
  for (const auto& [name, content] : handle.files.contents) contents[bytes_from(name)] = bytes_from(content);
  return nb::make_tuple(bytes_from(handle.files.chosen), contents);
}

nb::bytes compile(const TokenizerHandle& handle, nb::handle pairs) {
  const TokenizerOptions options = TokenizerOptions::parse(arguments_from(pairs));
  return bytes_from([&] {
    const nb::gil_scoped_release release;
    return compile_tokenizer(handle.files, options);
  }());
}

nb::dict special_ids(const TokenizerHandle& handle) {
  nb::dict ids;
  for (const Role role : all_roles) {
    if (const std::optional<TokenId> id = handle.tokenizer->find_role(role))
      ids[text_from(name_of(role))] = *id;
  }
  return ids;
}

nb::object id_of(const TokenizerHandle& handle, const nb::bytes& token) {
  const std::optional<TokenId> id = handle.tokenizer->id_of(string_of(token));
  return id ? nb::cast(*id) : nb::none();
}

nb::object token_of(const TokenizerHandle& handle, TokenId id) {
  const std::optional<std::string_view> token = handle.tokenizer->token_of(id);
  return token ? nb::object(bytes_from(*token)) : nb::none();
}

}  // namespace

nb::object encode(TokenizerHandle& handle, nb::handle string, bool framed) {
  std::unique_ptr<Station> station = encode_one(handle, string);
  const Array ids(DataType::int32, station->ids.lengths[0] + frame_length(*handle.tokenizer, framed));
  write_row(*handle.tokenizer, bytes_of(station->ids.ids), framed, ids.as<TokenId>());
  give_back(handle, std::move(station));
  return ids.object;
}

nb::object encode_to_list(TokenizerHandle& handle, nb::handle string, bool framed) {
  const Tokenizer& tokenizer = *handle.tokenizer;
  std::unique_ptr<Station> station = encode_one(handle, string);
  const std::size_t length = station->ids.lengths[0] + frame_length(tokenizer, framed);
  nb::object list = nb::steal(PyList_New(static_cast<Py_ssize_t>(length)));
  if (!list.is_valid()) throw nb::python_error();
  PyObject** items = PySequence_Fast_ITEMS(list.ptr());
  const auto append = [&items](auto ids) {
    for (const TokenId id : ids) {
      *items = PyLong_FromLong(id);
      if (*items++ == nullptr) throw nb::python_error();
    }
  };
  if (framed) append(tokenizer.template_prefix());
  with_ids(bytes_of(station->ids.ids), id_bytes(tokenizer), append);
  if (framed) append(tokenizer.template_suffix());
  give_back(handle, std::move(station));
  return list;
}

TokenizerHandle::TokenizerHandle(TokenizerFiles its_files, const Arguments& arguments)
    : files(std::move(its_files)), tokenizer(Tokenizer::load(files, TokenizerOptions::parse(arguments))) {}

IdRows::IdRows(const Tokenizer& tokenizer, bool framed, std::uint64_t expected_ids)
    : tokenizer_(tokenizer), framed_(framed) {
  // A small result is sized exactly by its one batch.
  constexpr std::uint64_t most_expected = std::uint64_t{1} << 29;
  if (expected_ids > task_characters) ids_.reserve(std::min(expected_ids, most_expected) * sizeof(TokenId));
  append_value(offsets_, std::int64_t{0});
}

void IdRows::append(const IdBatch& batch) {
  const unsigned width = id_bytes(tokenizer_);
  const std::size_t frame = frame_length(tokenizer_, framed_);
  std::string_view rest = bytes_of(batch.ids);
  std::size_t end = ids_.size() / sizeof(TokenId);
  ids_.extend((rest.size() / width + frame * batch.lengths.size()) * sizeof(TokenId));
  auto* ids = reinterpret_cast<TokenId*>(ids_.data());
  if (frame == 0) write_row(tokenizer_, rest, false, ids + end);
  for (const std::size_t length : batch.lengths) {
    if (frame > 0) write_row(tokenizer_, rest.substr(0, length * width), true, ids + end);
    rest.remove_prefix(length * width);
    end += length + frame;
    append_value(offsets_, static_cast<std::int64_t>(end));
  }
}

nb::tuple IdRows::take() {
  return nb::make_tuple(array_owning(DataType::int32, std::move(ids_)),
                        array_owning(DataType::int64, std::move(offsets_)));
}

void bind_tokenizer(nb::module_& module) {
  using Handle = const TokenizerHandle&;
  nb::class_<TokenizerHandle> tokenizer(module, "Tokenizer");
  tokenizer.def_static("load", load)
      .def_static("from_files", from_files)
      .def("files", files_of)
      .def("compile", compile)
      .def("size", [](Handle handle) { return handle.tokenizer->size(); })
      .def("description", [](Handle handle) { return text_from(handle.tokenizer->description()); })
      .def("fingerprint", [](Handle handle) { return text_from(handle.tokenizer->fingerprint()); })
      .def("special_ids", special_ids)
      .def("padding_id", [](Handle handle) { return padding_id(*handle.tokenizer); })
      .def("is_special", [](Handle handle, TokenId id) { return handle.tokenizer->is_special(id); })
      .def("id_of", id_of)
      .def("token_of", token_of)
      .def("encode_batch", encode_batch)
      .def("align", align, nb::arg().none());
  bind_decoding(module, tokenizer);
  bind_codec(module);
}

}  // namespace tokenloom::python
