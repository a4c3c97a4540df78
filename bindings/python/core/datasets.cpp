#include "base/concat.hpp"
#include "core/background.hpp"
#include "core/tokenizer.hpp"
#include "job/cache/cache_dataset.hpp"
#include "native/cache_host.hpp"

namespace tokenloom::python {
namespace {

class DatasetHandle {
 public:
  DatasetHandle(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer, MappedDataset dataset)
      : options_(std::move(options)),
        tokenizer_(std::move(tokenizer)),
        dataset_(std::move(dataset)),
        objective_(make_objective(options_, tokenizer_)) {
    will_jump_about(dataset_.tokens().data());
  }

  std::uint64_t size() const { return dataset_.size(); }
  std::uint64_t first_epoch() const { return options_.mlm.epoch; }
  nb::tuple paths() const {
    return nb::make_tuple(bytes_from(dataset_.tokens().path()), bytes_from(dataset_.plan().path()));
  }

  nb::list fields() const {
    nb::list fields;
    for (const Field& field : objective_->layout()) {
      const nb::tuple shape = field.is_scalar()   ? nb::tuple()
                              : field.is_ragged() ? nb::make_tuple(nb::none())
                                                  : nb::make_tuple(field.width);
      fields.append(nb::make_tuple(text_from(field.name), text_from(name_of(field.type)), shape));
    }
    return fields;
  }

  /// Those that are not zero.
  nb::dict statistics() const {
    Counts counts = dataset_.tokens().counts();
    counts += dataset_.plan().counts();
    nb::dict statistics;
    for (std::size_t index = 0; index < counter_names.size(); ++index) {
      if (const std::uint64_t count = counts[static_cast<Counter>(index)])
        statistics[text_from(counter_names[index])] = count;
    }
    return statistics;
  }

  /// For each field its stacked rows; if it is ragged, a pair of those and their lengths.
  nb::list batch(nb::handle sequence, std::uint64_t epoch) {
    const Buffer<std::uint64_t> indices = indices_in(sequence);
    nb::list columns;
    std::vector<MappedDataset::Destination> destinations;
    for (const Field& field : objective_->layout()) {
      const Array rows = field.is_scalar() ? Array(field.type, indices.size())
                                           : Array(field.type, indices.size(), field.width);
      destinations.push_back({rows.data});
      if (field.is_ragged()) {
        const Array counts(DataType::int32, indices.size());
        destinations.back().counts = counts.as<std::uint32_t>();
        columns.append(nb::make_tuple(rows.object, counts.object));
      } else {
        columns.append(rows.object);
      }
    }
    fill(indices, epoch, destinations);
    return columns;
  }

  /// The row, or the scalar, of each field.
  nb::list example(const nb::int_& given, std::uint64_t epoch) {
    const std::uint64_t index = checked_index(PyNumber_AsSsize_t(given.ptr(), nullptr));
    const Layout& layout = objective_->layout();
    std::vector<Array> rows;
    std::vector<std::uint32_t> counts(layout.size());
    std::vector<MappedDataset::Destination> destinations;
    rows.reserve(layout.size());
    destinations.reserve(layout.size());
    for (const Field& field : layout)
      destinations.push_back({rows.emplace_back(field.type, field.width).data, &counts[destinations.size()]});
    fill({&index, 1}, epoch, destinations);
    nb::list values;
    for (std::size_t field = 0; field < layout.size(); ++field) {
      nb::object row = rows[field].object;
      if (layout[field].is_scalar()) row = row[nb::int_(0)];
      if (layout[field].is_ragged()) row = row[nb::slice(counts[field])];
      values.append(row);
    }
    return values;
  }

  void prefetch(nb::handle sequence) const {
    const Buffer<std::uint64_t> indices = indices_in(sequence);
    const nb::gil_scoped_release release;
    for (const std::string_view part : dataset_.bytes_needed(indices)) will_need(part);
  }

 private:
  std::uint64_t checked_index(std::int64_t given) const {
    const std::uint64_t index = static_cast<std::uint64_t>(given) + (given < 0 ? size() : 0);
    if (index >= size())
      throw nb::index_error(concat("there is no example ", given, "; the dataset has ", size()).c_str());
    return index;
  }

  Buffer<std::uint64_t> indices_in(nb::handle sequence) const {
    const Buffer<std::int64_t> given = integers_in(sequence);
    Buffer<std::uint64_t> indices;
    std::ranges::transform(given, indices.extend(given.size()),
                           [this](std::int64_t index) { return checked_index(index); });
    return indices;
  }

  void fill(std::span<const std::uint64_t> indices, std::uint64_t epoch,
            std::span<const MappedDataset::Destination> destinations) {
    std::unique_ptr<MappedDataset::Renderer> renderer = renderers_.take();
    {
      const nb::gil_scoped_release release;
      if (!renderer) {
        renderer = std::make_unique<MappedDataset::Renderer>();
        renderer->objective = make_objective(options_, tokenizer_);
      }
      dataset_.fill(indices, epoch, destinations, *renderer);
    }
    renderers_.give_back(std::move(renderer));
  }

  JobOptions options_;
  std::shared_ptr<const Tokenizer> tokenizer_;
  MappedDataset dataset_;
  std::unique_ptr<Objective> objective_;
  Pool<MappedDataset::Renderer> renderers_;
};

/// `source` gets the host, and gives the dataset.
template <typename Source>
DatasetHandle* dataset_from(nb::handle host, const nb::str& job, nb::handle arguments,
                            const TokenizerHandle& handle, const Source& source) {
  const JobOptions options = JobOptions::parse(job_named(job.c_str()), arguments_from(arguments));
  std::unique_ptr<DatasetHandle> dataset;
  Background(host).run([&](PosixFileSystem& files, const Report& report) {
    PosixCacheHost cache(files, options, handle.tokenizer, report);
    dataset = std::make_unique<DatasetHandle>(options, handle.tokenizer, source(cache, options));
  });
  return dataset.release();
}

DatasetHandle* make_dataset(nb::handle host, const nb::str& job, nb::handle arguments,
                            const TokenizerHandle& handle, bool held_out, const nb::bytes& build) {
  return dataset_from(host, job, arguments, handle,
                      [&, name = string_of(build)](CacheHost& cache, const JobOptions& options) {
                        return cache_dataset(cache, {options, handle.tokenizer, held_out, name});
                      });
}

DatasetHandle* reopen_dataset(nb::handle host, const nb::str& job, nb::handle arguments,
                              const TokenizerHandle& handle, const nb::bytes& tokens, const nb::bytes& plan) {
  const std::array paths = {string_of(tokens), string_of(plan)};
  return dataset_from(host, job, arguments, handle, [&](CacheHost& cache, const JobOptions& options) {
    return MappedDataset::open(cache, paths[0], paths[1], options.id_range(*handle.tokenizer).id_bytes);
  });
}

}  // namespace

void bind_datasets(nb::module_& module) {
  nb::class_<DatasetHandle>(module, "Dataset")
      .def_static("make", make_dataset)
      .def_static("reopen", reopen_dataset)
      .def("size", &DatasetHandle::size)
      .def("first_epoch", &DatasetHandle::first_epoch)
      .def("paths", &DatasetHandle::paths)
      .def("fields", &DatasetHandle::fields)
      .def("statistics", &DatasetHandle::statistics)
      .def("batch", &DatasetHandle::batch)
      .def("example", &DatasetHandle::example)
      .def("prefetch", &DatasetHandle::prefetch);
}

}  // namespace tokenloom::python
