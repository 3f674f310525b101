#include "studio/pages/study/study_page.h"

#include "base/files.h"
#include "base/plural.h"
#include "export/study_export.h"
#include "folder/photo_request.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/study/rating_view.h"
#include "studio/pages/study/results_view.h"
#include "studio/pages/study/study_form.h"
#include "studio/pages/study/study_tables.h"
#include "study/answers_file.h"
#include "study/simulation.h"
#include "study/study_votes.h"
#include "trace/trace_json.h"
#include "widgets/controls/controls.h"

#include <QMessageBox>
#include <QTabWidget>

namespace cnm::inline studio_pages {
namespace {

enum StudyTab : uint8_t { Raters, Results, Items };

QWidget* overButtons(QWidget* table, QLayout* buttons)
{
    auto* page = new QWidget;
    auto* layout = withoutMargins<QVBoxLayout>(page);
    layout->addWidget(table, 1);
    layout->addLayout(buttons);
    return page;
}

QLabel* hintLabel(const QString& text)
{
    QLabel* label = faintLabel(text);
    label->setWordWrap(false);
    return label;
}

QString importAsking(QWidget* parent, StudyStore& study, const Path& file)
{
    try {
        return qText(importAnswers(study, file));
    } catch (const ConflictingAnswers& conflicting) {
        QMessageBox box(
            QMessageBox::Question, StudyPage::tr("Which answers count?"),
            StudyPage::tr("%1: %2. Which answers should count for those items? The others stay in the study too.")
                .arg(qText(file.filename()), qText(conflicting.conflict())),
            QMessageBox::Cancel, parent);
        box.setTextFormat(Qt::PlainText);
        const QPushButton* ofStudy = box.addButton(StudyPage::tr("Those in the Study"), QMessageBox::AcceptRole);
        const QPushButton* ofFile = box.addButton(StudyPage::tr("Those in the File"), QMessageBox::AcceptRole);
        box.setDefaultButton(QMessageBox::Cancel);
        box.exec();
        if (box.clickedButton() != ofStudy && box.clickedButton() != ofFile) {
            return StudyPage::tr("%1 was not imported.").arg(qText(file.filename()));
        }
        return qText(
            importAnswers(study, file, box.clickedButton() == ofFile ? ConflictPolicy::File : ConflictPolicy::Study));
    }
}

} // namespace

StudyPage::StudyPage(Workspace& workspace)
    : Page(workspace, tr("Study"),
           tr("When rating: ← ↓ → or 1 2 3 choose · U undoes · S skips · C comments · + and − zoom")),
      m_service(workspace.service), m_notice(new NoticeBar), m_job(new BackgroundJob(m_notice, this)),
      m_title(plainLabel(tr("A new study"), 17, QFont::DemiBold)), m_views(new QStackedWidget), m_form(new StudyForm),
      m_tabs(new QTabWidget), m_raters(new RaterTable), m_results(new ResultsView), m_items(new ItemTable)
{
    m_notice->setObjectName("studyNotice");
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Parts of the study"));
    m_tabs->addTab(layOutRaters(), tr("Raters"));
    m_tabs->addTab(m_results, tr("Results"));
    m_tabs->addTab(layOutItems(), tr("Items"));
    m_views->addWidget(m_form);
    m_views->addWidget(m_tabs);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 0);
    layout->addWidget(m_bar = layOutBar());
    layout->addWidget(m_notice);
    layout->addWidget(m_views, 1);

    connect(m_form, &StudyForm::createRequested, this, [this] {
        if (m_form->draft().photos.empty() || m_form->draft().systems.size() < 2) {
            m_notice->showMessage(tr("First choose a folder of photos, and add at least two systems."));
        } else if (const auto choice = askWhereToSave(this, tr("Create a Study"), "study", {tr("Study (*.sqlite)")})) {
            create(choice->file);
        }
    });
    connect(m_tabs, &QTabWidget::tabBarClicked, this, &StudyPage::refresh); // Another window may have added votes.
    connect(m_items, &ItemTable::opened, this, &StudyPage::compare);
    const auto exclude = [this](int rater, bool isExcluded) {
        m_votes.conduct[rater].isExcluded = isExcluded;
        m_notice->attempt([&] { m_study ? m_study->setExcluded(rater, isExcluded) : void(); });
        refresh();
    };
    connect(m_raters, &RaterTable::excluded, this, exclude, Qt::QueuedConnection);
}

StudyPage::~StudyPage()
{
    delete m_job;
    delete m_views; // A rating view refers to the study.
}

