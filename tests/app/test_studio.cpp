#include "base/files.h"
#include "studio/pages/explain/photos/photo_strip.h"
#include "support/mock_server.h"
#include "support/sample_trace.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "trace/trace_json.h"
#include "widgets/trace/words/layers_view.h"

#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>

using namespace cnm;
using namespace cnm::testing;

class TestStudio : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void fromOpeningAPhotoToTheLastWord()
    {
        Studio studio;
        QTRY_VERIFY(studio.playback().isPlaying()); // An example.

        const Path photo = m_scratch / "my cat.jpg";
        QVERIFY(QImage(qt(example("cat.jpg"))).mirrored(true, false).save(qt(photo)));
        QTimer::singleShot(0, [&] {
            auto* dialog = studio.window.findChild<QFileDialog*>();
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(qt(photo));
            static_cast<QDialog*>(dialog)->accept();
        });
        studio.click("Open…");
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownImage(), photo.string(), patience);
        QVERIFY(studio.window.findChild<QLabel*>("device")->text().contains(QRegularExpression("CPU|GPU")));

        studio.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&studio.window));
        const TraceFrame& frame = studio.playback().frame();
        QSignalSpy ended(&studio.playback(), &Playback::reachedLastWord);
        studio.press(Qt::Key_BracketRight);
        studio.press(Qt::Key_BracketRight);
        QCOMPARE(studio.playback().speed(), 4.0);
        QVERIFY(ended.wait(patience));
        QCOMPARE(frame.revealedWords, frame.wordCount());

        studio.press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY2(QGuiApplication::clipboard()->text().contains(QRegularExpression("^[A-Z].* cat\\b.*\\.$")),
                 frame.trace->caption().c_str());
    }

    void theKeyboardDrivesPlayback()
    {
        Studio studio({.createEngine = fakeEngine});
        QTRY_VERIFY(studio.playback().isPlaying());
        const TraceFrame& frame = studio.playback().frame();
        studio.press(Qt::Key_Space);
        QVERIFY(!studio.playback().isPlaying());
        studio.press(Qt::Key_End);
        studio.press(Qt::Key_Left);
        QCOMPARE(frame.word, frame.wordCount() - 2);
        studio.press(Qt::Key_Home);
        studio.press(Qt::Key_Right);
        QCOMPARE(frame.word, 1);
        studio.press(Qt::Key_R);
        QCOMPARE(frame.hoveredRegion, 0);
        QMenu* speeds = studio.page().findChild<TransportBar*>()->findChild<QMenu*>();
        Q_EMIT speeds->aboutToShow();
        speeds->actions().back()->trigger();
        QVERIFY(!studio.playback().loops());
        QTRY_VERIFY(studio.window.findChild<PhotoStrip*>()->count() > 1); // The examples arrive one by one.
        const std::string first = studio.shownImage();
        studio.press(Qt::Key_PageDown);
        QTRY_VERIFY(!studio.shownImage().empty() && studio.shownImage() != first);
    }

    void everyShippedModelExplains()
    {
        SKIP_UNLESS_SERVED("dinov2_small");
        Studio studio;
        QTRY_VERIFY(studio.playback().isPlaying());
        const TraceFrame& frame = studio.playback().frame();
        for (const auto& [name, layers] : {std::pair("Module/O", 1U), std::pair("Col/S", 1U), std::pair("Col/S+L", 1U),
                                           std::pair("CNM#3", 3U), std::pair("classical", 1U)}) {
            QTest::keyClick(studio.named<QComboBox>("Model"), Qt::Key_Down);
            QTRY_VERIFY_WITH_TIMEOUT(frame.trace && frame.trace->model.name == name, patience);
            QCOMPARE(frame.trace->layerCount(), layers);
            QVERIFY(!studio.window.grab().isNull());
            studio.clickModelPart(ModelPart::Controller);
            studio.click("Layers");
            QTest::keyClick(studio.page().findChild<LayersView*>(), Qt::Key_Down);
            QTest::keyClick(studio.page().findChild<LayersView*>(), Qt::Key_Return);
            QCOMPARE(frame.layer, 0);
            studio.press(Qt::Key_Escape);
        }
    }

    void aSavedTraceOpensWithOrWithoutItsPhoto()
    {
        Trace trace = sampleTrace();
        writeFileAtomically(m_scratch / "alone.json", traceToJson(trace));
        writeFileAtomically(m_scratch / "broken.json", "{}");
        Studio studio({{m_scratch / "broken.json", m_scratch / "alone.json"}, fakeEngine});
        QTRY_COMPARE(studio.shownImage(), trace.image);
        QVERIFY(studio.notice("fileNotice").text().contains("broken.json: this is not a valid trace"));

        trace.image = example("cat.jpg");
        writeFileAtomically(m_scratch / "cat.json", traceToJson(trace));
        studio.drop({m_scratch / "cat.json"});
        QTRY_COMPARE(studio.shownImage(), trace.image);
        QCOMPARE(studio.playback().frame().trace->words, trace.words);
        VERIFY_NEAR(studio.playback().frame().trace->regions[0].box.width, QImage(qt(trace.image)).width(), 0.1);
    }

    void aStaleResultNeverShows()
    {
        Gate gate;
        QThread* thread = nullptr;
        const auto hold = [&](const CaptionRequest&) {
            thread = QThread::currentThread();
            gate.pass();
        };
        Studio studio({{example("cat.jpg")}, fakeEngineWith(hold)});
        QStringList shown;
        connect(&studio.playback(), &Playback::traceChanged, this,
                [&] { shown << QString::fromStdString(studio.shownImage()); });
        QTRY_VERIFY(gate.entered.available() == 1);

        QSignalSpy chosen(studio.window.findChild<PhotoStrip*>(), &PhotoStrip::chosen);
        QGuiApplication::clipboard()->setImage(QImage(qt(example("coffee.jpg"))));
        studio.press(Qt::Key_V, Qt::ControlModifier);
        const bool staysResponsive = chosen.wait();
        gate.mayLeave.release(2);
        QVERIFY(staysResponsive);
        QTRY_COMPARE(studio.shownImage(), "Pasted photo");
        QVERIFY(!shown.contains(qt(example("cat.jpg"))));
        QVERIFY(thread != QThread::currentThread());
    }

    void aBadFileIsNamedAndTheRestOpen()
    {
        writeFileAtomically(m_scratch / "<b>notes.jpg", "no picture");
        Studio studio({.createEngine = fakeEngine});
        studio.drop({m_scratch / "<b>notes.jpg", example("coffee.jpg")});
        QTRY_COMPARE_WITH_TIMEOUT(studio.shownImage(), example("coffee.jpg").string(), patience);
        QVERIFY(studio.notice("fileNotice").text().contains("<b>notes.jpg: this is not a picture"));
        QCOMPARE(studio.notice("fileNotice").findChild<QLabel*>()->textFormat(), Qt::PlainText);
    }

    void startingOnABadFileFallsBackOnAnExample()
    {
        const Studio studio({{m_scratch / "absent.jpg"}, fakeEngine});
        QTRY_VERIFY(studio.playback().isPlaying());
        QVERIFY(studio.notice("fileNotice").text().contains("absent.jpg: there is no such file"));
    }

    void aDamagedModelIsNamedAndTheOthersStillWork()
    {
        writeFileAtomically(m_scratch / "broken.safetensors", "rubbish");
        Studio studio({{example("cat.jpg")}, realEngine, m_scratch / "broken.safetensors"});
        QTRY_VERIFY_WITH_TIMEOUT(
            studio.window.findChild<PhotoStrip*>()->currentRow() >= 0 &&
                studio.notice("modelNotice").text().contains("broken.safetensors: the file is damaged"),
            patience);
        studio.named<QComboBox>("Model")->setCurrentIndex(0);
        QTRY_VERIFY_WITH_TIMEOUT(studio.playback().isPlaying(), patience);
    }

    void aDownloadCanBeCancelledAndContinued()
    {
        MockServer hub;
        hub.respond = [&](const QByteArray&) {
            return hub.requests.size() == 1 ? MockServer::reply(200, QByteArray(2000, 'x')).chopped(1000)
                                            : QByteArray();
        };
        const auto restore = qScopeGuard([cache = qgetenv("HF_HUB_CACHE"), endpoint = qgetenv("HF_ENDPOINT")] {
            qputenv("HF_HUB_CACHE", cache);
            qputenv("HF_ENDPOINT", endpoint);
        });
        qputenv("HF_HUB_CACHE", (m_scratch / "hub").c_str());
        qputenv("HF_ENDPOINT", hub.url().toEncoded());
        Studio studio({{example("cat.jpg")}, realEngine});
        QTRY_VERIFY_WITH_TIMEOUT(studio.notice("modelNotice").text().contains("Downloading facebook/detr-resnet-50"),
                                 patience);
        studio.click("Cancel");
        QVERIFY(studio.notice("modelNotice").text().contains("paused"));
        const auto before = hub.requests.size();
        studio.click("Try Again");
        QTRY_VERIFY(hub.requests.size() > before);
        QVERIFY(hub.requests.back().contains("range: bytes=1000-"));
    }
};

QTEST_MAIN(TestStudio)
#include "test_studio.moc"
