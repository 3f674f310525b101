#include "base/json/json.h"
#include "captioner/model.h"
#include "experiment/recipe_files.h"
#include "features/feature_cache.h"
#include "features/feature_extraction.h"
#include "hub/hub_settings.h"
#include "hub/weights_store.h"
#include "photo/photo.h"
#include "support/shape_photos.h"
#include "support/toy_task.h"
#include "trace/trace_json.h"
#include "train/adapters/adapter_fitting.h"
#include "train/loop/plateau.h"

#include <ATen/CPUGeneratorImpl.h>

#include <numeric>

using namespace cnm;
using namespace cnm::testing;

namespace {

PhotoAccess realPhotos()
{
    return {[](const Path& file) { return pixelSource(readPhoto(file)); }, weightsFinder({})};
}

Trace anyTraceIn(const Path& folder)
{
    return readTrace(std::filesystem::directory_iterator(folder)->path());
}

/// Each type has its own details and no others, and they add up.
void verifyDetails(const Trace& trace, Module source, const QString& attention)
{
    QCOMPARE(trace.model.attention, attention.toStdString());
    for (const Word& word : trace.words) {
        const AttentionTrace& detail = word.layers[0].attention.at(source);
        const RegionWeights& weights = detail.weights;
        QCOMPARE(detail.gate.has_value(), attention == "soft" || attention == "aoa");
        QCOMPARE(detail.sentinel.has_value(), attention == "adaptive");
        QCOMPARE(detail.heads.size(), attention == "aoa" ? 2U : 0U);
        VERIFY_NEAR(std::reduce(weights.begin(), weights.end()) + detail.sentinel.value_or(0), 1, 1e-5);
        if (!detail.heads.empty()) {
            VERIFY_NEAR((detail.heads[0][1] + detail.heads[1][1]) / 2, weights[1], 1e-6);
        }
    }
}

std::string epochLine(const char* stage, double bleu)
{
    return toText({{"stage", stage}, {"dev", {{"bleu4", bleu}}}});
}

} // namespace

class TestAttention : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    Path m_shapes = writeShapePhotos(m_scratch / "shapes");

    TrainingJob classicalJob(const std::string& name, const std::string& attention)
    {
        return {.data = m_shapes,
                .features = m_scratch / "grids",
                .output = m_scratch / name,
                .tagger = shippedTagger(),
                .recipe = chooseRecipe({.recipe = fixture("toy/classical.json"), .attention = attention}),
                .compute = {DeviceChoice::Cpu},
                .photos = realPhotos()};
    }

    Evaluation scoreShapes(const Path& model)
    {
        return evaluate({.model = model,
                         .data = m_shapes,
                         .features = m_scratch / "grids",
                         .tagger = shippedTagger(),
                         .traces = m_scratch / "traces",
                         .photos = realPhotos()},
                        {});
    }

    static void addTypes()
    {
        QTest::addColumn<QString>("attention");
        for (const AttentionType& type : attentionTypes) {
            QTest::newRow(type.name) << type.name;
        }
    }

