#include "studio/shell/diagnosis_dialog.h"
#include "support/served_weights.h"
#include "support/studio.h"
#include "support/wheel_server.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QMenuBar>
#include <QSignalSpy>

using namespace cnm;
using namespace cnm::testing;

namespace {

StudioOptions besideGpu(const WheelServer& server, int cudaVersion = 12020)
{
    const auto createEngine = [&server](DeviceChoice device) {
        const bool isGpu = device != DeviceChoice::Cpu && server.runtime.missing().empty();
        return std::make_unique<FakeEngine>(DeviceInUse{isGpu ? "GPU" : "CPU", isGpu});
    };
    const auto findDriver = [cudaVersion] { return Driver{"", cudaVersion, {{"Test GPU", 86}}}; };
    return {.createEngine = createEngine,
            .preferencesFile = qt(server.scratch / "settings.ini"),
            .gpu = {findDriver, server.runtime, server.settings}};
}

void choose(const Studio& studio, const QString& text)
{
    const auto actions = studio.window.menuBar()->findChildren<QAction*>();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    QVERIFY(found != actions.end());
    (*found)->trigger();
}

bool hasLooked(const Studio& studio)
{
    return QSignalSpy(studio.window.findChild<GpuOffer*>(), &GpuOffer::looked).wait(patience);
}

QString deviceOf(const Studio& studio)
{
    return studio.window.findChild<QLabel*>("device")->text();
}

} // namespace

class TestGpuInWindow : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRuntimeIsOfferedAndUsedWithoutARestart()
    {
        WheelServer server;
        const Studio studio(besideGpu(server));
        const NoticeBar& notice = studio.notice("gpuNotice");
        QTRY_VERIFY(notice.text().contains("Your Test GPU") && notice.text().contains("download of 0.1 GB"));
        QTRY_COMPARE(deviceOf(studio), "Running on the CPU");
        QVERIFY(server.requests.isEmpty());

        server.respond = [](const QByteArray&) { return QByteArray(); };
        studio.click("Download");
        QTRY_COMPARE(server.requests.size(), 1);
        studio.click("Cancel");
        QTRY_VERIFY(notice.text().contains("paused"));
        server.respond = [&](const QByteArray& request) { return server.serve(request); };
        studio.click("Continue");
        QTRY_COMPARE(deviceOf(studio), "Running on the GPU");
        QCOMPARE(studio.window.findChild<CaptionService*>()->groupSize(), 64);

        choose(studio, "Se&ttings…");
        QTest::keyClick(studio.named<QComboBox>("Run on"), Qt::Key_Down);
        QTRY_COMPARE(deviceOf(studio), "Running on the CPU");
        QCOMPARE(studio.window.findChild<CaptionService*>()->groupSize(), 4);
        CnmProcess training;
        training.startOnDevice({"train", "--help"});
        QVERIFY(training.arguments().contains("--device=cpu"));
        QVERIFY(training.waitForFinished(patience));
        QVERIFY(training.exitCode() == 0);
    }

    void aRefusalIsRememberedUntilTheUserAsks()
    {
        const WheelServer server;
        {
            const Studio studio(besideGpu(server));
            QTRY_VERIFY(!studio.notice("gpuNotice").text().isEmpty());
            studio.click("No, Thanks");
        }
        const Studio studio(besideGpu(server));
        QTRY_COMPARE(deviceOf(studio), "Running on the CPU");
        QVERIFY(!studio.window.findChild<GpuOffer*>()->isVisible());
        choose(studio, "Se&ttings…");
        studio.click("Set Up the GPU…");
        QVERIFY(hasLooked(studio));
        QVERIFY(studio.notice("gpuNotice").text().contains("Your Test GPU"));
    }

    void theReasonForTheCpuIsToldApartFromItsName()
    {
        const DeviceInUse device{"CPU, since 1971", false, "the GPU ran out of memory"};
        const Studio studio({.createEngine = [&](DeviceChoice) { return std::make_unique<FakeEngine>(device); }});
        QTRY_COMPARE(deviceOf(studio), "Running on the CPU, since 1971");
        QVERIFY(studio.notice("gpuNotice").text().startsWith("The CPU does the work, since the GPU ran out"));
    }

    void anOldDriverIsOfferedNothing()
    {
        const WheelServer server;
        const Studio studio(besideGpu(server, 11040));
        choose(studio, "Se&ttings…");
        studio.click("Set Up the GPU…");
        QTRY_VERIFY(studio.notice("gpuNotice").text().contains("Install driver 525"));
        QVERIFY(server.requests.isEmpty());
    }

    void theDiagnosisCanBeCopied()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        const WheelServer server;
        const Studio studio(besideGpu(server));
        choose(studio, "&Diagnose…");
        QVERIFY(QSignalSpy(studio.window.findChild<DiagnosisDialog*>(), &DiagnosisDialog::reported).wait(patience));
        studio.click("Copy");
        const QString report = QGuiApplication::clipboard()->text();
        QVERIFY2(report.contains("NVIDIA driver"), qPrintable(report));
        QVERIFY2(report.contains("ms for a photo"), qPrintable(report));
    }
};

QTEST_MAIN(TestGpuInWindow)
#include "test_gpu_in_window.moc"