QWidget* StudyPage::layOutBar()
{
    const auto startNew = [this] {
        m_views->setCurrentWidget(m_form);
        m_title->setText(tr("A new study"));
        m_export->setEnabled(false);
    };
    const auto browse = [this] {
        if (const QString file = QFileDialog::getOpenFileName(
                this, tr("Open a Study or Votes"), {}, tr("Studies and votes (*.sqlite *.csv *.tsv);;All files (*)"));
            !file.isEmpty()) {
            open(file.toStdString());
        }
    };
    const auto simulate = [this] {
        m_study.reset();
        m_votes = simulateVotes({});
        showVotes();
    };
    m_export = button(tr("Export Results…"), this, [this] { exportResults(); });
    m_export->setEnabled(false);
    auto* bar = new QWidget;
    QHBoxLayout* row =
        rowOf({m_title, button(tr("New"), this, startNew), button(tr("Open Study or Votes…"), this, browse),
               button(tr("Simulated Example"), this, simulate), m_export});
    row->setStretch(0, 1);
    row->setContentsMargins({});
    bar->setLayout(row);
    return bar;
}

QWidget* StudyPage::layOutRaters()
{
    const auto import = [this] {
        importAnswerFiles(
            QFileDialog::getOpenFileNames(this, tr("Import Answers"), {}, tr("Answers (*.json);;All files (*)")));
    };
    m_needingStudy = {
        button(
            tr("Rate Here"), this, [this] { rate(); }, tr("The selected rater starts or continues on this computer")),
        button(
            tr("Export Web Pages…"), this, [this] { exportPages(); }, tr("One file for each remote rater")),
        button(tr("Import Answers…"), this, import), button(tr("Relink Photos…"), this, [this] { relink(); })};
    connect(m_raters, &QTreeWidget::itemActivated, this, &StudyPage::rate);
    return overButtons(m_raters,
                       rowOf({m_needingStudy[0], m_needingStudy[1], m_needingStudy[2], m_needingStudy[3], nullptr,
                              hintLabel(tr("Untick a rater to leave them out. Nothing is deleted."))}));
}

QWidget* StudyPage::layOutItems()
{
    return overButtons(
        m_items, rowOf({button(tr("Open in Compare"), this, [this] { m_items->openCurrent(); }), nullptr,
                        hintLabel(tr("Only our models' captions have traces. Votes are summed over the criteria."))}));
}

void StudyPage::create(const Path& file)
{
    const auto work = [service = m_service, file, draft = m_form->draft()](const Monitor& monitor) {
        const auto caption = [&](const ModelChoice& modelChoice, const std::string& name, const Photo& photo) {
            const CaptionRequest request{.photoKey = "study " + std::to_string(photo.image.cacheKey())};
            return service->captionAndWait(modelChoice, {withPhoto(request, name, photo)}, monitor)
                .front()
                .trace.value_or(Trace());
        };
        createStudy(file, draft, caption, monitor);
    };
    m_job->start(tr("Creating the study…"), work, [this, file] { open(file); });
}

bool StudyPage::takes(const Path& path) const
{
    return QStringList{".sqlite", ".csv", ".tsv"}.contains(qText(path.extension()), Qt::CaseInsensitive);
}

void StudyPage::open(const Path& file)
{
    if (m_bar->isHidden()) { // Someone is rating.
        return;
    }
    m_notice->hide();
    m_notice->attempt([&] {
        auto study = StudyStore::isStudy(file) ? std::make_unique<StudyStore>(file) : nullptr;
        m_votes = study ? votesOf(*study) : readVoteTable(file);
        m_study = std::move(study);
        m_source = file;
        showVotes();
        QStringList notes;
        std::ranges::transform(m_votes.notes, std::back_inserter(notes), qText);
        m_notice->showMessages(notes, NoticeBar::Tone::Note);
        Q_EMIT workspace().opened(file);
    });
}

void StudyPage::showVotes()
{
    for (QWidget* control : std::as_const(m_needingStudy)) {
        control->setEnabled(m_study != nullptr);
    }
    m_export->setEnabled(true);
    m_tabs->setTabEnabled(Items, m_study != nullptr);
    m_tabs->setCurrentIndex(m_study ? Raters : Results);
    m_title->setText(qText(m_votes.title).simplified() + " · " + tr("counting…"));
    m_raters->fill(m_votes, {}, m_study.get()); // Rating need not wait for the report.
    m_results->setReport({});
    m_views->setCurrentWidget(m_tabs);
    refresh();
}

