#include "train/loop/trainer.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/resources.h"
#include "captioner/parts.h"
#include "data/held_out.h"
#include "experiment/recipe_files.h"
#include "experiment/run_lock.h"
#include "train/loop/checkpoint.h"
#include "train/loop/epoch_report.h"
#include "train/loop/plateau.h"
#include "train/loop/run_watcher.h"
#include "train/loop/starting_model.h"
#include "train/loop/training_step.h"
#include "train/stages/live_backbone.h"
#include "train/stages/schedule.h"

namespace cnm::inline train {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t samplesForFirstLoss = 128;

/// A loss this many times that of blind guessing does not come back.
constexpr double hopelessLossFactor = 5;

class Run {
public:
    Run(const TrainingJob& job, const Monitor& monitor, const Tagger& tagger, const Workers& workers,
        const TrainingSet& set, Model model, const LiveBackbone* backbone)
        : m_job(job), m_monitor(monitor), m_workers(workers), m_backbone(backbone), m_model(std::move(model)),
          m_optimiser(m_model.captioner.parameters(), job.recipe.training),
          m_schedule(set, job.recipe, tagger, backbone != nullptr ? backbone->forTraining(set) : FeatureMaker()),
          m_watcher(job.data, job.features, set, job.recipe, tagger, workers),
          m_identity{trainingIdentity(job.recipe), set.description(), set.digest},
          m_imagesPerPass(job.recipe.training.imagesPerPass)
    {
        if (job.recipe.training.watchesBleu() && !m_watcher.hasDevSplit()) {
            throw FileError(job.features,
                            "decay_after and stop_after need dev features, so run cnm features --split dev");
        }
    }

    void resume(const TensorFile& checkpoint, bool isTuning)
    {
        if (isTuning && m_backbone != nullptr) {
            startTuning();
        }
        m_position = resumeFrom(checkpoint, m_identity, m_model, m_optimiser);
        m_monitor.message(c10::str("Resuming at step ", m_position.step, " of ", m_schedule.totalSteps()));
    }

    void finish()
    {
        save(); // Finds out now, not in an hour, whether the folder can be written.
        if (m_position.step == 0) {
            addStartingPoint();
        }
        for (size_t epoch = nextEpoch(); epoch < m_schedule.epochs().size(); epoch = nextEpoch()) {
            if (epoch == m_schedule.epochsBeforeSelfCritical() &&
                m_position.step == m_schedule.epochs()[epoch].firstStep) {
                m_model.save(m_job.output / crossEntropyFolderName / modelFileName);
            }
            if (m_schedule.epochs()[epoch].stage->plan().name == std::string_view(backboneStageName) &&
                m_model.tunedBackbone.empty()) {
                startTuning();
            }
            trainEpoch(epoch);
            closeEpoch(epoch);
        }
        if (m_position.step < m_schedule.totalSteps()) {
            publishProgress(m_position.curve.empty() ? m_position.step
                                                     : m_position.curve.back().step); // It stopped early.
        }
        const bool hasBest = stopsEarly() || bestPointOf(m_position.curve) != nullptr;
        (hasBest ? Model::read(TensorFile(bestFile()), at::kCPU) : m_model).save(m_job.output / modelFileName);
    }

private:
    [[nodiscard]] bool stopsEarly() const { return m_job.recipe.training.stopAfter > 0; }
    /// A point costs more in a run that keeps its best.
    [[nodiscard]] int64_t curvePoints() const { return m_job.recipe.training.keepBest ? 20 : 40; }
    void saveAsBest() const { writeTensorFile(bestFile(), m_model.parameters(), m_model.metadata()); }
    [[nodiscard]] Path bestFile() const { return m_job.output / "best.safetensors"; }

    [[nodiscard]] Plateau plateauOf(size_t epoch) const
    {
        return plateauAfter(m_position.history, m_schedule.epochs()[epoch].stage->plan().name, m_job.recipe.training);
    }

    /// Past the rest of a stage that stopped early.
    [[nodiscard]] size_t nextEpoch() const
    {
        if (m_position.history.empty()) {
            return 0;
        }
        const size_t last = Json::parse(m_position.history.back()).at("epoch").get<size_t>() - 1;
        return plateauOf(last).stops ? m_schedule.endOfStage(last) : last + 1;
    }

    void startTuning()
    {
        m_model.tunedBackbone = m_backbone->tunableTensors();
        const auto& epochs = m_schedule.epochs();
        const int64_t firstStep = epochs[epochs.size() - epochs.back().stage->plan().epochs].firstStep;
        m_optimiser.add(m_model.backboneParameters(),
                        m_job.recipe.backboneTuning.learningRate / m_job.recipe.training.learningRate, firstStep);
    }

    void refreshWatcher()
    {
        if (!m_model.tunedBackbone.empty()) {
            m_watcher.replaceFeatures(m_backbone->forEvaluation(m_model));
        }
    }

