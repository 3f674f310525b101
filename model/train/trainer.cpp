#include "train/trainer.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/resources.h"
#include "net/vision/detr.h"
#include "train/checkpoint.h"
#include "train/evaluator.h"
#include "train/losses.h"
#include "train/self_critic.h"

#include <numeric>

namespace cnm {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double warmUpShare = 0.02;

std::string describeData(const TrainingSet& set)
{
    size_t captions = 0;
    for (const TrainingImage& image : set.images) {
        captions += image.captions.size();
    }
    return c10::str(set.images.size(), " images, ", std::ranges::count_if(set.images, &TrainingImage::hasFeatures),
                    " with features, ", captions, " captions, ", set.vocabulary.size(), " words");
}

Model newModel(const TrainingJob& job, const TrainingSet& set, const std::string& backbone, at::Device device)
{
    Model model(job.recipe.model, {Detr::name, backbone, set.featureWidth}, set.vocabulary,
                Parameters(job.recipe.training.seed, device));
    for (const auto& [name, values] : featureStatistics(set)) {
        model.captioner.parameters().at(name).copy_(values);
    }
    return model;
}

class Run {
public:
    Run(const TrainingJob& job, const Monitor& monitor, const Compute& compute, const Tagger& tagger,
        const TrainingSet& set, const std::string& backbone)
        : m_job(job), m_settings(job.recipe.training), m_monitor(monitor), m_tagger(tagger), m_set(set),
          m_workers(compute), m_model(newModel(job, set, backbone, compute.device)),
          m_optimiser(m_model.captioner.parameters(), m_settings),
          m_checkpoint(job.output / "checkpoint.safetensors", trainingIdentity(job.recipe), describeData(set)),
          m_position(m_checkpoint.resume(m_model, m_optimiser))
    {
        if (std::filesystem::exists(job.features / splitName(Split::Dev))) {
            m_dev.emplace(job.data, job.features, Split::Dev);
        }
        if (job.recipe.selfCritical.epochs > 0) {
            m_critic = std::make_unique<SelfCritic>(set, tagger, job.recipe);
        }
        for (int epoch = 0; epoch < epochCount(); ++epoch) {
            const int batch =
                isSelfCritical(epoch) ? job.recipe.selfCritical.imagesPerBatch : m_settings.imagesPerBatch;
            m_epochStarts.push_back(m_epochStarts.back() + ((std::ssize(samplesOf(epoch)) + batch - 1) / batch));
        }
    }

    void finish()
    {
        if (m_position.step > 0) {
            m_monitor.message(c10::str("Resuming at step ", m_position.step, " of ", m_epochStarts.back()));
        }
        save(); // Finds out now, not in an hour, whether the folder can be written.
        for (auto epoch = static_cast<int>(m_position.history.size()); epoch < epochCount(); ++epoch) {
            trainEpoch(epoch);
            closeEpoch(epoch);
        }
        m_model.save(m_job.output / modelFileName);
    }

private:
    [[nodiscard]] int epochCount() const { return m_settings.epochs + m_job.recipe.selfCritical.epochs; }
    [[nodiscard]] bool isSelfCritical(int epoch) const { return epoch >= m_settings.epochs; }

    [[nodiscard]] std::vector<Sample> samplesOf(int epoch) const
    {
        return isSelfCritical(epoch) ? m_critic->planEpoch(epoch) : planEpoch(m_set, m_job.recipe, epoch);
    }

    /// Each stage warms up, and then falls linearly to zero.
    [[nodiscard]] double learningRate(bool selfCritical) const
    {
        const int64_t boundary = m_epochStarts[m_settings.epochs];
        const auto [first, last] =
            selfCritical ? std::pair(boundary, m_epochStarts.back()) : std::pair(int64_t{0}, boundary);
        const double done = (static_cast<double>(m_position.step - first) + 0.5) / static_cast<double>(last - first);
        return (selfCritical ? m_job.recipe.selfCritical.learningRate : m_settings.learningRate) *
               std::min(done / warmUpShare, (1 - done) / (1 - warmUpShare));
    }