void StudyPage::refresh()
{
    m_notice->attempt([this] {
        if (m_study) {
            m_votes = votesOf(*m_study);
            m_items->fill(m_votes, *m_study);
        }
        const auto show = [this, request = ++m_latestReport](const StudyReport& report) {
            if (request == m_latestReport) {
                m_title->setText(qText(report.title).simplified() + " · " + qText(counted(report.votes, "vote")));
                m_raters->fill(m_votes, report, m_study.get());
                m_results->setReport(report);
            }
        };
        inBackground(
            this, [votes = m_votes] { return reportOnVotes(votes); }, show,
            [this](const QString& failure) { m_notice->showMessage(failure); });
    });
}

void StudyPage::rate()
{
    if (!m_study || m_raters->currentRater() < 0) {
        return;
    }
    m_notice->hide();
    m_notice->attempt([this] {
        auto* rating = new RatingView(*m_study, m_raters->currentRater());
        m_views->setCurrentIndex(m_views->addWidget(rating));
        m_bar->hide();
        rating->setFocus();
        Q_EMIT workspace().ratingChanged(true);
        connect(rating, &RatingView::closed, this, [this, rating] {
            rating->deleteLater();
            m_bar->show();
            showVotes();
            Q_EMIT workspace().ratingChanged(false);
        });
    });
}

void StudyPage::exportPages()
{
    const Path folder = QFileDialog::getExistingDirectory(this, tr("A Folder for the Raters' Pages")).toStdString();
    if (folder.empty()) {
        return;
    }
    m_job->start(tr("Writing the pages…"), [file = m_study->file(), folder](const Monitor& monitor) {
        const StudyStore study(file);
        const int raters = study.plan().design.raters;
        for (int rater = 0; rater < raters; ++rater) {
            throwIfStopped(monitor.stop);
            monitor.progress({"Writing the pages", rater, raters});
            exportRaterPage(study, rater, folder);
        }
        monitor.message("Send each rater their own page from " + folder.string() +
                        ", and import the file that they send back.");
    });
}

void StudyPage::importAnswerFiles(const QStringList& files)
{
    QStringList failures;
    QStringList successes;
    for (const QString& file : files) {
        try {
            successes << importAsking(this, *m_study, file.toStdString());
        } catch (const Error& error) {
            failures << error.what();
        }
    }
    m_notice->showMessages(failures + successes,
                           failures.isEmpty() ? NoticeBar::Tone::Success : NoticeBar::Tone::Problem);
    refresh();
}

void StudyPage::exportResults()
{
    const QStringList filters{tr("Report with methods (*.pdf)"), tr("LaTeX tables (*.tex)"),
                              tr("Results for each pair (*.csv)"), tr("All results (*.json)"),
                              tr("Every vote (*.csv)")};
    if (const auto choice = askWhereToSave(this, tr("Export Results"), "results", filters)) {
        refresh();
        m_notice->attempt([&] {
            if (m_votes.votes.empty()) {
                throw FileError(choice->file, "there are no votes yet, so nothing was saved");
            }
            if (std::error_code absent; std::filesystem::equivalent(choice->file, m_source, absent)) {
                throw FileError(choice->file, "the report would replace the votes that it is made from");
            }
            const bool isEveryVote = choice->filter == filters.size() - 1;
            m_job->start(tr("Exporting…"),
                         [isEveryVote, file = choice->file, votes = m_votes](const Monitor& /*monitor*/) {
                             isEveryVote ? writeFileAtomically(file, votesToCsv(votes))
                                         : exportStudyReport(file, reportOnVotes(votes));
                         });
        });
    }
}

void StudyPage::relink()
{
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Where the Photos Are Now"));
        !folder.isEmpty()) {
        m_notice->attempt([&] {
            const int missing = m_study->relink(folder.toStdString());
            missing == 0 ? m_notice->showSuccess(tr("Every photo is found."))
                         : m_notice->showMessage(tr("%1 photos are still missing.").arg(missing));
        });
    }
}

void StudyPage::compare(int photo, int one, int other)
{
    m_notice->attempt([&] {
        const StudyPlan& plan = m_study->plan();
        const QImage image = readPhoto(m_study->locate(photo)).image;
        std::vector<KeptResult> pins;
        QStringList imported;
        for (const int system : {one, other}) {
            if (const std::string json = m_study->traceOf(photo, system); json.empty()) {
                imported << tr("%1 wrote “%2” It was imported, so it has no trace.")
                                .arg(qText(plan.systems[system]), qText(plan.shown[photo][system]));
            } else {
                pins.push_back({qText(plan.systems[system]).simplified() + "\n" + qText(plan.photos[photo].name), image,
                                std::make_shared<const Trace>(parseTrace(json, m_study->file()))});
            }
        }
        if (pins.empty()) {
            m_notice->showMessages(imported, NoticeBar::Tone::Note);
        } else {
            Q_EMIT workspace().compareRequested(pins, imported.join('\n'));
        }
    });
}

} // namespace cnm::inline studio_pages
