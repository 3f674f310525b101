#include "export/figure_files.h"
#include "support/sample_trace.h"
#include "support/testing.h"
#include "trace/trace_json.h"
#include "widgets/painters/account_painter.h"
#include "widgets/painters/figures/overview_painter.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/words/caption_view.h"

#include <QSignalSpy>

using namespace cnm;
using namespace cnm::testing;

namespace {

TraceFrame frameAt(int word, int head = allHeads)
{
    return {.trace = std::make_shared<Trace>(sampleTrace()), .word = word, .layer = 1, .head = head};
}

/// The frame over a white photo, at four times its size.
QImage painted(const TraceFrame& frame)
{
    QImage image(800, 400, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    paintRegions(painter, frame, image.rect(), image.rect());
    return image;
}

constexpr QPoint onDog(100, 200);
constexpr QPoint onBench(600, 200);

} // namespace

class TestWidgets : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void attentionLightsItsBoxAndFunctionLightsNone()
    {
        const QImage dog = painted(frameAt(1));
        QCOMPARE(dog.pixelColor(onDog), QColor(Qt::white));
        QVERIFY(dog.pixelColor(onBench).value() < 180);
        const QImage function = painted(frameAt(0));
        QImage uniform = function;
        uniform.fill(Qt::white);
        QCOMPARE(function, uniform);
    }

    void lightComesInGraduallyUnlessItStaysOnOneThing()
    {
        const auto shadeAt = [](int word, double blend) {
            TraceFrame frame = frameAt(word);
            frame.previousWord = word - 1;
            frame.blend = blend;
            return 255 - painted(frame).pixelColor(790, 10).value();
        };
        VERIFY_NEAR(shadeAt(1, 0.5), shadeAt(1, 1) / 2.0, 2);
        QCOMPARE(shadeAt(2, 0), shadeAt(2, 1));
    }

