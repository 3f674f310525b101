#include "studio/pages/study/study_page.h"

#include "base/files.h"
#include "base/plural.h"
#include "export/study_export.h"
#include "folder/photo_request.h"
#include "studio/common/kept_json.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/study/design/design_view.h"
#include "studio/pages/study/design/study_form.h"
#include "studio/pages/study/rating/link_dialog.h"
#include "studio/pages/study/rating/rating_view.h"
#include "studio/pages/study/results/items_view.h"
#include "studio/pages/study/results/rater_table.h"
#include "studio/pages/study/results/results_view.h"
#include "study/answers_file.h"
#include "study/serving/desk.h"
#include "study/shown_caption.h"
#include "study/simulation.h"
#include "study/study_votes.h"
#include "trace/trace_json.h"

#include <QTimer>

namespace cnm::inline studio_pages {
namespace {

enum StudyTab : uint8_t { Raters, Results, Items, Design };

ModelCaptioner captionerOf(CaptionService* service, const Monitor& monitor)
{
    return [service, &monitor](const ModelChoice& modelChoice, const std::string& name, const Photo& photo) {
        const CaptionRequest request{.photoKey = "study " + std::to_string(photo.image.cacheKey())};
        return captionAndWait(*service, modelChoice, {withPhoto(request, name, photo)}, monitor)
            .front()
            .trace.value_or(Trace());
    };
}

OpenedVotes openVotes(const Path& file)
{
    if (!StudyStore::isStudy(file)) {
        return {std::make_shared<StudyStanding>(readVoteTable(file))};
    }
    const StudyStore study(file);
    return {std::make_shared<StudyStanding>(standingOf(study)), study.reading()};
}

QString importAsking(QWidget* parent, StudyStore& study, const Path& file)
{
    try {
        return qText(importAnswers(study, file));
    } catch (const ConflictingAnswers& conflicting) {
        const QString text = tr("%1: %2. Which answers should count for those items? The others stay in the study too.")
                                 .arg(qText(file.filename()), qText(conflicting.conflict()));
        const int answer =
            askWhich(parent, tr("Which answers count?"), text, {tr("Those in the Study"), tr("Those in the File")});
        if (answer < 0) {
            return tr("%1 was not imported.").arg(qText(file.filename()));
        }
        return qText(importAnswers(study, file, answer == 1 ? ConflictPolicy::File : ConflictPolicy::Study));
    }
}

} // namespace

StudyPage::StudyPage(Workspace& workspace)
    : Page(workspace, tr("Study"), {}), m_service(workspace.service), m_notice(new SavingBar),
      m_title(plainLabel(tr("A new study"), 17, QFont::DemiBold)), m_views(new QStackedWidget),
      m_form(new StudyForm(workspace.runsFolder)), m_tabs(new QTabWidget), m_raters(new RaterTable),
      m_results(new ResultsView), m_items(new ItemsView), m_design(new DesignView), m_link(new LinkDialog(this))
{
    m_notice->setObjectName("studyNotice");
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Parts of the study"));
    m_tabs->addTab(layOutRaters(), tr("Raters"));
    m_tabs->addTab(m_results, tr("Results"));
    m_tabs->addTab(m_items, tr("Items"));
    m_tabs->addTab(m_design, tr("Design"));
    m_views->addWidget(m_form);
    m_views->addWidget(m_tabs);
    addTo(withMargins<QVBoxLayout>(this, {10, 8, 10, 0}), {m_bar = layOutBar(), m_notice, {m_views, 1}});

    connectViews();

    // Answers also come from the link, from the command line and from other windows.
    auto* watch = new QTimer(this);
    connect(watch, &QTimer::timeout, this, [this] {
        if (m_study && m_tabs->isVisible() && !m_reporting.isBusy()) {
            m_notice->attempt([this] {
                if (m_study->catchUp()) {
                    refresh();
                }
            });
        }
    });
    watch->start(std::chrono::seconds(1));
}

void StudyPage::connectViews()
{
    connect(m_form, &StudyForm::createRequested, this, [this] { m_notice->attempt([this] { askToCreate(); }); });
    connect(&workspace(), &Workspace::studyRequested, this, [this](const StudyProposal& proposal) {
        Q_EMIT showRequested();
        showForm();
        m_form->propose(proposal);
        m_notice->showNote(tr("The study draws only from the %1 that the two models were compared on.")
                               .arg(qText(counted(proposal.photos.size(), "photo"))));
    });
    connect(m_items, &ItemsView::comparisonRequested, this, &StudyPage::compare);
    connect(m_items, &ItemsView::wordRequested, this, &StudyPage::explain);
    connect(m_link, &LinkDialog::troubled, this, [this](const QString& text) { m_notice->showMessage(text); });
    const auto exclude = [this](int rater, bool isExcluded) {
        m_standing->votes.excluded.erase(rater);
        if (isExcluded) {
            m_standing->votes.excluded.insert(rater);
        }
        m_notice->attempt([&] {
            if (m_study) {
                m_study->setExcluded(rater, isExcluded);
            }
        });
        refresh();
    };
    connect(m_raters, &RaterTable::excluded, this, exclude, Qt::QueuedConnection);
    connect(m_design, &DesignView::saveRequested, this, [this] {
        m_notice->attempt([this] {
            m_design->saveTo(*m_study);
            m_notice->showSuccess(
                tr("The corrections are saved. Offline pages that you have sent keep their old words."));
            refresh();
        });
    });
    connect(m_design, &DesignView::systemRequested, this, [this](const Path& captions) {
        const auto work = [file = m_study->file(), captions](const Monitor& monitor) {
            StudyStore study(file);
            addSystem(study, {captions.stem(), captions}, {}, 0, {}, monitor);
        };
        m_notice->save(tr("Adding the system…"), work, [this, file = m_study->file()] { open(file); });
    });
    connect(m_design, &DesignView::ratersRequested, this, [this](int count) {
        m_notice->attempt([&] {
            m_study->addRaters(count);
            m_notice->showSuccess(tr("The study now has %1 raters.").arg(m_study->plan().design.raters));
            refresh();
        });
    });
}

void StudyPage::askToCreate()
{
    const StudyDraft draft = m_form->draft();
    if (draft.photos.empty() || draft.systems.size() < 2) {
        throw Error("First choose a folder of photos, and add at least two systems.");
    }
    requireSound(draft.design);
    if (const PowerQuestion question = m_form->powerQuestion(); question.photos > 0 && isFarShortOfPower(question)) {
        const QString text = tr("This study will probably not show a difference, even if there is one.\n\n%1");
        if (askWhich(this, tr("A Small Study"), text.arg(qText(powerAdvice(question))), {tr("Create It Anyway")}) < 0) {
            return;
        }
    }
    if (const auto choice = askWhereToSave(this, tr("Create a Study"), "study", {tr("Study (*.sqlite)")})) {
        create(choice->file);
    }
}

bool StudyPage::mayClose()
{
    return !m_link->isServing() ||
           QMessageBox::question(
               this, tr("A Study Is Being Served"),
               tr("The raters' link stops working if you quit. Their answers so far are saved. Quit now?")) ==
               QMessageBox::Yes;
}

StudyPage::~StudyPage()
{
    delete m_link;
    delete m_views; // A rating view refers to the study.
}

void StudyPage::showForm()
{
    m_views->setCurrentWidget(m_form);
    m_title->setText(tr("A new study"));
    m_export->setEnabled(false);
    m_opening.cancel();
    m_reporting.cancel();
}

QWidget* StudyPage::layOutBar()
{
    const auto browse = [this] {
        if (const QString file = QFileDialog::getOpenFileName(
                this, tr("Open a Study or Votes"), {}, tr("Studies and votes (*.sqlite *.csv *.tsv);;All files (*)"));
            !file.isEmpty()) {
            open(file.toStdString());
        }
    };
    const auto simulate = [this] {
        m_opening.cancel();
        m_study.reset();
        m_standing = std::make_shared<StudyStanding>(simulateVotes({}));
        showVotes();
    };
    m_export = button(tr("Export Results…"), this, [this] { exportResults(); });
    m_export->setEnabled(false);
    auto* bar = new QWidget;
    auto* row = rowOf({{m_title, 1},
                       button(tr("New"), this, [this] { showForm(); }),
                       button(tr("Open Study or Votes…"), this, browse),
                       button(tr("Simulated Example"), this, simulate),
                       m_export});
    row->setContentsMargins({});
    bar->setLayout(row);
    return bar;
}

QWidget* StudyPage::layOutRaters()
{
    const auto import = [this] {
        importAnswerFiles(QFileDialog::getOpenFileNames(this, tr("Import Answers or Metrics"), {},
                                                        tr("Answers and metrics (*.json *.csv *.tsv);;All files (*)")));
    };
    QPushButton* serve = button(tr("Share a Link…"), tr("One link for all raters, with a QR code for phones"), this,
                                [this] { m_link->serve(m_study->file()); });
    connect(m_link, &LinkDialog::servingChanged, serve,
            [serve](bool isServing) { serve->setText(isServing ? tr("● Show the Link") : tr("Share a Link…")); });
    m_needingStudy = {
        button(tr("Pilot"), tr("See what raters see. Nothing is recorded."), this, [this] { rate(true); }),
        serve,
        button(tr("Rate Here"), tr("The selected rater starts or continues on this computer"), this,
               [this] { rate(false); }),
        button(tr("Export Web Pages…"), tr("One offline file for each rater"), this, [this] { exportPages(); }),
        button(tr("Import…"), tr("Raters' answer files, or a table of metrics to compare with the raters"), this,
               import),
        button(tr("Relink Photos…"), this, [this] { relink(); })};
    connect(m_raters, &QTreeWidget::itemActivated, this, [this] { rate(false); });
    auto* row = new QHBoxLayout;
    std::ranges::for_each(m_needingStudy, [row](QWidget* control) { row->addWidget(control); });
    QLabel* hint = faintLabel(tr("Untick a rater to leave them out. Nothing is deleted."));
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(hint, 1);
    auto* page = new QWidget;
    addTo(withoutMargins<QVBoxLayout>(page), {{m_raters, 1}, row});
    return page;
}

void StudyPage::create(const Path& file)
{
    const auto created = std::make_shared<OpenedVotes>();
    const auto work = [service = m_service, file, draft = m_form->draft(), created](const Monitor& monitor) {
        createStudy(file, draft, captionerOf(service, monitor), monitor);
        *created = openVotes(file);
    };
    // What it reports is the study's power and what was left out, which is no cause for green.
    const auto tone = [] { return NoticeBar::Tone::Note; };
    m_notice->save(tr("Creating the study…"), work, [=, this] { takeVotes(file, std::move(*created)); }, tone);
}

bool StudyPage::takes(const Path& path) const
{
    return QStringList{".sqlite", ".csv", ".tsv"}.contains(qText(path.extension()), Qt::CaseInsensitive);
}

void StudyPage::open(const Path& file)
{
    m_notice->hide();
    m_opening.cancel();
    m_opening.run([file] { return openVotes(file); },
                  [this, file](OpenedVotes opened) { takeVotes(file, std::move(opened)); },
                  [this](const QString& failure) { m_notice->showMessage(failure); });
}

void StudyPage::takeVotes(const Path& file, OpenedVotes opened)
{
    if (m_bar->isHidden()) { // Someone is rating.
        return;
    }
    m_notice->attempt([&] {
        m_study = opened.study ? std::make_unique<StudyStore>(file, std::move(*opened.study)) : nullptr;
        m_standing = opened.standing;
        if (m_study) {
            m_design->showPlan(m_study->plan());
        }
        m_source = file;
        showVotes();
        m_notice->showMessages(qTexts(m_standing->votes.notes), NoticeBar::Tone::Note);
        Q_EMIT workspace().opened(file);
    });
}

void StudyPage::showVotes()
{
    m_items->fill(m_standing, m_study.get()); // First, since the study that it knew may be gone.
    for (QWidget* control : std::as_const(m_needingStudy)) {
        control->setEnabled(m_study != nullptr);
    }
    m_export->setEnabled(true);
    m_tabs->setTabEnabled(Items, m_study != nullptr);
    m_tabs->setTabEnabled(Design, m_study != nullptr);
    m_tabs->setCurrentIndex(m_study ? Raters : Results);
    m_title->setText(qText(m_standing->votes.title).simplified() + " · " + tr("counting…"));
    m_raters->fill(*m_standing, {}); // Rating need not wait for the report.
    m_results->setReport({});
    m_views->setCurrentWidget(m_tabs);
    report({});
}

void StudyPage::report(const Path& changedStudy)
{
    const auto work = [changedStudy, known = changedStudy.empty() ? *m_standing : StudyStanding()] {
        const auto standing =
            std::make_shared<StudyStanding>(changedStudy.empty() ? known : standingOf(StudyStore(changedStudy)));
        return std::pair(standing, reportOnVotes(standing->votes));
    };
    const auto show = [this](const std::pair<std::shared_ptr<StudyStanding>, StudyReport>& found) {
        const auto& [standing, report] = found;
        m_standing = standing;
        m_title->setText(qText(report.title).simplified() + " · " +
                         qText(counted(report.votes, report.isScored() ? "score" : "vote")));
        m_raters->fill(*standing, report);
        m_results->setReport(report);
        m_items->fill(standing, m_study.get());
        if (m_study) {
            m_design->showNumbers(m_study->plan());
        }
    };
    m_reporting.cancel();
    m_reporting.run(work, show, [this](const QString& failure) { m_notice->showMessage(failure); });
}

void StudyPage::rate(bool isPilot)
{
    if (!m_study || m_raters->currentRater() < 0) {
        return;
    }
    m_notice->hide();
    m_notice->attempt([&] {
        const int rater = m_raters->currentRater();
        m_study->catchUp();
        if (!isPilot && !reserveRater(*m_study, rater)) {
            refresh();
            throw Error(raterName(rater) + " came by the link. Select another rater, or add one on the Design tab.");
        }
        auto* rating = new RatingView(*m_study, rater, isPilot);
        m_views->setCurrentIndex(m_views->addWidget(rating));
        m_bar->hide();
        rating->setFocus();
        Q_EMIT workspace().ratingChanged(true);
        connect(rating, &RatingView::closed, this, [this, rating] {
            rating->deleteLater();
            m_bar->show();
            m_notice->attempt([this] { m_standing = std::make_shared<StudyStanding>(standingOf(*m_study)); });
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
    m_notice->save(tr("Writing the pages…"), [file = m_study->file(), folder](const Monitor& monitor) {
        StudyStore study(file);
        const int raters = study.plan().design.raters;
        for (int rater = 0; rater < raters; ++rater) {
            throwIfStopped(monitor.stop);
            monitor.progress({"Writing the pages", rater, raters});
            try {
                exportRaterPage(study, rater, folder);
            } catch (const TurnedAway& refusal) {
                monitor.message(refusal.what());
            }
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
    QStringList filters{tr("Report with methods (*.pdf)"),   tr("LaTeX tables (*.tex)"),
                        tr("Results for each pair (*.csv)"), tr("All results (*.json)"),
                        tr("Each chart alone (*.svg)"),      tr("Each chart alone (*.pdf)"),
                        tr("Every vote and skip (*.csv)")};
    if (m_study) {
        filters << tr("Raters, with their ids and progress (*.csv)");
    }
    const auto choice = askWhereToSave(this, tr("Export Results"), "results", filters);
    if (!choice) {
        return;
    }
    constexpr int firstOfCharts = 4;
    constexpr int everyVote = 6;
    const auto work = [file = choice->file, kind = choice->filter, source = m_source, isStudy = m_study != nullptr,
                       shown = *m_standing, hasPies = m_results->showsPies()](const Monitor& monitor) {
        const StudyStanding standing = isStudy ? standingOf(StudyStore(source)) : shown;
        if (standing.votes.isEmpty() && kind <= everyVote) {
            throw FileError(file, "there are no votes yet, so nothing was saved");
        }
        if (std::error_code absent; std::filesystem::equivalent(file, source, absent)) {
            throw FileError(file, "the report would replace the votes that it is made from");
        }
        if (kind < firstOfCharts) {
            exportStudyReport(file, reportOnVotes(standing.votes), hasPies);
        } else if (kind < everyVote) {
            for (const Path& chart : exportStudyCharts(file, reportOnVotes(standing.votes), hasPies)) {
                monitor.message("Saved " + chart.filename().string());
            }
        } else {
            writeFileAtomically(file, kind == everyVote ? votesToCsv(standing.votes) : ratersToCsv(standing));
        }
    };
    m_notice->save(tr("Exporting…"), work);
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

void StudyPage::explain(int photo, int system, int word)
{
    m_notice->attempt([&] {
        Q_EMIT workspace().wordRequested(
            {qText(m_study->plan().systems.at(system)).simplified(), readPhoto(m_study->locate(photo)).image,
             std::make_shared<const Trace>(parseTrace(m_study->traceOf(photo, system), m_study->file()))},
            word);
    });
}

void StudyPage::compare(int photo)
{
    m_notice->attempt([&] {
        const StudyPlan& plan = m_study->plan();
        const QImage image = readPhoto(m_study->locate(photo)).image;
        std::vector<KeptResult> pins;
        QStringList imported;
        for (int system = 0; system < std::ssize(plan.systems); ++system) {
            if (const std::string json = m_study->traceOf(photo, system); json.empty()) {
                imported << tr("%1 wrote “%2” It was imported, so it has no trace.")
                                .arg(qText(plan.systems[system]), qText(shownAsText(plan.shown[photo][system])));
            } else if (pins.size() < mostResultsSideBySide) {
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
