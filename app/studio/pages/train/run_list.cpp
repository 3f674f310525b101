#include "studio/pages/train/run_list.h"

#include "base/resources.h"
#include "widgets/charts/curve_chart.h"
#include "widgets/controls/controls.h"
#include "widgets/painters/theme.h"

#include <QDir>
#include <QEvent>

namespace cnm::inline studio_pages {
namespace {

constexpr int runRole = Qt::UserRole;
constexpr int styleRole = Qt::UserRole + 1;

QString stateOf(const TrainingRun& run)
{
    const std::array names{run.hasPlan() ? tr("paused") : tr("command line"),
                           tr("working"),
                           tr("pausing"),
                           tr("stopped"),
                           tr("finished"),
                           tr("evaluating")};
    const QString& state = names.at(static_cast<size_t>(run.state()));
    const auto points = [](double raw) { return QString::number(100 * raw, 'f', 0); };
    if (const auto result = run.largestComparison(); result && result->metric == ciderIndex) {
        return tr("%1 · CIDEr-D %2 → %3")
            .arg(state, points(result->rivalScores[ciderIndex]), points(result->scores[ciderIndex]));
    }
    const auto& curve = run.progress().curve;
    const auto cider = curve.empty() ? std::nullopt : curve.back().ciderD;
    return state + (cider ? tr(" · CIDEr-D %1").arg(points(*cider)) : "");
}

} // namespace

RunList::RunList(Path folder) : m_folder(std::move(folder))
{
    setAccessibleName(tr("Runs"));
    makeBare(*this);
    setIconSize({24, 16});
    setSpacing(1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored); // It gives way when the form opens.
    setMinimumHeight(40);
    // A full highlight would hide the colour of the run's curve.
    setStyleSheet("QListView::item:selected { background: rgba(128, 128, 128, 50); color: palette(text); }");
    for (const QFileInfo& run :
         QDir(qText(m_folder)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time | QDir::Reversed)) {
        add(run.filePath().toStdString());
    }
    connect(this, &QListWidget::currentItemChanged, this, &RunList::curvesChanged);
    connect(this, &QListWidget::itemChanged, this, &RunList::curvesChanged);
    connect(this, &RunList::curvesChanged, this, &RunList::runChanged);
}

TrainingRun* RunList::runOf(const QListWidgetItem* item)
{
    return item == nullptr ? nullptr : item->data(runRole).value<TrainingRun*>();
}

std::vector<RunList::Shown> RunList::shownRuns() const
{
    std::vector<Shown> shown;
    for (int row = 0; row < count(); ++row) {
        if (const bool isCurrent = row == currentRow(); isCurrent || item(row)->checkState() == Qt::Checked) {
            shown.insert(isCurrent ? shown.end() : shown.begin(),
                         {runOf(item(row)), item(row)->data(styleRole).toInt()});
        }
    }
    return shown;
}

bool RunList::isAnyBusy() const
{
    return std::ranges::any_of(findChildren<TrainingRun*>(), &TrainingRun::isBusy);
}

Path RunList::unusedFolder(const std::string& name) const
{
    Path folder = m_folder / folderNameOf(name);
    std::error_code ignored;
    for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(folder, ignored)); ++number) {
        folder = m_folder / (folderNameOf(name) + "-run-" + std::to_string(number));
    }
    return folder;
}

TrainingRun& RunList::create(RunPlan plan)
{
    const std::string wanted = plan.name;
    const auto runs = findChildren<TrainingRun*>();
    for (int number = 2; std::ranges::count(runs, qText(plan.name), &TrainingRun::name) > 0; ++number) {
        plan.name = wanted + " (" + std::to_string(number) + ")";
    }
    const Path folder = unusedFolder(wanted);
    writeRunPlan(folder, plan);
    return add(folder);
}

void RunList::link(const Path& runFolder)
{
    const Path link = unusedFolder(readRunProgress(runFolder).model + "-linked");
    std::error_code error;
    std::filesystem::create_directories(m_folder, error);
    std::filesystem::create_directory_symlink(std::filesystem::absolute(runFolder), link, error);
    if (error) {
        throw FileError(link, "cannot be written (" + error.message() + ")");
    }
    add(link);
}

void RunList::removeCurrent()
{
    TrainingRun* run = currentRun();
    QFile folder(qText(run->folder()));
    if (!(std::filesystem::is_symlink(run->folder()) ? folder.remove() : folder.moveToTrash())) {
        throw FileError(run->folder(), "cannot be moved to the trash (" + folder.errorString().toStdString() + ")");
    }
    delete takeItem(currentRow());
    delete run;
    Q_EMIT curvesChanged();
}

TrainingRun& RunList::add(const Path& runFolder)
{
    auto* run = new TrainingRun(runFolder, this);
    auto* item = new QListWidgetItem;
    item->setData(runRole, QVariant::fromValue(run));
    item->setData(styleRole, m_stylesUsed++);
    item->setCheckState(Qt::Checked);
    item->setToolTip(plainTooltip(QFileInfo(qText(runFolder)).canonicalFilePath()));
    describe(*item);
    insertItem(0, item);
    setCurrentItem(item);
    connect(run, &TrainingRun::curveChanged, this, &RunList::curvesChanged);
    connect(run, &TrainingRun::comparisonFailed, this, &RunList::troubled);
    connect(run, &TrainingRun::changed, this, [this, item] {
        describe(*item);
        Q_EMIT runChanged();
    });
    return *run;
}

void RunList::describe(QListWidgetItem& item)
{
    const QSignalBlocker notATick(this);
    item.setText(runOf(&item)->name() + "\n" + stateOf(*runOf(&item)));
    item.setIcon(CurveChart::swatch(item.data(styleRole).toInt(), palette()));
}

void RunList::changeEvent(QEvent* event)
{
    QListWidget::changeEvent(event);
    for (int row = 0; event->type() == QEvent::PaletteChange && row < count(); ++row) {
        describe(*item(row));
    }
}

} // namespace cnm::inline studio_pages
