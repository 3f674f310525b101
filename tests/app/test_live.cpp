#include "base/json/json.h"
#include "export/saved_trace.h"
#include "folder/photo_request.h"
#include "hub/weights_store.h"
#include "studio/pages/compare/compare_page.h"
#include "studio/pages/live/frame_feed.h"
#include "studio/pages/live/live_stage.h"
#include "studio/pages/live/live_view.h"
#include "studio/pages/live/timeline.h"
#include "studio/shell/presenter.h"
#include "support/browser.h"
#include "support/command_line.h"
#include "support/sample_trace.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "support/videos.h"
#include "text/tokeniser.h"

using namespace cnm;
using namespace cnm::testing;

class TestLive : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    Path m_clip; ///< Two seconds of the cat, and then two of the coffee.

    static QString captionOf(const LiveView& view) { return view.trace() ? qText(view.trace()->caption()) : ""; }

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT("ffmpeg");
        SKIP_UNLESS_SERVED(defaultBackbone);
        QStringList arguments;
        for (const char* photo : {"cat.jpg", "coffee.jpg"}) {
            arguments << QStringList{"-loop", "1", "-r", "5", "-t", "2", "-i", qt(example(photo))};
        }
        m_clip = madeByFfmpeg(m_scratch / "trip/clip.mp4",
                              arguments << "-filter_complex"
                                        << "[0]scale=480:320,setsar=1[a];[1]scale=480:320,setsar=1[b];[a][b]concat"
                                        << "-pix_fmt" << "yuv420p");
    }

    void theCommandPrintsALineForEachFrame()
    {
        const Path subtitles = m_scratch / "clip.srt";
        const Outcome outcome = cnmRun({"caption", qt(m_clip), "--every", "3", "-o", qt(subtitles)});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY2(outcome.lines.size() == 2, qPrintable(outcome.errors));
        QVERIFY(qText(outcome.lines[0]).contains(QRegularExpression("^00:00:00.000\t.* cat")));
        QVERIFY(qText(readFile(subtitles, 1 << 20))
                    .contains(QRegularExpression("\n00:00:03,000 --> 00:00:04,000\nA.*(coffee|cup|espresso)")));
        writeFileAtomically(subtitles, "Someone's own.");
        QCOMPARE(cnmRun({"caption", qt(m_clip), "--every", "3", "-o", qt(subtitles)}).status, 1);
        QCOMPARE(readFile(subtitles, 1 << 20), "Someone's own.");
        QCOMPARE(cnmRun({"caption", qt(m_clip), "-o", qt(subtitles)}).status, 2);

        writeFileAtomically(m_scratch / "trip/broken.mov", "no video");
        const Outcome skipping = cnmRun({"caption", qt(m_scratch / "trip"), qt(m_clip)});
        QVERIFY(skipping.errors.contains("broken.mov: skipped, a video"));
        QVERIFY(skipping.errors.contains("so add --every"));
        const Outcome folder = cnmRun({"caption", qt(m_scratch / "trip"), "--every", "3", "--json"});
        QVERIFY(folder.status == 1);
        QVERIFY(folder.errors.contains("broken.mov: it is no video"));
        QVERIFY(folder.lines.size() == 2);
        QCOMPARE(Json::parse(folder.lines[1]).at("time").get<double>(), 3);

        writeFileAtomically(m_scratch / "frame.json", folder.lines[1]);
        QCOMPARE(readSavedTrace(m_scratch / "frame.json").photo, frameOfVideo(m_clip, 3));
    }

    void aCaptionIsHeldUntilAnotherIsClearlyBetter()
    {
        const auto engine = realEngine(DeviceChoice::Cpu);
        const auto caption = [&](const Words& held, float lead) {
            return engine->caption(withPhoto({.files = findModelFiles({}),
                                              .findWeights = weightsFinder({}),
                                              .photoKey = "cat",
                                              .findsAlternatives = held.empty(),
                                              .heldCaption = held,
                                              .leadToReplace = lead},
                                             "cat", readPhoto(example("cat.jpg"))));
        };
        const Trace own = caption({}, 0);
        const std::vector<int> endings = own.beam.endings();
        QVERIFY(endings.size() > 1);
        const Words second = own.beam.wordsTo(endings[1]);
        const float lead = own.beam.nodes[endings[0]].score - own.beam.nodes[endings[1]].score;
        const Trace held = caption(second, lead + 0.05F);
        QVERIFY(held.wordTexts() == second);
        QVERIFY(held.edits == Edits());
        QVERIFY(!held.words[0].forced);
        QCOMPARE(caption(second, lead - 0.05F).caption(), own.caption());
        QCOMPARE(caption({"a", "bus", "on", "a", "street"}, 3).caption(), own.caption());

        constexpr float whileBeingRead = std::numeric_limits<float>::infinity();
        QVERIFY(caption({"a", "bus"}, whileBeingRead).wordTexts() == Words({"a", "bus"}));
        QCOMPARE(caption({"a", "zzyzx"}, whileBeingRead).caption(), own.caption());
    }

    void framesWithOneKeyShareTheirBoxesButNotTheirFeatures()
    {
        const auto engine = realEngine(DeviceChoice::Cpu);
        const auto glanceAt = [&](const char* photo, const char* key) {
            return engine->caption(withPhoto(
                {.files = findModelFiles({}), .findWeights = weightsFinder({}), .photoKey = key, .isGlance = true},
                photo, readPhoto(example(photo))));
        };
        QCOMPARE(glanceAt("cat.jpg", "first").regions.at(1).label, "cat");
        const Trace next = glanceAt("coffee.jpg", "first");
        QCOMPARE(next.regions.at(1).label, "cat");
        QVERIFY(qText(next.caption()).contains(QRegularExpression("coffee|cup|espresso")));
        QVERIFY(glanceAt("coffee.jpg", "second").regions.at(1).label != "cat");
    }

    void boxesGlideAndFade()
    {
        Trace trace = sampleTrace();
        GlidingBoxes boxes;
        boxes.aimAt(trace);
        boxes.advance(1);
        const GlidingBox before = boxes.boxes().at(0);
        trace.regions[1].box.x += 0.1F * static_cast<float>(trace.width);
        boxes.aimAt(trace);
        QVERIFY(boxes.advance(0.05));
        const double moved = boxes.boxes().at(0).rect.left() - before.rect.left();
        QVERIFY(moved > 0.01);
        QVERIFY(moved < 0.09);
        QVERIFY(boxes.boxes().at(0).opacity == 1);
        boxes.aimAt({.width = 1, .height = 1});
        QVERIFY(boxes.advance(0.05));
        QVERIFY(!boxes.advance(1));
        QVERIFY(boxes.boxes().empty());
    }

    void theTimelineHasEachCaptionOnceAndABoundedLength()
    {
        const QImage picture = QImage(qt(example("cat.jpg"))).scaled(8, 8);
        Timeline timeline;
        for (const double lateness : {0.2, 0.0, 0.4}) { // A video that plays three times.
            for (const auto& [time, caption] : {std::pair(0, "a cat"), std::pair(1, "a cat"), std::pair(2, "a cup")}) {
                timeline.note({picture, time + lateness}, "0:0" + QString::number(time), caption);
            }
        }
        QCOMPARE(timeline.count(), 2);
        QCOMPARE(timeline.currentItem()->text(), "0:02  a cup");
        for (int time = 3; time < 300; ++time) {
            timeline.note({picture, static_cast<double>(time)}, "", QString::number(time));
        }
        QCOMPARE(timeline.count(), Timeline::mostMoments);
        QCOMPARE(timeline.item(0)->text().trimmed(), "100");
    }

    void aDroppedVideoPlaysInExplainAndPausesOnAFrame()
    {
        const Path sessions = m_scratch / "sessions";
        auto studio = std::make_unique<Studio>(StudioOptions{.createEngine = realEngine, .sessionsFolder = sessions});
        studio->drop({m_clip});
        const auto& view = *studio->window.findChild<LiveView*>();
        QVERIFY(view.isVisible());
        QTRY_VERIFY_WITH_TIMEOUT(captionOf(view).contains(" cat"), patience);
        QTRY_VERIFY_WITH_TIMEOUT(captionOf(view).contains(QRegularExpression("coffee|cup|espresso")), patience);

        studio->press(Qt::Key_Space);
        QVERIFY(!view.isVisible());
        QVERIFY(!studio->window.findChild<FrameFeed*>()->isPlaying());
        QTRY_VERIFY_WITH_TIMEOUT(studio->shownImage().starts_with("clip.mp4 at 00:0"), patience);

        auto* timeline = studio->window.findChild<Timeline*>();
        QVERIFY(timeline->item(0)->text().contains(" cat"));
        QVERIFY(timeline->count() >= 2);
        timeline->setCurrentRow(0);
        QTest::keyClick(timeline, Qt::Key_Return);
        const auto explains = [&](const char* word) {
            const auto& trace = studio->playback().frame().trace;
            return trace && qText(trace->caption()).contains(word);
        };
        QTRY_VERIFY_WITH_TIMEOUT(explains(" cat"), patience);
        studio->press(Qt::Key_Space, Qt::ShiftModifier);
        QVERIFY(view.isVisible());
        studio->drop({example("dog.jpg")});
        QTRY_VERIFY(!timeline->isVisible());
        QVERIFY(!studio->window.findChild<FrameFeed*>()->isPlaying());
        studio.reset();
        for (const auto& entry : std::filesystem::recursive_directory_iterator(sessions)) {
            QVERIFY2(entry.path().extension() != ".png", entry.path().c_str());
        }
    }

    void aCameraIsOnOnlyWhileItIsSeen()
    {
        const Path frame = m_scratch / "frame.ppm";
        const Path plug = m_scratch / "plug";
        QVERIFY(QImage(qt(example("cat.jpg"))).save(qt(frame)));
        writeFileAtomically(plug, "in");
        const FakeFfmpeg camera(m_scratch / "bin", "while [ -e '" + plug.string() + "' ]; do cat '" + frame.string() +
                                                       "'; sleep 0.1; done");
        Studio studio({.createEngine = fakeEngine});
        studio.window.findChild<LiveStage*>()->open(m_scratch / "camera");
        const auto& view = *studio.window.findChild<LiveView*>();
        QTRY_VERIFY(!captionOf(view).isEmpty());

        const FrameFeed& feed = *studio.window.findChild<FrameFeed*>();
        studio.press(Qt::Key_P); // The photo behind the camera's picture is not to be pinned.
        QVERIFY(studio.window.findChild<ComparePage*>()->pins().empty());
        studio.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(!feed.isPlaying());
        studio.press(Qt::Key_1, Qt::ControlModifier);
        QTRY_VERIFY(!captionOf(view).isEmpty());

        studio.press(Qt::Key_F5);
        auto* presenter = studio.window.findChild<Presenter*>();
        QTRY_COMPARE(QApplication::activeWindow(), presenter);
        QTest::keyClick(presenter, Qt::Key_Space);
        QVERIFY(!feed.isPlaying());
        QTest::keyClick(presenter, Qt::Key_Escape);
        QVERIFY(!feed.isPlaying());
        studio.click("Resume");
        QTRY_VERIFY(!captionOf(view).isEmpty());
        std::filesystem::remove(plug);
        QTRY_VERIFY(studio.notice("liveNotice").text().contains("If it was unplugged"));
        QVERIFY(!feed.isPlaying());
    }
};

QTEST_MAIN(TestLive)
#include "test_live.moc"
