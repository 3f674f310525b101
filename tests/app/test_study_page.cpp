#include "base/json/json.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/explain/explain_page.h"
#include "studio/pages/study/design/study_form.h"
#include "studio/pages/study/rating/rating_view.h"
#include "studio/pages/study/results/items_view.h"
#include "studio/pages/study/results/rater_table.h"
#include "studio/pages/study/study_page.h"
#include "study/serving/desk.h"
#include "study/study_votes.h"
#include "support/command_line.h"
#include "support/sample_study.h"
#include "support/served_weights.h"
#include "support/studio.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QSpinBox>
#include <QTabWidget>
#include <QTextBrowser>

using namespace cnm;
using namespace cnm::testing;

class TestStudyPage : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void fromTheFormThroughRatingToATrace()
    {
        const StudyDraft draft = sampleDraft(m_scratch / "window");
        const Path file = m_scratch / "window/study.sqlite";
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        auto* page = studio.window.findChild<StudyPage*>();
        studio.named<QLineEdit>("Photos")->setText(qt(draft.photos));
        page->findChild<StudyForm*>()->addSystem(draft.systems[1]);
        page->findChild<StudyForm*>()->addSystem({"ourselves", ModelChoice()});
        QTRY_VERIFY(
            studio.named<QLabel>("Chance of showing the lead")->text().startsWith("With 4 photos and 5 raters"));
        page->create(file);
        QTRY_VERIFY_WITH_TIMEOUT(page->findChild<RaterTable*>()->isVisible(), patience);

        QCOMPARE(studio.notice("studyNotice").tone(), NoticeBar::Tone::Note); // Red would say that it had failed.
        studio.click("Rate Here");
        studio.click("I Agree, Start");
        for (const QLabel* label : studio.window.findChildren<QLabel*>()) {
            QVERIFY(!label->isVisible() || !label->text().contains(QRegularExpression("quagga|ourselves")));
        }
        for (const Qt::Key key : {Qt::Key_1, Qt::Key_1, Qt::Key_2, Qt::Key_U, Qt::Key_3, Qt::Key_S}) {
            studio.press(key);
        }
        const auto answers = StudyStore(file).answersOf(0);
        QVERIFY(answers.size() == 4);
        QVERIFY(answers.at(2).choices == std::vector{VoteChoice::Right});
        QVERIFY(answers.at(3).state == AnswerState::Skipped);
        studio.click("Stop for Now");
        studio.click("Rate Here");
        studio.click("Continue");
        for (int item = 0; item < 4; ++item) {
            studio.press(Qt::Key_2);
        }
        studio.click("Finish");
        QCOMPARE(page->findChild<RaterTable*>()->topLevelItem(0)->text(1), "7 of 8");
        QTRY_VERIFY(studio.named<QTextBrowser>("Results")->toPlainText().contains(
            "Agreement undefined: there is a single rater"));

        page->findChild<QTabWidget*>()->setCurrentIndex(2);
        studio.click("Open in Compare");
        const auto& pins = studio.window.findChild<ComparePage*>()->pins();
        QVERIFY(pins.size() == 1);
        QVERIFY(pins[0].title.startsWith("ourselves"));
        QVERIFY(studio.window.findChild<ComparePage*>()->isVisible());
    }

    void aMarkedWordLeadsToItsModuleAndItsTrace()
    {
        const StudyDraft draft = sampleDraft(m_scratch / "marks");
        const Path file = m_scratch / "marks/study.sqlite";
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        auto* page = studio.window.findChild<StudyPage*>();
        auto* form = page->findChild<StudyForm*>();
        QVERIFY(powerOf(form->powerQuestion()) >= 0.8);
        studio.named<QLineEdit>("Photos")->setText(qt(draft.photos));
        form->addSystem(draft.systems[1]);
        form->addSystem({"ourselves", ModelChoice()});
        QTRY_COMPARE(studio.named<QTreeWidget>("Systems")->topLevelItem(0)->text(1), "4 of 4");
        QVERIFY(isFarShortOfPower(form->powerQuestion()));
        studio.named<QComboBox>("Task")->setCurrentIndex(2);
        form->findChild<QCheckBox*>("marks")->click();
        page->create(file);
        QTRY_VERIFY_WITH_TIMEOUT(page->findChild<RaterTable*>()->isVisible(), patience);

        for (const char* way : {"Pilot", "Rate Here"}) {
            QCOMPARE(freeRaters(StudyStore(file)).size(), 5U);
            studio.click(way);
            studio.click("I Agree, Start");
            for (int item = 0; item < 8; ++item) {
                for (QLabel* caption : page->findChildren<QLabel*>()) {
                    Q_EMIT caption->linkActivated("1");
                }
                std::ranges::for_each(std::array{Qt::Key_2, Qt::Key_4, Qt::Key_Return},
                                      [&](Qt::Key key) { QTest::keyClick(studio.window.windowHandle(), key); });
            }
            studio.click("Finish");
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        QTRY_VERIFY(studio.named<QTextBrowser>("Results")->toPlainText().contains("Which module spoke"));
        page->findChild<QTabWidget*>()->setCurrentIndex(2);
        auto* said = studio.named<QTextBrowser>("What raters said");
        QVERIFY2(said->toPlainText().contains(QRegularExpression("1 marked “\\w+”, which [A-Z]+ spoke")),
                 qPrintable(said->toPlainText()));
        QVERIFY(said->toHtml().contains("href=\"1/1\""));
        Q_EMIT said->anchorClicked(QUrl("1/1"));
        auto* explain = studio.window.findChild<ExplainPage*>();
        const TraceFrame& frame = explain->findChild<Playback*>()->frame();
        QTRY_VERIFY(explain->isVisible() && frame.trace && frame.trace->image.starts_with("COCO_") && frame.word == 1);
    }

    void longCaptionsScrollBesideThePhotoAndNoScrollingAnswers()
    {
        const Path file = sampleLongStudy(m_scratch / "long");
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        auto* page = studio.window.findChild<StudyPage*>();
        page->open(file);
        QTRY_VERIFY(page->findChild<RaterTable*>()->isVisible());
        studio.click("Rate Here");
        studio.click("I Agree, Start");
        const auto* sheet = studio.named<QScrollArea>("Captions and questions");
        QTRY_VERIFY(sheet->verticalScrollBar()->maximum() > 500);
        studio.named<QPushButton>("Same")->setFocus();
        for (const Qt::Key key :
             {Qt::Key_Down, Qt::Key_Down, Qt::Key_Left, Qt::Key_Right, Qt::Key_Space, Qt::Key_End}) {
            QTest::keyClick(studio.window.windowHandle(), key);
        }
        QVERIFY(!studio.named<QPushButton>("Same")->isChecked());
        QCOMPARE(sheet->verticalScrollBar()->value(), sheet->verticalScrollBar()->maximum());
        QVERIFY(page->findChild<RatingView*>()->findChild<PhotoView*>()->photoRect().height() > 250);
        studio.click("<跳过>");
        QCOMPARE(StudyStore(file).logOf(0).size(), 1U);
    }

    void scoresOfAllSystemsGoIntoAStudy()
    {
        const Path folder = m_scratch / "scores";
        const QString study = qt(sampleStudy(folder));
        const QString table = qt(folder / "scores.csv");
        const Outcome scored =
            cnmRun({"score", "zebrine=" + qt(folder / "zebrine.json"), "quagga=" + qt(folder / "quagga.csv"),
                    qt(folder / "references.json"), "--photos", qt(folder / "photos"), "--json", "-o", table});
        QVERIFY2(scored.status == 0, qPrintable(scored.errors));
        const Json systems = Json::parse(scored.lines.at(0))["systems"];
        QVERIFY(systems[0]["cider_d"] > systems[1]["cider_d"]);
        QCOMPARE(systems[1]["per_image"][0]["image"].get<std::string>(), "COCO_001.jpg");
        QVERIFY(systems[0]["per_image"][0]["match"] > systems[1]["per_image"][0]["match"]); // A cat is no dog.
        QVERIFY(cnmRun({"study", "import", study, table})
                    .lines.at(0)
                    .ends_with("match for 8 captions, rouge_l for 8 captions."));

        writeFileAtomically(folder / "long.json", R"({"1": "## Title\n\nA **good** cat. A dog.", "7": "A ghost."})");
        const Outcome alone = cnmRun({"score", qt(folder / "long.json"), "--photos", qt(folder / "photos"), "--json"});
        QCOMPARE(alone.status, 1);
        VERIFY_NEAR(2 * Json::parse(alone.lines.at(0))["match"].get<double>(),
                    systems[0]["per_image"][0]["match"].get<double>() +
                        systems[1]["per_image"][0]["match"].get<double>(),
                    1e-4);
        QCOMPARE(cnmRun({"score", qt(folder / "long.json")}).status, 2);
    }

    void resultsFollowTheLinkAndTheDesignCanBeCorrected()
    {
        const Path file = sampleStudy(m_scratch / "live");
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        auto* page = studio.window.findChild<StudyPage*>();
        page->open(file);
        QTRY_VERIFY(page->findChild<RaterTable*>()->isVisible());
        StudyDesk desk(file, std::chrono::hours(1));
        desk.admit("token", {.worker = "p1"}, true);
        desk.take("token",
                  {{"item", 0}, {"state", "given"}, {"choices", {"a", "b"}}, {"milliseconds", 1}, {"time", 0}});
        const auto* raters = page->findChild<RaterTable*>();
        QTRY_COMPARE(raters->topLevelItem(0)->text(1) + " " + raters->topLevelItem(0)->text(2), "1 of 5 p1");
        studio.click("Rate Here");
        QVERIFY(studio.window.findChild<NoticeBar*>("studyNotice")->text().contains("came by the link"));

        page->findChild<QTabWidget*>()->setCurrentIndex(3);
        studio.named<QPlainTextEdit>("Stored Consent text")->setPlainText("Corrected.");
        studio.click("Save Corrections");
        studio.click("Add Raters");
        QTRY_COMPARE(raters->topLevelItemCount(), 3);
        QCOMPARE(desk.welcome()["consent"].get<std::string>(), "Corrected.");
    }

    void thePapersProtocolKeepsTypedCriteriaAndCanBeUndone()
    {
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        const auto* form = studio.window.findChild<StudyForm*>();
        studio.named<QPlainTextEdit>("Criteria")->setPlainText("detail: Which says more?");
        studio.click("Use the Paper's Protocol");
        const StudyDraft paper = form->draft();
        QVERIFY(paper.design.raters == 20);
        QVERIFY(paper.systems.size() == 3);
        QVERIFY(paper.design.criteria.size() == 3);
        QCOMPARE(paper.design.criteria[0].question, "Which says more?");
        studio.click("Undo the Paper's Protocol");
        const StudyDraft undone = form->draft();
        QVERIFY(undone.design.raters == 5);
        QVERIFY(undone.systems.empty());
        QVERIFY(undone.design.criteria.size() == 1);
    }

    void theCommandLineDoesTheSame()
    {
        const Path folder = m_scratch / "line";
        sampleDraft(folder);
        const QString study = qt(folder / "s.sqlite");
        const Outcome created = cnmRun({"study", "create", study, "--photos", qt(folder / "photos"), "--captions",
                                        "z=" + qt(folder / "zebrine.json"), "--model", "Module/O", "--raters", "2",
                                        "--criterion", "fit: Which fits?"});
        QVERIFY2(created.status == 0, qPrintable(created.errors));
        QCOMPARE(cnmRun({"study", "export", study, "-o", qt(folder / "pages")}).lines.size(), 2U);
        QCOMPARE(cnmRun({"study", "import", study, qt(fixture("format1/answers.json"))}).status, 1);
        QCOMPARE(cnmRun({"study", "report", study}).lines.back(), "There are no votes to count yet.");

        QCOMPARE(cnmRun({"study", "edit", study, "--rename", "z=zebra", "--add-raters", "1"}).status, 0);
        QCOMPARE(std::ranges::count(cnmRun({"study", "show", study}).lines, "  zebra"), 1);
        QCOMPARE(cnmRun({"study", "raters", study}).lines.size(), 4U);

        const QString votes = qt(folder / "votes.csv");
        QCOMPARE(cnmRun({"study", "simulate", votes, "--raters", "6"}).status, 0);
        const Json report = Json::parse(cnmRun({"study", "report", "--json", votes, "--exclude", "simulated-2", "-o",
                                                qt(folder / "r.pdf"), "-o", qt(folder / "r.tex")})
                                            .lines.at(0));
        QVERIFY(report["simulated"] == true);
        QVERIFY(report["votes"] == 3000);
        QVERIFY(report["criteria"]["language"]["ranking"][2]["system"] == "Simulated A");
        QVERIFY(report["criteria"]["relevance"]["alpha"] > 0);
        QVERIFY(readFile(folder / "r.pdf", 1 << 24).starts_with("%PDF"));
        QVERIFY(readFile(folder / "r.tex", 1 << 24).find("simulated") != std::string::npos);
        QCOMPARE(cnmRun({"study", "report", votes, "-o", votes}).status, 1);
    }
};

QTEST_MAIN(TestStudyPage)
#include "test_study_page.moc"
