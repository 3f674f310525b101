#include "device/checks.h"
#include "device/simulated_gpu.h"
#include "net/device.h"
#include "support/toy_task.h"

using namespace cnm;
using namespace cnm::testing;

class TestDevice : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    checks::Bench m_bench{m_scratch / "bench"};

private Q_SLOTS:
    void initTestCase() { simulated::plugIn(); }
    void cleanup() { simulated::limitMemory(SIZE_MAX); }

    void theSimulatedGpuRefusesMixedOperandsAndCountsWaits()
    {
        const Tensor here = at::ones({2, 2});
        const int64_t before = simulated::waits();
        const Tensor there = toDevice(here, openCompute({}).device);
        QVERIFY_THROWS_EXCEPTION(c10::Error, at::linear(there, here));
        QVERIFY_THROWS_EXCEPTION(c10::Error, at::cat({there, here}));
        QVERIFY_THROWS_EXCEPTION(c10::Error, (void)there.gather(0, here.to(at::kLong)));
        QCOMPARE(simulated::waits(), before);
        QCOMPARE(here.to(there.device()).mm(there).sum().item<int>(), 8);
        QCOMPARE(simulated::waits(), before + 2);
    }

    void agreesWithTheCpu_data()
    {
        for (QTest::addColumn<bool>("unused"); const auto& [name, check] : checks::all()) {
            QTest::newRow(name.c_str()) << true;
        }
    }

    void agreesWithTheCpu() { QVERIFY_THROWS_NO_EXCEPTION(checks::all().at(QTest::currentDataTag())(m_bench)); }

    void theHostDoesNotWaitForEachWord()
    {
        const auto engine = createEngine({shippedTagger(), checks::exactGpu});
        CaptionRequest request = m_bench.request(0);
        request.photoKey = "the same";
        request.measuresFalls = true;
        engine->caption(request);
        const auto waitsFor = [&](size_t words) {
            request.edits.layout.assign(words, Module::Object);
            const int64_t before = simulated::waits();
            return engine->caption(request).words.size() == words ? simulated::waits() - before : -1;
        };
        QVERIFY(waitsFor(1) > 0);
        QCOMPARE(waitsFor(6), waitsFor(1));
        QCOMPARE(waitsFor(20), waitsFor(1) + 2);
    }

    void aFullGpuLeavesCaptionsToTheCpuUnlessItWasDemanded()
    {
        std::string said;
        const auto engine =
            createEngine({shippedTagger(), {.precision = PrecisionChoice::Float32}, [&](const std::string& device) {
                              said = device;
                          }});
        const CaptionRequest request = m_bench.request(0, {"classical"});
        QCOMPARE(engine->device(), "GPU (SIMULATED, float32)");
        engine->load(request.cell, request.findWeights);
        simulated::limitMemory(0);
        QVERIFY(!engine->caption(request).words.empty());
        QVERIFY(said.starts_with("CPU") && said.ends_with(", since the GPU ran out of memory"));
        QCOMPARE(engine->device(), said);
        VERIFY_FAILS_WITH(createEngine({shippedTagger(), checks::exactGpu})->caption(request),
                          "the GPU ran out of memory");
    }

    void aFullGpuLeavesTrainingToTheCpu()
    {
        TrainingJob job = toyJob(m_scratch / "run", 2);
        job.compute = {};
        QString said;
        train(job, {[](const Progress& progress) { simulated::limitMemory(progress.done < 3 ? SIZE_MAX : 0); },
                    [&](const std::string& text) { said += QString::fromStdString(text); }});
        QVERIFY2(said.contains("since the GPU ran out of memory"), qPrintable(said));
        QVERIFY(recorded(job, 1, "language_loss") < recorded(job, 0, "language_loss"));
    }
};

QTEST_APPLESS_MAIN(TestDevice)
#include "test_device.moc"