    /// Saves the epoch if it is the best so far. At the end of a stage, goes back to the best.
    void keepBest(size_t epoch)
    {
        if (plateauOf(epoch).stalledEpochs == 0) {
            saveAsBest();
        }
        if (const size_t next = nextEpoch();
            next == m_schedule.endOfStage(epoch) && next < m_schedule.epochs().size()) {
            const TensorFile best(bestFile());
            for (const auto& [name, tensor] : m_model.captioner.parameters()) {
                tensor.detach().copy_(best.tensor(name, tensor.sizes()));
            }
            m_position.step = m_schedule.epochs()[next].firstStep;
        }
    }

    void trainEpoch(size_t index)
    {
        const Schedule::Epoch& epoch = m_schedule.epochs()[index];
        const std::vector<Sample> samples = epoch.stage->samplesOf(static_cast<int>(index));
        const auto boundary = [&](int64_t step) {
            return samples.begin() + (std::ssize(samples) * (step - epoch.firstStep) / epoch.steps);
        };
        const int decays = plateauOf(index).decays;
        for (int64_t& step = m_position.step; step < epoch.firstStep + epoch.steps;) {
            const LossSums sums = trainingStep(
                m_model, m_optimiser,
                {epoch.stage, {boundary(step), boundary(step + 1)}, step, m_schedule.learningRate(index, step, decays)},
                m_job.recipe.training, m_workers, m_imagesPerPass);
            const double hopeless = hopelessLossFactor * std::log(m_model.vocabulary.size()) * sums.tokens;
            requireSound(sums.language < hopeless);
            m_position.ofEpoch.add(sums);
            m_position.sinceCurvePoint.add(sums);
            ++step;
            if (step * curvePoints() / m_schedule.totalSteps() > (step - 1) * curvePoints() / m_schedule.totalSteps()) {
                addCurvePoint();
            }
            const double loss = m_position.ofEpoch.language / m_position.ofEpoch.tokens;
            m_monitor.progress({c10::str("Epoch ", index + 1, "/", m_schedule.epochs().size(), ", loss ",
                                         std::round(100 * loss) / 100),
                                step, m_schedule.totalSteps()});
            if (m_monitor.stop.stop_requested()) {
                save();
                throw Cancelled();
            }
            if (Clock::now() - m_lastSave >= m_job.checkpointInterval) {
                save();
            }
        }
    }

    /// The captions are the base's own, since the new words of a grown model already sway them.
    void addStartingPoint()
    {
        const Stage& stage = *m_schedule.epochs().front().stage;
        std::vector<Sample> samples = stage.samplesOf(0);
        samples.resize(std::min(samples.size(), samplesForFirstLoss));
        const Path file = m_job.output / startFolderName / modelFileName;
        const auto base = std::filesystem::exists(file)
                              ? std::optional(Model::read(TensorFile(file), m_model.captioner.device()))
                              : std::nullopt;
        m_position.curve = {m_watcher.curvePoint(m_model, 0, measureLosses(m_model, stage, samples, m_workers),
                                                 base ? &*base : nullptr)};
        publishProgress(m_schedule.totalSteps());
    }

    void addCurvePoint()
    {
        requireFiniteWeights();
        refreshWatcher();
        m_position.curve.push_back(
            m_watcher.curvePoint(m_model, m_position.step, std::exchange(m_position.sinceCurvePoint, {})));
        if (bestPointOf(m_position.curve) == &m_position.curve.back()) {
            saveAsBest();
        }
        publishProgress(m_schedule.totalSteps());
    }

    void closeEpoch(size_t index)
    {
        requireFiniteWeights();
        Json record = {
            {"epoch", index + 1}, {"stage", m_schedule.epochs()[index].stage->plan().name}, {"step", m_position.step}};
        refreshWatcher();
        record.update(m_watcher.epochRecord(m_model, std::exchange(m_position.ofEpoch, {})));
        m_position.history.push_back(toText(record));
        m_monitor.message(describeEpoch(record, m_schedule.epochs().size()));
        if (stopsEarly()) {
            keepBest(index);
        }
        save();
    }

    void requireSound(bool isSound) const
    {
        if (!isSound) {
            throw FileError(
                m_job.output,
                "the loss diverged, so start a new run with a lower learning_rate; the last good checkpoint is kept");
        }
    }

    void requireFiniteWeights() const
    {
        for (const auto& [name, tensor] : m_model.parameters()) {
            requireSound(std::isfinite(tensor.detach().sum().item<float>()));
        }
    }

    void publishProgress(int64_t totalSteps) const
    {
        RunProgress progress = m_watcher.emptyProgress(m_model, totalSteps);
        progress.curve = m_position.curve;
        writeRunProgress(m_job.output, progress);
    }

    void save()
    {
        requireFiniteWeights();
        const Clock::time_point start = Clock::now();
        saveCheckpoint(m_job.output / checkpointFileName, m_identity, m_model, m_optimiser, m_position);
        std::string lines;
        for (const std::string& line : m_position.history) {
            lines += line + "\n";
        }
        writeFileAtomically(m_job.output / "history.jsonl", lines);
        publishProgress(m_schedule.totalSteps());
        // The paper's largest model has 3 GB of state. Saving should take at most a tenth of the time.
        m_lastSave = std::max(Clock::now(), start + 10 * (Clock::now() - start) - m_job.checkpointInterval);
    }

