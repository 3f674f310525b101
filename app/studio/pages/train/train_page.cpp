#include "studio/pages/train/train_page.h"

#include "base/plural.h"
#include "studio/pages/train/evaluation_view.h"
#include "studio/pages/train/run_curves.h"
#include "studio/pages/train/run_form.h"
#include "studio/pages/train/run_list.h"
#include "widgets/controls/card.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {
namespace {

using State = TrainingRun::State;

constexpr int sidePanelWidth = 310;
constexpr int progressSteps = 1000;

} // namespace

TrainPage::TrainPage(Workspace& workspace)
    : Page(workspace, tr("Train"), tr("Closing the window pauses a run · point at a chart for its values")),
      m_form(new RunForm), m_runs(new RunList(workspace.runsFolder)), m_notice(new NoticeBar("trainNotice")),
      m_title(new QLabel), m_status(new QLabel), m_progress(new QProgressBar), m_pause(new QPushButton(tr("Pause"))),
      m_explain(new QPushButton(tr("Open in Explain"))),
      m_remove(button(tr("Remove"), this, [this] { confirmRemoval(); })), m_evaluate(new QPushButton(tr("Evaluate"))),
      m_curves(new RunCurves), m_evaluation(new EvaluationView(workspace)), m_views(new QStackedWidget)
{
    connect(&workspace, &Workspace::trainingRequested, this, [this](const Path& table) {
        Q_EMIT showRequested();
        m_form->setData(table);
    });
    auto* centre = stackOf({m_notice, layOutStatus()});
    m_views->addWidget(m_curves);
    m_views->addWidget(m_evaluation);
    centre->addWidget(m_views, 1);
    auto* content = new QWidget;
    withoutMargins<QVBoxLayout>(this)->addWidget(scrolling(content));
    addTo(withMargins<QHBoxLayout>(content, {0, 8, 0, 0}, 8), {layOutRuns(), {centre, 1}});

    connect(m_form, &RunForm::startRequested, this, [this](const RunPlan& plan) {
        m_notice->hide();
        m_notice->attempt([&] { m_runs->create(plan).resume(); });
    });
    const auto complain = [this](const QString& message) { m_notice->showMessage(message); };
    connect(m_form, &RunForm::refused, this, complain);
    connect(m_runs, &RunList::troubled, this, complain);
    connect(m_evaluation, &EvaluationView::troubled, this, complain);
    m_evaluate->setCheckable(true);
    m_evaluate->setToolTip(tr("Set the tuned model beside the one that it started from"));
    connect(m_evaluate, &QPushButton::toggled, m_views, &QStackedWidget::setCurrentIndex);
    connect(m_evaluate, &QPushButton::clicked, this, [this](bool isOn) {
        if (isOn) {
            m_evaluation->evaluateIfNeeded();
        }
    });
    connect(m_pause, &QPushButton::clicked, this, [this] {
        TrainingRun& run = *m_runs->currentRun();
        run.isBusy() ? run.pause() : run.resume();
    });
    connect(m_explain, &QPushButton::clicked, this, [this] {
        const TrainingRun& run = *m_runs->currentRun();
        Q_EMIT this->workspace().modelRequested(run.name(), run.model(), run.somePhotos());
    });
    connect(m_runs, &RunList::runChanged, this, &TrainPage::showStatus);
    connect(m_runs, &RunList::curvesChanged, this, [this] { m_curves->showRuns(*m_runs); });
    showStatus();
    m_curves->showRuns(*m_runs);
}

TrainPage::~TrainPage()
{
    m_runs->disconnect(this); // The list reports its own emptying, when the other children may be gone.
}

QLayout* TrainPage::layOutRuns()
{
    QPushButton* add = button(tr("Add…"), tr("Watch the folder of a run from cnm train"), this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Add a Run")); !folder.isEmpty()) {
            m_notice->hide();
            m_notice->attempt([&] { m_runs->link(folder.toStdString()); });
        }
    });
    auto* buttons = rowOf({add, m_remove});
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
    for (int column = 1; QPushButton* button : {m_pause, m_evaluate, m_explain}) {
        button->setMinimumSize(110, 32);
        grid->addWidget(button, 0, column++, 2, 1);
    }
    grid->setColumnStretch(0, 1);
    auto* card = new Card;
    return card->add({grid, m_progress});
}

void TrainPage::confirmRemoval()
{
    const TrainingRun& run = *m_runs->currentRun();
    const QString text = tr("Move %1 and its model to the trash?").arg(run.name());
    if (std::filesystem::is_symlink(run.folder()) || askWhich(this, tr("Remove the Run"), text, {tr("Remove")}) == 0) {
        m_notice->hide();
        m_notice->attempt([this] { m_runs->removeCurrent(); });
    }
}

void TrainPage::showStatus()
{
    TrainingRun* run = m_runs->currentRun();
    const State state = run != nullptr ? run->state() : State::Paused;
    const bool isComparable = (state == State::Finished || state == State::Evaluating) && !run->start().empty();
    m_evaluate->setVisible(isComparable);
    m_evaluate->setChecked(isComparable && m_evaluate->isChecked());
    m_evaluation->showRun(isComparable ? run : nullptr, m_runs->isAnyBusy());
    m_form->setBusy(m_runs->isAnyBusy());
    for (QWidget* widget : std::array<QWidget*, 3>{m_pause, m_explain, m_progress}) {
        widget->setVisible(run != nullptr);
    }
    m_remove->setEnabled(run != nullptr && !run->isBusy());
    if (run == nullptr) {
        m_title->setText(tr("Train a captioner"));
        m_status->setText(tr("Choose data and a model on the left. A run can be paused, and resumed another day."));
        return;
    }
    const QStringList& warnings = run->warnings();
    if (const QString failure = state == State::Failed ? run->status() : QString();
        std::exchange(m_failure, failure) != failure) {
        failure.isEmpty() ? m_notice->hide() : m_notice->showMessage(failure);
    }
    m_title->setText(run->name());
    m_status->setText(statusText());
    m_status->setToolTip(warnings.isEmpty() ? plainTooltip(run->status()) : plainTooltip(warnings.join('\n')));
    m_progress->setValue(qRound(progressSteps * run->share()));
    const QString stop = state == State::Evaluating ? tr("Cancel") : tr("Pause");
    m_pause->setText(run->isBusy() ? stop : tr("Resume"));
    m_pause->setVisible(run->isBusy() || (run->hasPlan() && state != State::Finished));
    m_pause->setEnabled(run->isBusy() ? state != State::Pausing : !m_runs->isAnyBusy());
    m_explain->setEnabled(!run->model().empty());
    m_explain->setToolTip(run->model().filename() == checkpointFileName ? tr("Opens the last checkpoint") : QString());
}

QString TrainPage::statusText() const
{
    const TrainingRun& run = *m_runs->currentRun();
    QString text = run.state() == State::Failed ? tr("This run has failed.") : run.status();
    if (const auto comparison = run.largestComparison(); comparison && run.state() == State::Finished) {
        text = tr("%1, on %2. %3")
                   .arg(qText(comparison->headline()), qText(counted(comparison->photos.size(), "photo")), text);
    }
    return text +
           (run.warnings().isEmpty() ? "" : tr(" · %1 unreadable; point here for the list").arg(run.warnings().size()));
}

} // namespace cnm::inline studio_pages
