#include "train/loop/run_watcher.h"

#include "base/json/json.h"

namespace cnm::inline train {
namespace {

constexpr size_t watchedPhotos = 128;
constexpr size_t samplePhotos = 4;

} // namespace

RunWatcher::RunWatcher(const DataSource& data, const Path& features, const TrainingSet& set, const Recipe& recipe,
                       const Tagger& tagger, const Workers& workers)
    : m_tagger(tagger), m_workers(workers), m_trainingPhotos(set.somePhotos),
      m_beamWidth(recipe.training.keepBest ? defaultBeamWidth : 1)
{
    FeatureCache cache(features / splitName(Split::Dev));
    if (cache.size() == 0) {
        return;
    }
    const auto images = m_dev.emplace(readDataSet(data, Split::Dev, Boxes::Skip), cache).images();
    if (recipe.training.keepBest) {
        const auto watched = images.first(std::min(images.size(), watchedPhotos));
        m_heldOutLoss.emplace(DataSet{{watched.begin(), watched.end()}}, std::move(cache), set.vocabulary, recipe,
                              tagger, workers);
    }
}

void RunWatcher::replaceFeatures(Evaluator::FeatureReplacer replacer)
{
    if (m_dev) {
        m_dev->replaceFeatures(std::move(replacer));
    }
}

RunProgress RunWatcher::emptyProgress(const Model& model, int64_t totalSteps) const
{
    RunProgress progress{.model = model.settings.name, .totalSteps = totalSteps, .trainingPhotos = m_trainingPhotos};
    if (m_dev) {
        progress.watchedPhotos = std::min(m_dev->images().size(), watchedPhotos);
        for (const CaptionedImage& image : m_dev->images().first(std::min(progress.watchedPhotos, samplePhotos))) {
            progress.samples.push_back({image.photo, image.captions.front()});
        }
    }
    return progress;
}

CurvePoint RunWatcher::curvePoint(const Model& model, int64_t step, const LossSums& sums, const Model* writer) const
{
    CurvePoint point{step, sums.language / sums.tokens};
    if (model.settings.architecture.hasController()) {
        point.linguisticLoss = sums.linguistic / sums.tokens;
    }
    if (m_heldOutLoss) {
        point.heldOutLoss = m_heldOutLoss->of(model, m_workers);
    }
    if (m_dev) {
        const auto captions =
            m_dev->plainCaptions(writer != nullptr ? *writer : model, watchedPhotos, m_beamWidth, m_workers);
        if (m_dev->hasCider()) {
            point.ciderD = sumOf(m_dev->scoresOf(captions)).scores()[ciderIndex];
        }
        std::transform(captions.begin(), captions.begin() + std::min<ptrdiff_t>(std::ssize(captions), samplePhotos),
                       std::back_inserter(point.captions), joinWords);
    }
    return point;
}

Json RunWatcher::epochRecord(const Model& model, const LossSums& sums) const
{
    Json record = {{"language_loss", sums.language / sums.tokens}, {"linguistic_loss", sums.linguistic / sums.tokens}};
    if (sums.rewardedPhotos > 0) {
        record["reward"] = sums.reward / sums.rewardedPhotos;
    }
    if (m_dev) {
        const auto [captions, explanation] = m_dev->caption(model, {.options = {.tagger = &m_tagger}}, m_workers, {});
        const auto scores = sumOf(m_dev->scoresOf(captions)).scores();
        record["dev"] = {{"cider_d", m_dev->hasCider() ? Json(scores[ciderIndex]) : Json()},
                         {"bleu4", scores[bleu4Index]},
                         {"module_agreement", orNull(explanation.moduleAgreement.rate())},
                         {"attends_to_named_object", orNull(explanation.attendsToNamedObject.rate())},
                         {"example", textOfWords(captions.front())}};
    }
    return record;
}

} // namespace cnm::inline train