    void trainEpoch(int epoch)
    {
        const std::vector<Sample> samples = samplesOf(epoch);
        const int64_t start = m_epochStarts[epoch];
        const int64_t steps = m_epochStarts[epoch + 1] - start;
        while (m_position.step < start + steps) {
            const int64_t index = m_position.step - start;
            trainStep(partOf(samples, index, steps), isSelfCritical(epoch));
            m_monitor.progress({c10::str("Epoch ", epoch + 1, "/", epochCount(), ", loss ",
                                         std::round(100 * m_position.languageLoss / m_position.tokens) / 100),
                                m_position.step, m_epochStarts.back()});
            if (m_monitor.stop.stop_requested()) {
                save();
                throw Cancelled();
            }
            if (Clock::now() - m_lastSave >= m_job.checkpointInterval) {
                save();
            }
        }
    }

    static std::span<const Sample> partOf(std::span<const Sample> samples, int64_t index, int64_t parts)
    {
        return {samples.begin() + (std::ssize(samples) * index / parts),
                samples.begin() + (std::ssize(samples) * (index + 1) / parts)};
    }

    /// Deals the samples out by their captions, so that the workers finish together.
    [[nodiscard]] std::vector<std::vector<Sample>> deal(std::span<const Sample> samples) const
    {
        std::vector<std::vector<Sample>> hands(std::min<size_t>(m_workers.count(), samples.size()));
        std::vector<size_t> loads(hands.size());
        for (const Sample& sample : samples) {
            const auto lightest = static_cast<size_t>(std::ranges::min_element(loads) - loads.begin());
            hands[lightest].push_back(sample);
            loads[lightest] += tokenCount(sample);
        }
        return hands;
    }

    static size_t tokenCount(const Sample& sample)
    {
        return std::transform_reduce(sample.captions.begin(), sample.captions.end(), size_t{0}, std::plus(),
                                     [](const TrainingCaption* caption) { return caption->tokens.size(); });
    }

    /// One worker's part of the loss, summed over its true captions' tokens. `own` gets the parts.
    Tensor crossEntropyLoss(const std::vector<Sample>& hand, uint64_t seed, Losses& own) const
    {
        const at::Device device = m_model.captioner.device();
        const TrainingNoise noise{{m_settings.dropout, scatter(seed), device},
                                  {m_settings.featureDropout, scatter(seed + 1), device}};
        own = computeLosses(m_model.captioner, makeBatch(hand, m_set, m_job.recipe.edits, seed, device), noise);
        return own.language + own.linguistic * m_settings.linguisticWeight + own.grounding * m_settings.groundingWeight;
    }

    Tensor selfCriticalLoss(std::vector<Sample> hand, uint64_t seed, Losses& own) const
    {
        const SelfCriticalSettings& settings = m_job.recipe.selfCritical;
        const auto drawn = m_critic->addDrawnCaptions(hand, m_model, seed);
        // No dropout and no dropped regions: the gradient must be that of the model that drew the captions.
        const EditSettings edits{m_job.recipe.edits.layoutShare, m_job.recipe.edits.muteShare, 0, 0};
        const Batch batch = makeBatch(hand, m_set, edits, seed, m_model.captioner.device());
        own = computeLosses(m_model.captioner, batch, {});
        const Tensor referenceShare = batch.isReference.mean();
        own.linguistic = own.linguistic * referenceShare;
        return own.policy / settings.draws + own.language * settings.referenceWeight +
               (own.linguistic + own.grounding * referenceShare * m_settings.groundingWeight) *
                   settings.linguisticWeight;
    }

