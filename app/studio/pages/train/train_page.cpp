#include "studio/pages/train/train_page.h"

#include "studio/pages/train/run_form.h"
#include "studio/pages/train/run_list.h"
#include "studio/pages/train/sample_captions.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>

namespace cnm::inline studio_pages {
namespace {

using State = TrainingRun::State;

constexpr int sidePanelWidth = 310;
constexpr int progressSteps = 1000;

/// In the order of the charts.
std::array<std::optional<double>, 3> figuresOf(const CurvePoint& point)
{
    return {point.languageLoss, point.linguisticLoss, point.ciderD ? std::optional(100 * *point.ciderD) : std::nullopt};
}

QLabel* footnote(const QString& text)
{
    auto* label = new QLabel(text);
    label->setFont(sizedFont(label->font(), 11));
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setWordWrap(true);
    return label;
}

} // namespace

TrainPage::TrainPage(Workspace& workspace)
    : Page(workspace, tr("Train"), tr("Closing the window pauses a run · point at a chart for its values")),
      m_form(new RunForm), m_runs(new RunList(workspace.runsFolder)), m_notice(new NoticeBar), m_title(new QLabel),
      m_status(new QLabel), m_progress(new QProgressBar), m_pause(new QPushButton(tr("Pause"))),
      m_explain(new QPushButton(tr("Open in Explain"))), m_remove(new QPushButton(tr("Remove"))),
      m_ciderNote(footnote({})), m_samples(new SampleCaptions)
{
    m_notice->setObjectName("trainNotice");
    connect(&workspace, &Workspace::trainingRequested, this, [this](const Path& table) {
        Q_EMIT showRequested();
        m_form->setData(table);
    });
    auto* centre = new QVBoxLayout;
    centre->addWidget(m_notice);
    centre->addWidget(layOutStatus());
    centre->addLayout(layOutCharts(), 4);
    centre->addWidget(new Card(tr("Captions of held-out photos, by how far the run had come"), m_samples), 5);
    auto* content = new QWidget;
    withoutMargins<QVBoxLayout>(this)->addWidget(scrolling(content));
    auto* layout = new QHBoxLayout(content);
    layout->setContentsMargins(10, 8, 10, 0);
    layout->setSpacing(8);
    layout->addLayout(layOutRuns());
    layout->addLayout(centre, 1);

    connect(m_form, &RunForm::startRequested, this, [this](const RunPlan& plan) {
        m_notice->hide();
        m_notice->attempt([&] {
            if (std::error_code ignored; !std::filesystem::exists(plan.data, ignored)) {
                throw FileError(plan.data, "there is no such file or folder");
            }
            m_runs->create(plan).resume();
        });
    });
    connect(m_pause, &QPushButton::clicked, this, [this] {
        TrainingRun& run = *m_runs->currentRun();
        run.isBusy() ? run.pause() : run.resume();
    });
    connect(m_explain, &QPushButton::clicked, this, [this] {
        Q_EMIT this->workspace().modelRequested(m_runs->currentRun()->name(), m_runs->currentRun()->model());
    });
    connect(m_remove, &QPushButton::clicked, this, &TrainPage::confirmRemoval);
    connect(m_runs, &RunList::runChanged, this, &TrainPage::showStatus);
    connect(m_runs, &RunList::curvesChanged, this, &TrainPage::showCurves);
    showStatus();
    showCurves();
}

TrainPage::~TrainPage()
{
    m_runs->disconnect(this); // The list reports its own emptying, when the other children may be gone.
}

QLayout* TrainPage::layOutRuns()
{
    auto* add = new QPushButton(tr("Add…"));
    add->setToolTip(tr("Watch the folder of a run from cnm train"));
    connect(add, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Add a Run")); !folder.isEmpty()) {
            m_notice->hide();
            m_notice->attempt([&] { m_runs->link(folder.toStdString()); });
        }
    });
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(add);
    buttons->addWidget(m_remove);
    auto* runs = new Card(tr("Runs. Tick some to compare their curves"), m_runs);
    runs->stack().addLayout(buttons);
    auto* column = new QVBoxLayout;
    for (const auto& [card, stretch] : {std::pair(new Card(tr("New run"), m_form), 0), std::pair(runs, 1)}) {
        card->setFixedWidth(sidePanelWidth);
        column->addWidget(card, stretch);
    }
    return column;
}

QWidget* TrainPage::layOutStatus()
{
    m_title->setFont(sizedFont(font(), 18, QFont::DemiBold));
    m_status->setObjectName("runStatus");
    m_status->setWordWrap(true);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(6);
    auto* grid = new QGridLayout;
    for (int row = 0; QLabel* label : {m_title, m_status}) {
        label->setTextFormat(Qt::PlainText);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid->addWidget(label, row++, 0);
    }
    for (int column = 1; QPushButton* button : {m_pause, m_explain}) {
        button->setMinimumSize(110, 32);
        grid->addWidget(button, 0, column++, 2, 1);
    }
    grid->setColumnStretch(0, 1);
    auto* card = new Card;
    card->stack().addLayout(grid);
    card->stack().addWidget(m_progress);
    return card;
}