private Q_SLOTS:
    void initTestCase()
    {
        for (const Split split : {Split::Train, Split::Dev, Split::Val}) {
            extractFeatures({.data = m_shapes,
                             .cache = m_scratch / "grids",
                             .split = split,
                             .backbone = "resnet18",
                             .gridSide = 2,
                             .compute = {DeviceChoice::Cpu, PrecisionChoice::Float32},
                             .photos = realPhotos()},
                            {});
        }
    }

    void eachTypeLearnsInsideCnm_data() { addTypes(); }

    void eachTypeLearnsInsideCnm()
    {
        QFETCH(QString, attention);
        TrainingJob job = sureToyJob(m_scratch / ("cnm-" + attention.toStdString()));
        job.recipe.model.attention = attention.toStdString();
        job.recipe.model.architecture.attentionHeads = 2;
        trainModel(job, {});
        EvaluationJob evaluation = toyEvaluation(job.output);
        evaluation.traces = job.output / "traces";
        const double share = exactShare(evaluate(evaluation, {}));
        QVERIFY2(share > 0.8, qPrintable(QString::number(share)));
        for (const Module module : {Module::Object, Module::Attribute, Module::Relation}) {
            verifyDetails(anyTraceIn(evaluation.traces), module, attention);
        }
    }

    void eachClassicalDecoderLearns_data() { addTypes(); }

    void eachClassicalDecoderLearns()
    {
        QFETCH(QString, attention);
        const TrainingJob job = classicalJob(attention.toStdString(), attention.toStdString());
        trainModel(job, {});
        const double bleu =
            scoreShapes(job.output / modelFileName).report.value_or(CaptionReport()).scores[bleu4Index].value_or(0);
        QVERIFY2(bleu > 0.5, qPrintable(QString::number(bleu))); // Guessing blind gets under 0.35.
        const Trace trace = anyTraceIn(m_scratch / "traces");
        QCOMPARE(trace.grid, (GridSize{2, 2}));
        QVERIFY(trace.regions.size() == 1);
        QVERIFY(trace.relations.empty());
        QVERIFY(trace.words[0].layers[0].modules.empty());
        verifyDetails(trace, Module::Grid, attention);
    }

    void aStoredGridCacheStillOpens()
    {
        const FeatureCache cache(fixture("format3/features/val"));
        QCOMPARE(cache.origin(), (FeatureOrigin{"resnet18", gridName, false, 2}));
        QCOMPARE(cache.size(), 2U);
    }

    void decodersRefuseEachOthersFeatures()
    {
        TrainingJob job = classicalJob("mixed", "soft");
        job.recipe.model.architecture.decoder = "cnm";
        VERIFY_FAILS_WITH(trainModel(job, {}), "only a classical decoder reads");
        job = toyJob(m_scratch / "mixed");
        job.recipe.model.architecture.decoder = "classical";
        VERIFY_FAILS_WITH(trainModel(job, {}), "cnm features with --grid");
    }

    void aSiblingStartsFromItsBase()
    {
        TrainingJob job = toyJob(m_scratch / "sibling", 1);
        job.base = fixture("format1/model.safetensors");
        job.attention = "adaptive";
        job.recipe.training.learningRate = 1e-8;
        trainModel(job, {});
        const Model sibling = Model::read(TensorFile(job.output / modelFileName), at::kCPU);
        const Model base = Model::read(TensorFile(job.base), at::kCPU);
        QCOMPARE(sibling.settings.attention, "adaptive");
        QVERIFY(sibling.parameters().size() > base.parameters().size());
        QVERIFY(sibling.parameters().at("object.weight").allclose(base.parameters().at("object.weight"), 0, 1e-4));
    }

    void aPlateauDecaysAndStops()
    {
        const TrainingSettings settings{.decayAfter = 2, .stopAfter = 3};
        std::vector history{epochLine("a", 0.1), epochLine("a", 0.3), epochLine("a", 0.3), epochLine("a", 0.2)};
        QCOMPARE(plateauAfter(history, "a", settings).decays, 1);
        QVERIFY(!plateauAfter(history, "a", settings).stops);
        history.push_back(epochLine("a", 0.29));
        QVERIFY(plateauAfter(history, "a", settings).stops);
        history.push_back(epochLine("b", 0.25));
        const Plateau next = plateauAfter(history, "b", settings);
        QVERIFY(next.stalledEpochs == 1);
        QVERIFY(next.decays == 0);
        QVERIFY(!next.stops);
    }

    void earlyStoppingKeepsTheBestEpoch()
    {
        TrainingJob job = classicalJob("early", "spatial");
        job.recipe.training.epochs = 200;
        job.recipe.training.decayAfter = 2;
        job.recipe.training.stopAfter = 4;
        trainModel(job, {});
        const size_t epochs = splitLines(readFile(job.output / "history.jsonl", 1 << 20)).size();
        QVERIFY(epochs > 4);
        QVERIFY(epochs < 200);
        const double best = recorded(job, epochs - 5, "dev")["bleu4"];
        VERIFY_NEAR(scoreShapes(job.output / "best.safetensors")
                        .report.value_or(CaptionReport())
                        .scores[bleu4Index]
                        .value_or(0),
                    best, 1e-9);
        const std::string model = readFile(job.output / modelFileName, 1 << 20);
        trainModel(job, {});
        QVERIFY(readFile(job.output / modelFileName, 1 << 20) == model);
    }

    void theSecondStageTunesTheBackboneAndResumes()
    {
        TrainingJob job = classicalJob("tuned", "adaptive");
        job.recipe.backboneTuning = {.epochs = 1, .imagesPerBatch = 12};
        job.recipe.training.learningRate = 0.01;
        trainModel(job, {});
        QVERIFY(recorded(job, 20, "stage") == "backbone_tuning");
        const Model model = Model::read(TensorFile(job.output / modelFileName), at::kCPU);
        const TensorFile published(job.photos.findWeights("resnet18"));
        QVERIFY(!model.tunedBackbone.contains("layer1.0.conv1.weight"));
        const auto moved = (model.tunedBackbone.at("layer4.1.conv2.weight") - published.tensor("layer4.1.conv2.weight"))
                               .abs()
                               .max()
                               .item<double>();
        QVERIFY2(moved > 1e-5, qPrintable(QString::number(moved)));
        QVERIFY2(moved < 3e-4, qPrintable(QString::number(moved))); // Three steps of at most 1e-4.
        QVERIFY(scoreShapes(job.output / modelFileName).report.value_or(CaptionReport()).scores[bleu4Index] > 0.5);

        job.output = m_scratch / "tuned-in-parts";
        VERIFY_FAILS_WITH(trainModel(job, stoppingAt(121)), "cancelled");
        trainModel(job, {});
        QVERIFY(readFile(job.output / modelFileName, 1 << 26) ==
                readFile(m_scratch / "tuned" / modelFileName, 1 << 26));
    }

    void aStoppedFitGoesOnFromThere()
    {
        qputenv("HF_HUB_CACHE", HubSettings::fromEnvironment().cache.c_str());
        qputenv("XDG_CACHE_HOME", (m_scratch / "cache").c_str());
        const TrainingJob reader = classicalJob("reader", "soft");
        trainModel(reader, {});
        QString said;
        const Monitor listening{.message = [&](const std::string& text) { said += text.c_str(); }};
        const auto saved = [this](const FittedAdapter& adapter) {
            adapter.save(m_scratch / "adapter.safetensors");
            return TensorFile(m_scratch / "adapter.safetensors").tensor("guess.weight").to(at::kFloat);
        };

        const PhotoFitJob onPhotos{.folder = m_shapes.parent_path(),
                                   .backbone = "resnet18",
                                   .model = reader.output / modelFileName,
                                   .compute = {DeviceChoice::Cpu},
                                   .photos = realPhotos()};
        const Tensor unbroken = saved(fitOnPhotos(onPhotos, {}));
        QVERIFY_THROWS_EXCEPTION(Cancelled, fitOnPhotos(onPhotos, stoppingAt(20)));
        const FittedAdapter resumed = fitOnPhotos(onPhotos, listening);
        QVERIFY2(said.contains("Resuming after"), qPrintable(said));
        QVERIFY2(resumed.photos == 48, qPrintable(said));
        QVERIFY((saved(resumed) - unbroken).norm().item<float>() < 0.02 * unbroken.norm().item<float>());

        const CacheFitJob onCaches{.data = m_shapes,
                                   .features = reader.features,
                                   .targetFeatures = reader.features,
                                   .model = onPhotos.model,
                                   .epochs = 4,
                                   .compute = {DeviceChoice::Cpu}};
        const Tensor trained = saved(fitOnCaches(onCaches, {}));
        const std::stop_source stop;
        const auto stopInTraining = [&](const Progress& progress) {
            if (progress.task.starts_with("Training")) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 fitOnCaches(onCaches, {.progress = stopInTraining, .stop = stop.get_token()}));
        QVERIFY(saved(fitOnCaches(onCaches, listening)).equal(trained));
        QVERIFY(said.contains("Resuming at step 1 of"));
        QVERIFY(std::filesystem::is_empty(userCacheFolder() / "fits"));
    }
};

QTEST_GUILESS_MAIN(TestAttention)
#include "test_attention.moc"
