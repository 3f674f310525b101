#include "train/evaluator.h"

#include "net/vision/region_proposal.h"

#include <mutex>

namespace cnm {
namespace {

constexpr size_t photosPerSearch = 16;

CiderD ciderOf(const DataSet& data)
{
    std::vector<std::vector<Words>> corpus;
    std::ranges::transform(data.corpus, std::back_inserter(corpus), tokeniseAll);
    return CiderD(corpus);
}

} // namespace

Evaluator::Evaluator(const Path& data, const Path& features, Split split)
    : m_folder(features / splitName(split)), m_features(requireFeatureCache(m_folder)),
      m_data(readCoco(data, split, Boxes::Skip)), m_cider(ciderOf(m_data))
{
    std::erase_if(m_data.images, [this](const CaptionedImage& image) { return !m_features.images.contains(image.id); });
    if (m_data.images.empty()) {
        throw FileError(m_folder,
                        "none of its features belong to the " + splitName(split) + " images of " + data.string());
    }
}

Evaluation Evaluator::score(const Model& model, const CaptionOptions& options, const Edits& edits,
                            const Workers& workers, const Monitor& monitor) const
{
    if (m_features.origin.backbone != model.input.backbone) {
        throw FileError(m_folder, "it holds features of " + m_features.origin.backbone + ", but the model reads " +
                                      model.input.backbone);
    }
    const auto& images = m_data.images;
    std::vector<Trace> traces(images.size());
    std::mutex mutex;
    int64_t done = 0;
    workers.run((images.size() + photosPerSearch - 1) / photosPerSearch, [&](size_t group) {
        const size_t first = group * photosPerSearch;
        std::vector<CaptionTask> tasks;
        for (size_t index = first; index < std::min(images.size(), first + photosPerSearch); ++index) {
            tasks.push_back({chosenRegions(m_features.images.at(images[index].id), model.settings.regions), edits});
        }
        std::ranges::move(captionRegions(model, tasks, options), &traces[first]);
        const std::scoped_lock lock(mutex);
        monitor.progress({"Captioning", done += std::ssize(tasks), std::ssize(images)});
    });

    Evaluation result{.corpusImages = m_data.corpus.size()};
    const auto count = static_cast<double>(images.size());
    double meanSquare = 0;
    for (size_t index = 0; index < images.size(); ++index) {
        const Trace& trace = traces[index];
        const double cider = m_cider.score(trace.wordTexts(), tokeniseAll(images[index].captions));
        result.captions.emplace_back(images[index].id, trace.caption());
        result.ciderD += cider / count;
        meanSquare += cider * cider / count;
        result.meanWords += static_cast<double>(trace.words.size()) / count;
        result.explanation.add(trace);
    }
    result.ciderDError =
        std::sqrt(std::max(0.0, meanSquare - (result.ciderD * result.ciderD)) / std::max(1.0, count - 1));
    return result;
}

Evaluation evaluate(const EvaluationJob& job, const Monitor& monitor)
{
    const Compute compute = openCompute(job.compute);
    monitor.message("Running on the " + compute.description());
    const Model model = Model::read(TensorFile(job.model), compute.device);
    const Tagger tagger = Tagger::load(job.tagger);
    return Evaluator(job.data, job.features, job.split)
        .score(model, {job.beamWidth, &tagger, monitor.stop}, job.edits, Workers(compute), monitor);
}

} // namespace cnm