QLayout* TrainPage::layOutCharts()
{
    auto* row = new QHBoxLayout;
    for (size_t index = 0;
         const auto& [title, note] :
         {std::pair(tr("Language loss"), footnote(tr("Surprise at each true word; lower is better"))),
          std::pair(tr("Linguistic loss"), footnote(tr("Surprise at each word's module; lower is better"))),
          std::pair(tr("Validation CIDEr-D"), m_ciderNote)}) {
        m_charts.at(index) = new CurveChart(title);
        auto* card = new Card(title);
        card->stack().addWidget(note);
        card->stack().addWidget(m_charts.at(index++), 1);
        row->addWidget(card, 1);
    }
    return row;
}

void TrainPage::confirmRemoval()
{
    const TrainingRun& run = *m_runs->currentRun();
    QMessageBox question(QMessageBox::Question, tr("Remove the Run"),
                         tr("Move %1 and its model to the trash?").arg(run.name()),
                         QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    if (std::filesystem::is_symlink(run.folder()) || question.exec() == QMessageBox::Yes) {
        m_notice->hide();
        m_notice->attempt([this] { m_runs->removeCurrent(); });
    }
}

void TrainPage::showStatus()
{
    const TrainingRun* run = m_runs->currentRun();
    m_form->setBusy(m_runs->isAnyBusy());
    for (QWidget* widget : std::array<QWidget*, 3>{m_pause, m_explain, m_progress}) {
        widget->setVisible(run != nullptr);
    }
    m_remove->setEnabled(run != nullptr && !run->isBusy());
    if (run == nullptr) {
        m_title->setText(tr("Train a captioner"));
        m_status->setText(tr("Choose data and a model on the left. A run can be paused, and outlives the window."));
        return;
    }
    const State state = run->state();
    const QStringList& warnings = run->warnings();
    if (const QString failure = state == State::Failed ? run->status() : QString();
        std::exchange(m_failure, failure) != failure) {
        failure.isEmpty() ? m_notice->hide() : m_notice->showMessage(failure);
    }
    m_title->setText(run->name());
    m_status->setText((state == State::Failed ? tr("This run has failed.") : run->status()) +
                      (warnings.isEmpty() ? "" : tr(" · %1 unreadable; point here for the list").arg(warnings.size())));
    m_status->setToolTip(warnings.isEmpty() ? plainTooltip(run->status()) : plainTooltip(warnings.join('\n')));
    m_progress->setValue(qRound(progressSteps * run->share()));
    m_pause->setText(run->isBusy() ? tr("Pause") : tr("Resume"));
    m_pause->setVisible(run->hasPlan() && state != State::Finished);
    m_pause->setEnabled(state == State::Working || !m_runs->isAnyBusy());
    m_explain->setEnabled(!run->model().empty());
    m_explain->setToolTip(state == State::Finished ? QString() : tr("Opens the last checkpoint"));
}

void TrainPage::showCurves()
{
    const TrainingRun* current = m_runs->currentRun();
    std::array<QList<CurveChart::Curve>, 3> curves;
    int64_t lastStep = 0;
    for (const auto& [run, style] : m_runs->shownRuns()) {
        lastStep = std::max(lastStep, run->progress().totalSteps);
        for (size_t chart = 0; chart < curves.size(); ++chart) {
            QList<QPointF> points;
            for (const CurvePoint& point : run->progress().curve) {
                if (const auto value = figuresOf(point).at(chart)) {
                    points.emplace_back(static_cast<double>(point.step), *value);
                }
            }
            curves.at(chart).push_back({run->name(), style, run == current, points});
        }
    }
    const RunProgress progress = current != nullptr ? current->progress() : RunProgress();
    const bool hasBegun = !progress.curve.empty();
    const std::array whyEmpty{QString(), tr("This model has no controller"), tr("No photos are held out")};
    for (size_t chart = 0; chart < curves.size(); ++chart) {
        m_charts.at(chart)->setCurves(curves.at(chart), static_cast<double>(lastStep),
                                      hasBegun ? whyEmpty.at(chart) : tr("Nothing yet"));
    }
    m_ciderNote->setText(progress.watchedPhotos > 0
                             ? tr("Greedy, on %1 held-out photos; higher is better").arg(progress.watchedPhotos)
                             : tr("Greedy, on held-out photos; higher is better"));
    m_samples->show(
        progress,
        hasBegun
            ? tr("No photos are held out. That takes twenty captioned photos, or a feature cache with a dev split.")
            : tr("Captions appear here as the model learns."));
}

} // namespace cnm::inline studio_pages
