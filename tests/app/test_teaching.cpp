#include "base/files.h"
#include "studio/pages/explain/edits/before_bar.h"
#include "studio/pages/lesson/lesson_page.h"
#include "studio/pages/lesson/lesson_slide.h"
#include "studio/pages/lesson/presenter.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"

#include <QAccessible>
#include <QScrollBar>
#include <QTabBar>

using namespace cnm;
using namespace cnm::testing;

namespace {

/// The window on the first example, at rest on its second word.
struct Explaining : Studio {
    Explaining()
    {
        QTRY_VERIFY(playback().isPlaying());
        playback().seek(1);
    }

    [[nodiscard]] const Trace& trace() const { return *playback().frame().trace; }

    static void clickPart(ChoiceView* view, int part)
    {
        QTest::mouseClick(view, Qt::LeftButton, {}, view->partRect(part).center().toPoint());
    }
};

} // namespace

class TestTeaching : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void anEditShowsBesideTheOldCaptionAndUndoes()
    {
        Explaining studio;
        const Trace before = studio.trace();
        studio.press(Qt::Key_W);
        for (const char* block : {"+ FUNCTION", "+ ATTRIBUTE", "+ OBJECT"}) {
            studio.click(block);
        }
        QTRY_COMPARE_WITH_TIMEOUT(layoutLetters(studio.trace().edits.layout), "F,A,O", patience);
        QCOMPARE(studio.trace().words.size(), 3U);
        const QString bar = studio.window.findChild<BeforeBar*>()->findChild<QLabel*>()->text();
        QVERIFY2(bar.contains("layout F,A,O") && bar.contains("<s>" + qText(before.words.at(3).text)), qPrintable(bar));

        studio.press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().words.size(), 2U, patience);
        studio.page().whatIf().reset();
        QCOMPARE(studio.trace(), before);
        QVERIFY(studio.window.findChild<BeforeBar*>()->isHidden());
    }

    void anEditAtOneWordKeepsTheWordsBefore()
    {
        Explaining studio;
        const auto before = studio.trace().wordTexts();
        studio.page().whatIf().setMuted(Module::Relation, true, 2);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.prefix, std::vector(before.begin(), before.begin() + 2),
                                  patience);
        QVERIFY(studio.trace().layout()[2] != Module::Relation);
    }

    void aRegionIsDrawnAndHiddenByKeyboard()
    {
        Explaining studio;
        studio.press(Qt::Key_B);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Right, Qt::ShiftModifier);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(studio.trace().regions.back().kind == RegionKind::Drawn, patience);
        VERIFY_NEAR(studio.trace().regions.back().box.width / studio.trace().width, 0.325, 0.01);
        studio.press(Qt::Key_R);
        studio.press(Qt::Key_R);
        studio.press(Qt::Key_X);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().edits.hiddenRegions, std::set{1}, patience);
    }

    void aClickOpensAHypothesisAndKeepsTheTree()
    {
        Explaining studio;
        studio.press(Qt::Key_G);
        auto* beam = studio.page().findChild<BeamView*>();
        const BeamTree tree = beam->tree();
        Explaining::clickPart(beam, 17);
        QTRY_COMPARE_WITH_TIMEOUT(studio.trace().wordTexts(), tree.wordsTo(17), patience);
        QCOMPARE(beam->tree(), tree);
    }

    void headsAndMatrixDriveTheArcs()
    {
        Explaining studio;
        studio.press(Qt::Key_N);
        auto* heads = studio.page().findChild<HeadsView*>();
        QCOMPARE(heads->partCount(), 8);
        Explaining::clickPart(heads, 5);
        auto* matrix = studio.page().findChild<RelationMatrixView*>();
        matrix->setFocus();
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Right, Qt::Key_Right}) {
            QTest::keyClick(matrix, key);
        }
        const RelationLinks links = linksAt(studio.playback().frame(), 1);
        QVERIFY(links.from == 1 && links.targets.at(0) == std::pair(2, studio.trace().relations[5][1][2]));
        QCOMPARE(studio.playback().frame().word, 1);
    }

    void theCheckAndTheEquationsFollowTheWord()
    {
        Explaining studio;
        studio.press(Qt::Key_F);
        QTRY_VERIFY_WITH_TIMEOUT(!studio.trace().words[0].ablation.regions.empty(), patience);
        QCOMPARE(studio.playback().frame().word, 1);
        QVERIFY(studio.page().findChild<FaithfulnessView*>()->verdicts().back().contains("chance"));

        studio.press(Qt::Key_E);
        const float weight = studio.trace().words[1].layers[0].modules.at(Module::Object);
        QVERIFY(
            studio.named<QLabel>("Equations")->text().contains("w<sub>O</sub> = " + QString::number(weight, 'f', 2)));
    }

    void everyControlHasANameAndTakesTheKeyboard()
    {
        const Explaining studio;
        QStringList unnamed;
        for (QWidget* widget : studio.window.findChildren<QWidget*>()) {
            const bool isPartOfAControl =
                widget->parentWidget()->focusPolicy() != Qt::NoFocus && !widget->parentWidget()->inherits("QTabWidget");
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->window() == &studio.window &&
                !isPartOfAControl && !widget->inherits("QTabWidget")) {
                if (!widget->inherits("QLabel") &&
                    QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                    unnamed << QString(widget->metaObject()->className()) + " in " +
                                   widget->parentWidget()->metaObject()->className();
                }
            }
            QVERIFY(dynamic_cast<ChoiceView*>(widget) == nullptr || (widget->focusPolicy() & Qt::TabFocus) != 0);
        }
        QVERIFY2(unnamed.isEmpty(), qPrintable(unnamed.join(", ")));
    }

    void theLessonRunsOnTheLiveModelUnderAClicker()
    {
        Explaining studio;
        studio.press(Qt::Key_7, Qt::ControlModifier);
        const LessonSlide* slide = studio.window.findChild<LessonSlide*>();
        studio.click("Present");
        auto* presenter = studio.window.findChild<Presenter*>();
        QVERIFY(presenter->isFullScreen());
        const Lesson lesson = readLesson(resourceFolder() / "lessons/how-cnm-writes.txt");
        QVERIFY(lesson.steps.size() >= 10);
        for (const LessonStep& step : lesson.steps) {
            QTRY_VERIFY_WITH_TIMEOUT(
                std::ranges::all_of(slide->findChildren<Playback*>(),
                                    [](const Playback* one) { return one->frame().trace != nullptr; }),
                patience);
            QVERIFY2(slide->text().startsWith(qText(step.text).left(12)) &&
                         !slide->text().contains(QRegularExpression("[{…]")),
                     qPrintable(slide->text()));
            QVERIFY(!presenter->grab().isNull());
            QTest::keyClick(presenter, Qt::Key_PageDown);
        }
        QTest::keyClick(presenter, Qt::Key_Escape);
        QVERIFY(studio.window.isAncestorOf(slide) && slide->isVisible());
    }

    void aMistakeInALessonIsReportedWithItsLine()
    {
        const auto read = [this](const std::string& text) {
            writeFileAtomically(m_scratch / "lesson.txt", text);
            return readLesson(m_scratch / "lesson.txt");
        };
        QCOMPARE(read("\xEF\xBB\xBF# T\r\n## One\r\n@View: Beam\r\nfirst\r\nline\r\n\r\n{word}\r\n").steps.at(0).text,
                 "first line\n{word}");
        VERIFY_FAILS_WITH(read("# T\n\n## One\n@veiw beam"), "lesson.txt: line 4: @veiw is not one of");
        VERIFY_FAILS_WITH(read("## One\n@layout F,X"), "line 2: X is not object");
        VERIFY_FAILS_WITH(read("## One\n@mute o\n@layout F,O"), "line 3: the layout uses object");
        VERIFY_FAILS_WITH(read("## One\n@models nonesuch"), "line 2: nonesuch: there is no such model");
        QCOMPARE(read("## One\n@models cnm-names").steps.at(0).models.at(0), defaultModelName);
        VERIFY_FAILS_WITH(read("## One\nIt says {caption2}"), "line 2: {caption2} is not one of");
        VERIFY_FAILS_WITH(read("@format 2\n@new"), "format 2 but this program reads up to format 1");
        QCOMPARE(readLesson(fixture("format1/lesson.txt")).steps.at(1).edits.layout.size(), 3U);
    }
};

QTEST_MAIN(TestTeaching)
#include "test_teaching.moc"
