#include "studio/pages/train/training_run.h"

#include "base/digest.h"
#include "base/resources.h"

namespace cnm::inline studio_pages {
namespace {

bool isThere(const Path& file)
{
    std::error_code ignored;
    return std::filesystem::exists(file, ignored);
}

} // namespace

TrainingRun::TrainingRun(Path folder, QObject* parent) : QObject(parent), m_folder(std::move(folder))
{
    try {
        m_plan = readRunPlan(m_folder);
    } catch (const Error& error) {
        m_failure = error.what();
    }
    readFolder();
    m_watcher.addPath(qText(m_folder));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &TrainingRun::readFolder);

    connect(&m_process, &CnmProcess::progressed, this, [this](const QString& task, qint64 done, qint64 total) {
        m_activity = task;
        m_share = static_cast<double>(done) / static_cast<double>(std::max<qint64>(total, 1));
        Q_EMIT changed();
    });
    connect(&m_process, &CnmProcess::said, this, [this](const QString& message) { m_messages << message; });
    connect(&m_process, &QProcess::finished, this, &TrainingRun::commandEnded);
    connect(&m_process, &CnmProcess::failedToStart, this, [this](const QString& message) {
        m_failure = message;
        Q_EMIT changed();
    });
}

TrainingRun::~TrainingRun()
{
    m_process.disconnect(this);
    m_process.stopAndWait();
}

QString TrainingRun::name() const
{
    const std::string& name = m_plan ? m_plan->name : m_progress.model;
    return qText(name.empty() ? m_folder.filename().string() : name);
}

TrainingRun::State TrainingRun::state() const
{
    if (isBusy() && m_comparing) {
        return State::Evaluating;
    }
    if (isBusy()) {
        return m_isPausing ? State::Pausing : State::Working;
    }
    if (!m_failure.isEmpty()) {
        return State::Failed;
    }
    const bool isAtTheEnd = m_progress.curve.empty() || m_progress.curve.back().step == m_progress.totalSteps;
    return isAtTheEnd && isThere(m_folder / modelFileName) ? State::Finished : State::Paused;
}

QString TrainingRun::status() const
{
    switch (state()) {
    case State::Working:
    case State::Evaluating:
        return m_activity;
    case State::Pausing:
        return tr("Saving a checkpoint…");
    case State::Failed:
        return m_failure;
    case State::Finished:
        if (const CurvePoint* best = bestPointOf(m_progress.curve);
            best != nullptr && best->step < m_progress.totalSteps) {
            return tr("Finished after %1 steps. The model of step %2 did best on the held-out photos, and is kept.")
                .arg(m_progress.totalSteps)
                .arg(best->step);
        }
        return tr("Finished after %1 steps.").arg(m_progress.totalSteps);
    case State::Paused:
        break;
    }
    return hasPlan() ? tr("Paused. Resume continues from the last checkpoint.")
                     : tr("This run belongs to the command line. Its curves follow it live.");
}

double TrainingRun::share() const
{
    if (isBusy() || (m_share > 0 && state() != State::Finished)) {
        return m_share;
    }
    return m_progress.curve.empty() ? 0
                                    : static_cast<double>(m_progress.curve.back().step) /
                                          static_cast<double>(std::max<int64_t>(m_progress.totalSteps, 1));
}

Path TrainingRun::model() const
{
    const Path file =
        m_folder / (state() == State::Finished || state() == State::Evaluating ? modelFileName : checkpointFileName);
    return isThere(file) ? file : Path();
}

Path TrainingRun::start() const
{
    if (Path copy = m_folder / startFolderName / modelFileName; isThere(copy)) {
        return copy;
    }
    const bool hasShippedBase = m_plan && std::ranges::count(shippedModels(), m_plan->base) > 0;
    return hasShippedBase ? findModel(m_plan->base) : Path();
}

std::vector<Path> TrainingRun::somePhotos() const
{
    std::vector<Path> photos;
    std::ranges::transform(m_progress.samples, std::back_inserter(photos), &SamplePhoto::photo);
    if (photos.empty()) {
        photos.assign(m_progress.trainingPhotos.begin(), m_progress.trainingPhotos.end());
    }
    std::erase_if(photos, std::not_fn(isThere));
    return photos;
}

