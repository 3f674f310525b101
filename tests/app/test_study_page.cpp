#include "base/json/json.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/study/study_form.h"
#include "studio/pages/study/study_page.h"
#include "studio/pages/study/study_tables.h"
#include "study/study_votes.h"
#include "support/command_line.h"
#include "support/sample_study.h"
#include "support/served_weights.h"
#include "support/studio.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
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

        studio.click("Rate Here");
        studio.click("I Agree, Start");
        for (const QLabel* label : studio.window.findChildren<QLabel*>()) {
            QVERIFY(!label->isVisible() || !label->text().contains(QRegularExpression("quagga|ourselves")));
        }
        for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Left, Qt::Key_Down, Qt::Key_U, Qt::Key_Right, Qt::Key_S}) {
            studio.press(key);
        }
        const auto answers = StudyStore(file).answersOf(0);
        QVERIFY(answers.size() == 4 && answers.at(2).choices == std::vector{VoteChoice::Right} &&
                answers.at(3).state == AnswerState::Skipped);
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

        page->findChild<ItemTable*>()->openCurrent();
        const auto& pins = studio.window.findChild<ComparePage*>()->pins();
        QVERIFY(pins.size() == 1 && pins[0].title.startsWith("ourselves"));
        QVERIFY(studio.window.findChild<ComparePage*>()->isVisible());
    }

    void thePapersProtocolKeepsTypedCriteriaAndCanBeUndone()
    {
        Studio studio;
        studio.press(Qt::Key_5, Qt::ControlModifier);
        const auto* form = studio.window.findChild<StudyForm*>();
        studio.named<QPlainTextEdit>("Criteria")->setPlainText("detail: Which says more?");
        studio.click("Use the Paper's Protocol");
        const StudyDraft paper = form->draft();
        QVERIFY(paper.design.raters == 20 && paper.systems.size() == 3 && paper.design.criteria.size() == 3);
        QCOMPARE(paper.design.criteria[0].question, "Which says more?");
        studio.click("Undo the Paper's Protocol");
        const StudyDraft undone = form->draft();
        QVERIFY(undone.design.raters == 5 && undone.systems.empty() && undone.design.criteria.size() == 1);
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

        const QString votes = qt(folder / "votes.csv");
        QCOMPARE(cnmRun({"study", "simulate", votes, "--raters", "6"}).status, 0);
        const Json report = Json::parse(cnmRun({"study", "report", "--json", votes, "--exclude", "simulated-2", "-o",
                                                qt(folder / "r.pdf"), "-o", qt(folder / "r.tex")})
                                            .lines.at(0));
        QVERIFY(report["simulated"] == true && report["votes"] == 3000);
        QVERIFY(report["criteria"]["language"]["ranking"][2]["system"] == "Simulated A" &&
                report["criteria"]["relevance"]["alpha"] > 0);
        QVERIFY(readFile(folder / "r.pdf", 1 << 24).starts_with("%PDF") &&
                readFile(folder / "r.tex", 1 << 24).find("simulated") != std::string::npos);
        QCOMPARE(cnmRun({"study", "report", votes, "-o", votes}).status, 1);
    }
};

QTEST_MAIN(TestStudyPage)
#include "test_study_page.moc"