    void everyMomentShowsTheWordThatItTellsOf_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* name : {"dog", "coffee", "astronaut"}) {
            QTest::newRow(name) << qt(example(name + std::string(".trace.json")));
        }
    }

    void everyMomentShowsTheWordThatItTellsOf()
    {
        QFETCH(QString, file);
        const TraceFrame whole{std::make_shared<Trace>(readTrace(file.toStdString()))};
        const QRect room({}, OverviewPainter::usualSize);
        const auto textsOf = [&](const TraceFrame& frame) {
            QStringList texts{narrate(frame), accountVerdict(frame)};
            for (const OverviewBox& box : OverviewPainter::boxes(frame, room)) {
                texts << box.title << box.text;
            }
            return texts;
        };
        const QImage untouched = painted({});
        for (int word = 0; word < whole.wordCount(); ++word) {
            for (const double blend : {0.0, 0.3, 0.7, 1.0}) {
                TraceFrame moment = whole.at(word);
                moment.previousWord = (word + whole.wordCount() - 1) % whole.wordCount();
                moment.blend = blend;
                QCOMPARE(textsOf(moment), textsOf(whole.at(word)));
                QVERIFY(textsOf(moment).contains("favours " + moduleTitle(whole.layerAt(word).speakingModule())));
                const QImage photo = painted(moment);
                QCOMPARE(photo == untouched, narrate(moment).contains("looks at no region"));

                // Whichever word came before, nothing of it is left: this moment is one of the word's own entrance.
                TraceFrame afterItself = moment;
                afterItself.previousWord = word;
                moment.previousWord = -1;
                QVERIFY(photo == painted(moment) || photo == painted(afterItself));
            }
        }
    }

    void theAccountSaysWhatDecidedBetweenTwoWords()
    {
        Trace trace = sampleTrace();
        Word& dog = trace.words[1];
        const auto verdict = [&] { return accountVerdict({.trace = std::make_shared<Trace>(trace), .word = 1}); };
        QVERIFY(verdict().contains("only probabilities"));
        dog.account = {8, {0.1F, 4, -0.5F, 0}};
        QCOMPARE(regionTerms(trace, *dog.account), "dog +4.0, bench −0.5");
        QCOMPARE(verdict(), ""); // An older trace has no account of the runner-up.
        dog.candidates[0].account = {10, {0, 1, 0, 0}};
        QCOMPARE(verdict(), "Habit favours “cat”, but the photo favours “dog”.");
        dog.candidates[0].account = {7, {0, 1, 0, 0}};
        QCOMPARE(verdict(), "Habit and the photo both favour “dog”.");
        dog.assumed = true;
        QVERIFY(verdict().startsWith("The photo does not bear out “dog”"));
    }

    void theAccountLeavesOutARegionThatWouldBeCutOff()
    {
        Trace trace = sampleTrace();
        trace.regions[1].name = "golden retriever";
        trace.regions[2].name = "wooden garden bench";
        trace.words[1].account = {8, {0, 4, 1, 0}};
        const TraceFrame frame{.trace = std::make_shared<Trace>(trace), .word = 1};
        const auto paint = [&](QPainter& painter) {
            paintAccount(painter, Theme(QPalette()), frame, QRectF({}, usualAccountSize));
        };
        const QString drawn = qText(figureToSvg({usualAccountSize, paint}, "account"));
        QVERIFY(drawn.contains(">golden retriever +4.0<"));
    }

    void aCopiedNameIsMentionedOnlyIfTheDetectorLacksIt()
    {
        for (const auto& [name, isMentioned] : {std::pair("dog", false), std::pair("beagle", true)}) {
            Trace trace = sampleTrace();
            trace.names = {{name, 0.5F, 1}};
            trace.words[1].text = name;
            trace.words[1].copied = true;
            QCOMPARE(narrate({.trace = std::make_shared<Trace>(trace), .word = 1}).contains("copies"), isMentioned);
        }
    }

    void linksLeaveTheAttendedRegion()
    {
        QCOMPARE(linksAt(frameAt(1), 1).from, noRegion);
        const RelationLinks averaged = linksAt(frameAt(2), 2);
        QCOMPARE(averaged.from, 1);
        QCOMPARE(averaged.targets.front(), std::pair(3, 0.475F));
        QCOMPARE(linksAt(frameAt(2, 1), 2).targets.front(), std::pair(3, 0.7F));
        QCOMPARE(narrate(frameAt(2)), "For “on”, RELATION looks most at dog (80%), linked most to background");
        QVERIFY(narrate(frameAt(2, 0)).contains("nearly uniform"));
        QVERIFY(painted(frameAt(2, 0)) != painted(frameAt(2, 1)));
    }

    void playsOnceOrLoops()
    {
        Playback playback;
        QSignalSpy ended(&playback, &Playback::reachedLastWord);
        playback.setSpeed(100);
        playback.setTrace(frameAt(0).trace);
        QCOMPARE(playback.frame().layer, 1);
        QVERIFY(ended.wait());
        QVERIFY(ended.wait());
        playback.setLoops(false);
        QTRY_VERIFY(!playback.isPlaying());
        QCOMPARE(playback.frame().word, 3);
        playback.setPlaying(true);
        QCOMPARE(playback.frame().word, 0);
    }

    void clickingAWordGoesThereEvenWhenWrapped()
    {
        Playback playback;
        CaptionView view(&playback);
        view.resize(200, 80);
        view.show();
        playback.setTrace(frameAt(0).trace);
        QVERIFY(view.wordRect(3).top() > view.wordRect(0).top());
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.wordRect(3).center().toPoint());
        QCOMPARE(playback.frame().word, 3);
        QVERIFY(!playback.isPlaying());
    }

    void hoveringNamesTheWordsAndZoomKeepsThePoint()
    {
        Playback playback;
        PhotoView view(&playback);
        view.resize(800, 400);
        view.setPhoto(painted(frameAt(0)));
        view.show();
        QVERIFY(QTest::qWaitForWindowExposed(&view));
        playback.setTrace(frameAt(0).trace);
        QTest::mouseMove(view.windowHandle(), onDog);
        QCOMPARE(narrate(playback.frame()), "dog (detector 90% sure): used for “dog” 80%, “on” 80%, “grass” 10%");

        QWheelEvent wheel(onBench, {}, {}, {0, 600}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &wheel);
        const QRectF zoomed = view.photoRect();
        QVERIFY(zoomed.width() > 1600);
        VERIFY_NEAR((onBench.x() - zoomed.left()) / zoomed.width(), 0.75, 0.002);
        QTest::mousePress(view.windowHandle(), Qt::LeftButton, {}, onDog);
        QTest::mouseMove(view.windowHandle(), onDog + QPoint(30, 0));
        QTest::mouseRelease(view.windowHandle(), Qt::LeftButton, {}, onDog + QPoint(30, 0));
        QCOMPARE(view.photoRect().left(), zoomed.left() + 30);
        view.fit();
        QCOMPARE(view.photoRect(), QRectF(view.rect()));
    }

    void theModelsPictureShowsTheChosenLayer()
    {
        TraceFrame frame = frameAt(1);
        const auto titleOf = [&](Module module) {
            const auto boxes = OverviewPainter::boxes(frame, {0, 0, 600, 300});
            return std::ranges::find_if(
                       boxes,
                       [&](const OverviewBox& box) { return box.part == ModelPart::Module && box.module == module; })
                ->title;
        };
        QCOMPARE(titleOf(Module::Object), "OBJECT 90%");
        frame.layer = 0;
        QCOMPARE(titleOf(Module::Attribute), "ATTRIBUTE 70%");
    }
};

QTEST_MAIN(TestWidgets)
#include "test_widgets.moc"