std::shared_ptr<const ModelComparison> TrainingRun::comparison(Photos photos) const
{
    return m_comparisons.at(static_cast<size_t>(photos));
}

std::shared_ptr<const ModelComparison> TrainingRun::largestComparison() const
{
    return std::ranges::max(m_comparisons, {}, [](const auto& made) { return made ? made->photos.size() : 0; });
}

Path TrainingRun::fileOfComparison(Photos photos) const
{
    return m_folder / (photos == Photos::HeldOut ? comparisonFileName : "comparison-on-other-photos.json");
}

void TrainingRun::compareOn(const RunPlan& plan, Photos photos)
{
    if (state() == State::Finished) {
        const Commands commands = commandsToCompare(plan, model(), start(), fileOfComparison(photos));
        m_comparing = photos;
        startCommands(commands);
    }
}

void TrainingRun::resume()
{
    if (m_plan && !isBusy()) {
        m_failure.clear();
        m_comparing.reset();
        try {
            startCommands(commandsOf(*m_plan, m_folder));
        } catch (const Error& error) {
            m_failure = error.what();
            Q_EMIT changed();
        }
    }
}

void TrainingRun::startCommands(const Commands& commands)
{
    m_isPausing = false;
    m_warnings.clear();
    m_commands = {commands.begin(), commands.end()};
    startNextCommand();
}

void TrainingRun::pause()
{
    // A second signal would end the process without saving.
    if (isBusy() && !m_isPausing) {
        m_isPausing = true;
        m_process.terminate();
        Q_EMIT changed();
    }
}

void TrainingRun::readFolder()
{
    try {
        if (RunProgress now = isThere(m_folder / progressFileName) ? readRunProgress(m_folder) : RunProgress();
            now != m_progress) {
            m_progress = std::move(now);
            Q_EMIT curveChanged();
        }
    } catch (const Error& error) {
        m_failure = error.what();
    }
    readComparisons();
    Q_EMIT changed();
}

void TrainingRun::readComparisons()
{
    for (const Photos photos : {Photos::HeldOut, Photos::Other}) {
        const auto index = static_cast<size_t>(photos);
        const uint64_t stamp = stampOfFile(fileOfComparison(photos));
        if (std::exchange(m_stampsOfComparisons.at(index), stamp) == stamp) {
            continue;
        }
        m_comparisons.at(index) = nullptr;
        try {
            if (stamp != 0) {
                m_comparisons.at(index) = std::make_shared<ModelComparison>(readComparison(fileOfComparison(photos)));
                Q_EMIT compared(photos);
            }
        } catch (const Error& error) { // The model is sound, and evaluating makes the file again.
            Q_EMIT comparisonFailed(error.what());
        }
    }
}

void TrainingRun::startNextCommand()
{
    QStringList arguments;
    std::ranges::transform(m_commands.front(), std::back_inserter(arguments), QString::fromStdString);
    m_commands.pop_front();
    m_activity = tr("Reading the data…");
    m_share = 0;
    m_messages.clear();
    m_process.startOnDevice(arguments);
    Q_EMIT changed();
}

void TrainingRun::commandEnded(int exitCode, QProcess::ExitStatus exit)
{
    // `cnm features` fails over one unreadable photo, but reports the cache that it made of the rest.
    const bool madeSomething = !m_process.readAllStandardOutput().isEmpty();
    const bool hasFailed = exitCode != 0 && !madeSomething;
    const QString cause = m_messages.isEmpty() ? tr("cnm failed with status %1").arg(exitCode) : m_messages.back();
    if (m_isPausing) {
        m_commands.clear();
    } else if (m_comparing && (hasFailed || exit == QProcess::CrashExit)) {
        Q_EMIT comparisonFailed(exit == QProcess::CrashExit ? tr("The evaluation was killed or crashed.") : cause);
    } else if (exit == QProcess::CrashExit) {
        m_failure = tr("The training process was killed or crashed. Resume continues from the last checkpoint.");
    } else if (hasFailed) {
        m_failure = cause;
    } else if (!m_commands.empty()) {
        if (exitCode != 0) {
            m_warnings = m_messages.filter(": ");
        }
        startNextCommand();
    }
    readFolder();
}

} // namespace cnm::inline studio_pages
