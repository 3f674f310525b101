#include "train/evaluation/evaluator.h"

#include "base/hash.h"
#include "explain/deletion_check.h"
#include "train/loop/starting_model.h"

#include <mutex>

namespace cnm::inline train {
namespace {

constexpr size_t photosPerSearch = 32;

CiderD ciderOf(const DataSet& data)
{
    std::vector<std::vector<Words>> corpus;
    std::ranges::transform(data.corpus, std::back_inserter(corpus), tokeniseAll);
    return CiderD(corpus);
}

std::optional<int> someObjectOf(const RegionSet& photo, int64_t id)
{
    const auto objects = std::ranges::count(photo.regions, RegionKind::Detected, &Region::kind);
    return objects == 0 ? std::nullopt : std::optional(1 + static_cast<int>((mixBits(id) >> 32) % objects));
}

} // namespace

Evaluator::Evaluator(DataSet data, FeatureCache features)
    : m_data(std::move(data)), m_features(std::move(features)), m_cider(ciderOf(m_data))
{
    m_features.requireFresh(m_data);
    std::erase_if(m_data.images, [this](const CaptionedImage& image) { return !m_features.contains(image.id); });
    if (m_data.images.empty()) {
        throw FileError(m_features.folder(), "none of its features belong to this split of the data");
    }
}

void Evaluator::forEachGroup(const Model& model, size_t count, const Edits& edits, const Workers& workers,
                             const std::function<void(size_t, const std::vector<CaptionTask>&)>& use) const
{
    if (!m_replacer) {
        requireReadable(model, m_features);
    }
    workers.run((count + photosPerSearch - 1) / photosPerSearch, [&](size_t group) {
        const size_t first = group * photosPerSearch;
        std::vector<CaptionTask> tasks;
        for (const CaptionedImage& image : images().subspan(first, std::min(photosPerSearch, count - first))) {
            tasks.push_back({m_features.read(image.id, model.settings.regions), edits});
            if (m_replacer) {
                tasks.back().photo.features = m_replacer(image, tasks.back().photo).to(at::kCPU, at::kHalf);
            }
        }
        use(first, tasks);
    });
}

Evaluator::Captioned Evaluator::caption(const Model& model, const Request& request, const Workers& workers,
                                        const Monitor& monitor) const
{
    Captioned result{std::vector<Words>(images().size())};
    std::mutex mutex;
    int64_t done = 0;
    forEachGroup(model, images().size(), request.edits, workers, [&](size_t index, std::vector<CaptionTask> tasks) {
        for (size_t task = 0; task < tasks.size() && !request.layouts.empty(); ++task) {
            tasks[task].edits.layout = request.layouts[index + task];
        }
        for (size_t task = 0; task < tasks.size() && !request.givenCaptions.empty(); ++task) {
            const Words& given = request.givenCaptions[index + task];
            tasks[task].edits = {.prefix = given, .isExact = !given.empty()};
        }
        for (size_t task = 0; task < tasks.size() && request.describesObjects; ++task) {
            tasks[task].edits.described = someObjectOf(tasks[task].photo, images()[index + task].id);
        }
        const std::vector<Trace> traces = captionRegions(model, tasks, request.options);
        std::vector<WordDeletions> deletions;
        for (size_t task = 0; task < tasks.size() && request.options.measuresAblation; ++task) {
            std::ranges::copy(deletionsOf(model, tasks[task], traces[task], images()[index + task].id),
                              std::back_inserter(deletions));
        }
        const std::scoped_lock lock(mutex);
        for (const WordDeletions& word : deletions) {
            result.explanation.deletion.add(word);
        }
        for (const Trace& trace : traces) {
            result.explanation.add(trace);
            request.onTrace(images()[index], trace);
            result.captions[index++] = singleWords(trace.wordTexts());
        }
        monitor.progress({"Captioning", done += std::ssize(tasks), std::ssize(images())});
    });
    return result;
}

std::vector<Words> Evaluator::plainCaptions(const Model& model, size_t count, size_t beamWidth,
                                            const Workers& workers) const
{
    std::vector<Words> captions(std::min(count, images().size()));
    forEachGroup(model, captions.size(), {}, workers, [&](size_t index, const auto& tasks) {
        for (const auto& best : bestCaptions(model, tasks, beamWidth)) {
            captions[index++] = singleWords(best.entriesOf(0));
        }
    });
    return captions;
}

std::vector<ScoreSums> Evaluator::scoresOf(const std::vector<Words>& captions) const
{
    CaptionSet set{captions};
    for (const CaptionedImage& image : images().first(captions.size())) {
        set.references.push_back(tokeniseAll(image.captions));
    }
    return scoreImages(set, m_cider);
}

std::optional<CaptionReport> Evaluator::report(const std::vector<Words>& captions, ReportOptions options) const
{
    CaptionSet set;
    for (size_t index = 0; index < captions.size(); ++index) {
        const CaptionedImage& image = images()[index];
        if (image.captions.empty()) {
            continue;
        }
        set.candidates.push_back(captions[index]);
        set.references.push_back(tokeniseAll(image.captions));
        if (m_data.hasBoxes) {
            options.annotated.push_back(classesOf(image.objects));
        }
    }
    return set.candidates.empty() ? std::nullopt : std::optional(reportOn(set, m_cider, options));
}

} // namespace cnm::inline train