    void trainStep(std::span<const Sample> samples, bool selfCritical)
    {
        const auto hands = deal(samples);
        const auto tokens = static_cast<double>(
            std::transform_reduce(samples.begin(), samples.end(), size_t{0}, std::plus(), tokenCount));
        std::vector<std::vector<Tensor>> gradients(hands.size());
        std::vector<Losses> losses(hands.size());
        m_workers.run(hands.size(), [&](size_t hand) {
            const uint64_t seed = scatter(scatter(scatter(m_settings.seed) + m_position.step) + hand);
            const Tensor loss = selfCritical ? selfCriticalLoss(hands[hand], seed, losses[hand])
                                             : crossEntropyLoss(hands[hand], seed, losses[hand]);
            gradients[hand] = m_optimiser.gradientsOf(loss / tokens);
        });
        for (const Losses& own : losses) {
            m_position.languageLoss += own.language.item<double>();
            m_position.linguisticLoss += own.linguistic.item<double>();
        }
        if (!std::isfinite(m_position.languageLoss)) {
            throw FileError(m_job.output,
                            "the loss diverged, so lower learning_rate; the last good checkpoint is kept");
        }
        m_position.tokens += tokens;
        const double rate = learningRate(selfCritical);
        m_optimiser.update(gradients, rate, ++m_position.step, m_workers);
    }

    void closeEpoch(int epoch)
    {
        Json record = {{"epoch", epoch + 1},
                       {"stage", isSelfCritical(epoch) ? "self_critical" : "cross_entropy"},
                       {"step", m_position.step},
                       {"language_loss", m_position.languageLoss / m_position.tokens},
                       {"linguistic_loss", m_position.linguisticLoss / m_position.tokens}};
        if (m_dev) {
            const Evaluation scores = m_dev->score(m_model, {.tagger = &m_tagger}, {}, m_workers, {});
            record["dev"] = {{"cider_d", scores.ciderD},
                             {"module_agreement", scores.explanation.moduleAgreement.rate().value_or(0)},
                             {"attends_to_named_object", scores.explanation.attendsToNamedObject.rate().value_or(0)},
                             {"example", scores.captions.front().second}};
        }
        m_position = {.step = m_position.step, .history = m_position.history};
        m_position.history.push_back(toText(record));
        m_monitor.message(m_position.history.back());
        save();
    }

    void save()
    {
        m_checkpoint.save(m_model, m_optimiser, m_position);
        std::string lines;
        for (const std::string& line : m_position.history) {
            lines += line + "\n";
        }
        writeFileAtomically(m_job.output / "history.jsonl", lines);
        m_lastSave = Clock::now();
    }

    const TrainingJob& m_job;
    const TrainingSettings& m_settings;
    const Monitor& m_monitor;
    const Tagger& m_tagger;
    const TrainingSet& m_set;
    Workers m_workers;
    Model m_model;
    Optimiser m_optimiser;
    Checkpoint m_checkpoint;
    RunPosition m_position;
    std::optional<Evaluator> m_dev;
    std::unique_ptr<SelfCritic> m_critic;
    std::vector<int64_t> m_epochStarts{0}; ///< The step at which each epoch starts, and finally the total.
    Clock::time_point m_lastSave;
};

} // namespace

void train(const TrainingJob& job, const Monitor& monitor)
{
    const Compute compute = openCompute(job.compute);
    monitor.message("Running on the " + compute.description());
    const Tagger tagger = Tagger::load(job.tagger);
    const Path featureFolder = job.features / splitName(Split::Train);
    CachedFeatures features = requireFeatureCache(featureFolder);
    const TrainingSet set = makeTrainingSet(readCoco(job.data, Split::Train), std::exchange(features.images, {}),
                                            tagger, job.recipe, Workers(compute));
    if (std::ranges::none_of(set.images, &TrainingImage::hasFeatures)) {
        throw FileError(featureFolder, "none of its features belong to the training images of " + job.data.string());
    }
    if (set.vocabulary.words().empty()) {
        throw FileError(job.data, "no word occurs often enough, so lower min_word_count in the recipe");
    }
    monitor.message("Training on " + describeData(set));
    Run(job, monitor, compute, tagger, set, features.origin.backbone).finish();
}

} // namespace cnm
