#include "base/json/json.h"
#include "base/progress_printer.h"
#include "support/command_line.h"
#include "support/served_weights.h"
#include "support/stored_trace.h"
#include "trace/trace_json.h"

#include <sstream>

using namespace cnm;
using namespace cnm::testing;

namespace {

QString cat()
{
    return qt(example("cat.jpg"));
}

} // namespace

class TestCli : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { SKIP_UNLESS_SERVED(defaultBackbone); }

    void aBatchGoesOnPastBadFiles()
    {
        writeFileAtomically(m_scratch / "notes.jpg", "no picture");
        const Outcome outcome = cnmRun({"caption", qt(m_scratch / "notes.jpg"), cat(), "absent.png"});
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.lines.size(), 3U);
        QVERIFY(outcome.lines[0].empty());
        QVERIFY(outcome.lines[1].find("cat") != std::string::npos);
        QVERIFY(outcome.errors.contains(QRegularExpression("Running on the [CG]PU")));
        QVERIFY(outcome.errors.contains("notes.jpg: this is not a picture"));
        QVERIFY(outcome.errors.contains("absent.png: there is no such file"));
    }

    void threadsSpinBrieflyUnlessTheUserSaysOtherwise()
    {
        qputenv("OMP_DISPLAY_ENV", "verbose");
        qunsetenv("GOMP_SPINCOUNT");
        const QString byDefault = cnmRun({"--version"}).errors;
        qputenv("GOMP_SPINCOUNT", "7");
        const QString asTold = cnmRun({"--version"}).errors;
        qunsetenv("GOMP_SPINCOUNT");
        qunsetenv("OMP_DISPLAY_ENV");
        QVERIFY2(byDefault.contains("GOMP_SPINCOUNT = '3000'"), qPrintable(byDefault));
        QVERIFY2(asTold.contains("GOMP_SPINCOUNT = '7'"), qPrintable(asTold));
    }

    void patternsReadsLinesOfTracesAndIndentedOnes()
    {
        const Json trace = readJsonFile(example("cat.trace.json"));
        writeFileAtomically(m_scratch / "one.json", toText(trace, 2));
        writeFileAtomically(m_scratch / "two.jsonl", toText(trace) + "\n" + toText(trace) + "\n");
        const Outcome outcome = cnmRun({"patterns", "--json", qt(m_scratch / "one.json"), qt(m_scratch / "two.jsonl")});
        QCOMPARE(Json::parse(outcome.lines.at(0))["layouts"][0]["images"].size(), 3U);
        writeFileAtomically(m_scratch / "none.jsonl", "");
        QVERIFY(cnmRun({"patterns", qt(m_scratch / "none.jsonl")}).errors.contains("none.jsonl: it holds no traces"));
    }

    void editsReachTheTrace()
    {
        const Outcome outcome = cnmRun(
            {"caption", "--json", "--layout", "F,A,O,R,F,O", "--prefix", "The", "--hide-region", "0", cat(), "absent"});
        const Json trace = Json::parse(outcome.lines.at(0));
        QCOMPARE(trace["words"].size(), 6U);
        QVERIFY(trace["words"][0]["text"] == "the");
        QVERIFY(trace["words"][1]["layers"][0]["modules"]["attribute"] == 1.0);
        QVERIFY(trace["words"][1]["tag"] == "JJ");
        QVERIFY(trace["words"][2]["layers"][0]["attention"]["object"][0] == 0.0);
        QVERIFY(Json::parse(outcome.lines.at(1))["image"] == "absent");

        const Json muted = Json::parse(cnmRun({"caption", "--json", "--mute", "attribute", cat()}).lines.at(0));
        QVERIFY(muted["words"][1]["layers"][0]["modules"]["attribute"] == 0.0);
    }

    void storedExamplesAreWhatTheShippedModelComputes()
    {
        for (const Json& entry : readJsonFile(example("examples.json"))) {
            const Path photo = example(entry["file"]);
            const Trace stored = readTrace(Path(photo).replace_extension(".trace.json"));
            const Outcome outcome = cnmRun({"caption", "--json", "--device", "cpu", "--precision", "float32",
                                            "--explain", qt(stored.caption()), qt(photo)});
            const Trace live = parseTrace(outcome.lines.at(0), photo);
            QCOMPARE(live.regions.size(), stored.regions.size());
            verifyAsLikely(live, stored);
        }
    }

    void wrongUsageExitsWith2()
    {
        for (const QStringList& arguments :
             QList<QStringList>{{},
                                {"caption"},
                                {"caption", "--beam", "0", cat()},
                                {"train", "data", "--features", "f", "-o", "o", "--variant", "Col/X"},
                                {"caption", "--device", "tpu", cat()},
                                {"caption", "--backbone", "vgg", cat()},
                                {"caption", "--layout", "F,X", cat()},
                                {"caption", "--layout", "F,O", "--mute", "object", cat()}}) {
            const Outcome outcome = cnmRun(arguments);
            QVERIFY2(outcome.status == 2, qPrintable(arguments.join(' ')));
            QVERIFY2(outcome.lines.empty(), qPrintable(arguments.join(' ')));
            QVERIFY2(!outcome.errors.isEmpty(), qPrintable(arguments.join(' ')));
        }
    }

    void unusableModelsAreNamed()
    {
        const Outcome foreign = cnmRun({"caption", "--model", qt(fixture("format1")), cat()});
        QVERIFY(foreign.status == 1);
        QVERIFY(foreign.errors.contains("cannot take a new photo"));
        QVERIFY(cnmRun({"caption", "--model", "nowhere", cat()}).errors.startsWith("nowhere: there is no such model"));
    }

    void fromPhotosToAModelOfOnesOwn()
    {
        const Path data = m_scratch / "coco";
        const QString features = qt(m_scratch / "features");
        const QString model = qt(m_scratch / "model");
        writeFileAtomically(data / "images/1.jpg", readFile(example("cat.jpg"), 1 << 20));
        writeFileAtomically(data / "images/2.jpg", readFile(example("coffee.jpg"), 1 << 20));
        writeFileAtomically(data / "images/3.jpg", "damaged");
        Json json;
        for (const auto& [id, caption] :
             {std::pair(1, "A tabby cat."), std::pair(2, "Some hot coffee."), std::pair(3, "Nothing.")}) {
            json["images"].push_back({{"id", id}, {"file_name", std::to_string(id) + ".jpg"}});
            json["annotations"].push_back({{"image_id", id}, {"caption", caption}});
        }
        writeFileAtomically(data / "annotations/captions_train.json", toText(json));
        writeFileAtomically(m_scratch / "recipe.json",
                            R"({"model": {"architecture": {"hidden_width": 32, "module_width": 32, "region_width": 32}},
            "data": {"min_word_count": 1}, "training": {"epochs": 60, "learning_rate": 0.02}})");

        cnmRun({"features", qt(data), "-o", features, "--limit", "1"});
        const Outcome resumed = cnmRun({"features", qt(data), "-o", features});
        QVERIFY(resumed.status == 1);
        QVERIFY(resumed.errors.contains("3.jpg: this is not a picture"));
        QVERIFY(resumed.lines.at(0).starts_with("2 photos are cached"));
        QCOMPARE(
            cnmRun({"train", qt(data), "--features", features, "--recipe", qt(m_scratch / "recipe.json"), "-o", model})
                .status,
            0);
        // Without a recipe, the run's own is taken, whatever the default has become.
        QCOMPARE(cnmRun({"train", qt(data), "--features", features, "-o", model}).status, 0);
        QCOMPARE(cnmRun({"caption", "--model", model, cat()}).lines.at(0), "a tabby cat");
        const Outcome scores =
            cnmRun({"evaluate", qt(data), "--features", features, "--split", "train", "--model", model, "--json"});
        QVERIFY(Json::parse(scores.lines.at(0))["cider_d"] > 5);
    }

    void scoringOneImageSaysWhyItHasNoCider()
    {
        writeFileAtomically(m_scratch / "results.json", R"([{"image_id": 1001, "caption": "A dog on the grass."}])");
        const Outcome outcome = cnmRun(
            {"score", "--json", qt(m_scratch / "results.json"), qt(fixture("toy/annotations/captions_val.json"))});
        const Json scores = Json::parse(outcome.lines.at(0));
        QVERIFY(outcome.status == 0);
        QVERIFY(scores["images"] == 1);
        QVERIFY(scores["rouge_l"] == 1);
        QVERIFY(scores["cider_d"].is_null());
        VERIFY_NEAR(scores["bleu4"].get<double>(), 1, 1e-6);
        QVERIFY(outcome.errors.contains("--all-references"));
    }

    // The benchmark opens the engine as the window does. The dynamic linker logs what each symbol is bound to.
    void theEngineAsALibraryAvoidsTheReferenceBlas()
    {
        QProcess process;
        process.setEnvironment(QProcess::systemEnvironment() << "LD_BIND_NOW=1" << "LD_DEBUG=bindings");
        process.start(qt(installPrefix() / "bin" / "cnm-bench"), {"absent.jpg"});
        process.waitForFinished(-1);
        const QString log = process.readAllStandardError();
        QVERIFY(log.contains("libtorch_cpu.so"));
        QVERIFY(!log.contains(QRegularExpression("libtorch_cpu.* to .*/libblas.*`sgemm_'")));
    }

    void timeLeftAllowsForAResumedStart()
    {
        std::ostringstream log;
        ProgressPrinter printer(log, false);
        const auto start = ProgressPrinter::Clock::now();
        printer.progress({"Work", 50, 100}, start);
        printer.progress({"Work", 51, 100}, start + std::chrono::seconds(1));
        printer.progress({"Work", 60, 100}, start + std::chrono::minutes(20));
        QCOMPARE(log.str(), "Work: 50%\nWork: 60%, 1 h 20 min left\n");
    }
};

QTEST_GUILESS_MAIN(TestCli)
#include "test_cli.moc"
