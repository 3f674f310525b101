#include "studio/pages/train/training_run.h"

#include "base/resources.h"

namespace cnm::inline studio_pages {
namespace {

constexpr int millisecondsToSave = 5000;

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
    m_watcher.addPath(QString::fromStdString(m_folder));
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
    m_process.terminate();
    m_process.waitForFinished(millisecondsToSave);
}

QString TrainingRun::name() const
{
    const std::string& name = m_plan ? m_plan->name : m_progress.model;
    return QString::fromStdString(name.empty() ? m_folder.filename().string() : name);
}

TrainingRun::State TrainingRun::state() const
{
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
        return m_activity;
    case State::Pausing:
        return tr("Saving a checkpoint…");
    case State::Failed:
        return m_failure;
    case State::Finished:
        return tr("Finished after %1 steps").arg(m_progress.totalSteps);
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
    const Path file = m_folder / (state() == State::Finished ? modelFileName : checkpointFileName);
    return isThere(file) ? file : Path();
}

void TrainingRun::resume()
{
    if (m_plan && !isBusy()) {
        m_isPausing = false;
        m_failure.clear();
        m_warnings.clear();
        try {
            const auto commands = commandsOf(*m_plan, m_folder);
            m_commands = {commands.begin(), commands.end()};
        } catch (const Error& error) {
            m_failure = error.what();
            Q_EMIT changed();
            return;
        }
        startNextCommand();
    }
}

void TrainingRun::pause()
{
    // A second signal would end the process without saving.
    if (state() == State::Working) {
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
    Q_EMIT changed();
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
    if (m_isPausing) {
        m_commands.clear();
    } else if (exit == QProcess::CrashExit) {
        m_failure = tr("The training process was killed or crashed. Resume continues from the last checkpoint.");
    } else if (exitCode != 0 && !madeSomething) {
        m_failure = m_messages.isEmpty() ? tr("cnm failed with status %1").arg(exitCode) : m_messages.back();
    } else if (!m_commands.empty()) {
        if (exitCode != 0) {
            m_warnings = m_messages.filter(": ");
        }
        startNextCommand();
    }
    readFolder();
}

} // namespace cnm::inline studio_pages