    const TrainingJob& m_job;
    const Monitor& m_monitor;
    const Workers& m_workers;
    const LiveBackbone* m_backbone; ///< Null unless the recipe tunes it.
    Model m_model;
    Optimiser m_optimiser;
    Schedule m_schedule;
    RunWatcher m_watcher;
    RunIdentity m_identity;
    BatchLimit m_imagesPerPass;
    RunPosition m_position;
    Clock::time_point m_lastSave;
};

void requireTrainable(const TrainingSet& set, const Path& data)
{
    if (std::ranges::none_of(set.images, &TrainingImage::hasFeatures)) {
        throw FileError(set.features.folder(),
                        "none of its features belong to the training images of " + data.string());
    }
    if (set.vocabulary.words().empty()) {
        throw FileError(data,
                        "no word occurs often enough, so fine-tune a model, or lower min_word_count in the recipe");
    }
}

void trainOn(const Compute& compute, const TrainingJob& job, const Monitor& monitor)
{
    const Workers workers(compute);
    const Tagger tagger = Tagger::load(job.tagger);
    FeatureCache features = FeatureCache::require(job.features / splitName(Split::Train));
    const RunLock lock(job.output);

    // A run that has begun needs nothing of its base any more, which may have changed since.
    std::optional<TensorFile> checkpoint;
    std::optional<Model> base;
    if (std::filesystem::exists(job.output / checkpointFileName)) {
        base = Model::read(checkpoint.emplace(job.output / checkpointFileName), at::kCPU);
    } else if (std::filesystem::exists(job.output / modelFileName)) {
        throw FileError(job.output, "it holds a model that training would replace, so choose another folder");
    } else if (!job.base.empty()) {
        base = Model::read(TensorFile(job.base), at::kCPU);
        if (!base->tunedBackbone.empty()) {
            throw FileError(job.base,
                            "its backbone was fine-tuned, so cached features do not suit it and it cannot be a base");
        }
    }
    requireKnownParts(job.recipe.model.architecture, job.recipe.file);
    TrainingJob settled = job;
    settled.data = splitAsCache(job.data, job.features);
    if (base) {
        requireReadable(*base, features);
        if (!job.base.empty()) {
            Recipe asked = job.recipe;
            asked.file = checkpoint ? Path() : asked.file; // A checkpoint has its model's settings already.
            settled.recipe.model = settingsForFineTuning(*base, asked, job.attention, job.base);
        }
    }

    Architecture& architecture = settled.recipe.model.architecture;
    if (architecture.nameSlots > 0 && !inputOf(features).hasWords()) {
        architecture.nameSlots = 0;
        monitor.message(features.origin().backbone +
                        " features cannot be matched with names, so this model will not copy any");
    }
    if (architecture.readsWords() && (features.origin().backbone != defaultBackbone || !inputOf(features).hasWords())) {
        architecture.habitWidth = 0;
        monitor.message(c10::str("Words can be read only from ", defaultBackbone,
                                 " features, so this model gets the paper's output layer"));
    }

    std::optional<LiveBackbone> backbone;
    if (job.recipe.backboneTuning.epochs > 0) {
        backbone.emplace(features, job.photos, compute);
    }
    DataSet data = readDataSet(settled.data, Split::Train);
    std::ranges::for_each(data.notes, monitor.message);
    const TrainingSet set = makeTrainingSet(std::move(data), std::move(features),
                                            base ? base->vocabulary : Vocabulary(), tagger, settled.recipe, workers);
    requireTrainable(set, job.data.path);
    monitor.message("Training on " + set.description());
    if (base && !checkpoint) {
        base->save(job.output / startFolderName / modelFileName);
    } else if (!checkpoint) { // An earlier try at fine-tuning may have failed here before its first step.
        std::filesystem::remove(job.output / startFolderName / modelFileName);
    }
    Run run(settled, monitor, tagger, workers, set,
            base && !checkpoint ? grownModel(*base, settled.recipe, set, compute.device)
                                : newModel(settled.recipe, set, compute.device),
            backbone ? &*backbone : nullptr);
    if (checkpoint) {
        run.resume(*checkpoint, base && !base->tunedBackbone.empty());
    }
    checkpoint.reset();
    base.reset();
    run.finish();
}

} // namespace

void trainModel(const TrainingJob& job, const Monitor& monitor)
{
    onBestDevice(inFloat32(job.compute), monitor.message,
                 [&](const Compute& compute) { trainOn(compute, job, monitor); });
}

std::optional<Recipe> recipeOfRun(const Path& folder)
{
    const Path file = folder / checkpointFileName;
    return std::filesystem::exists(file) ? std::optional(recipeOf(TensorFile(file))) : std::nullopt;
}

} // namespace cnm::inline train
