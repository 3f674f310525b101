// A module, a decoder and a detector each take one file and one row of a table. toy_parts.h stands for the files.
#include "base/json/json.h"
#include "captioner/parts.h"
#include "engine/pipeline/create_engine.h"
#include "extensions/toy_parts.h"
#include "features/feature_extraction.h"
#include "support/seeded_weights.h"
#include "support/shape_photos.h"
#include "support/toy_task.h"
#include "trace/trace_json.h"

using namespace cnm;
using namespace cnm::testing;

namespace {

Trace traceOfRun(const Path& run, const Edits& edits = {})
{
    const Scratch scratch;
    EvaluationJob job = toyEvaluation(run, edits);
    job.traces = scratch / "traces";
    job.measuresAblation = true;
    evaluate(job, {});
    return readTrace(std::filesystem::directory_iterator(job.traces)->path());
}

} // namespace

class TestParts : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        moduleTypes().push_back({"reason", reasonModule});
        decoderTypes().push_back({"elman", elmanDecoder, "regions"});
        detectorTypes().push_back({"halves_a", loadHalfDetector<'a'>, "halves-v1"});
        detectorTypes().push_back({"halves_b", loadHalfDetector<'b'>, "halves-v1"});
    }

    void aNewModuleLearnsItsWordsAndTakesEdits()
    {
        TrainingJob job = sureToyJob(m_scratch / "reason");
        job.recipe.model.architecture.extraModules = {{"reason", {"IN"}}};
        trainModel(job, {});
        const Module reason = parseModules("REASON", knownModules()).front();
        const Trace trace = traceOfRun(job.output);
        QCOMPARE(trace.modules().size(), 5U);
        const auto preposition = std::ranges::find(trace.words, "IN", &Word::tag);
        QVERIFY(preposition != trace.words.end());
        QCOMPARE(preposition->layers.back().strongestModule(), reason);
        QCOMPARE(preposition->layers.back().attention.at(reason).weights.size(), trace.regions.size());
        QVERIFY(preposition->ablation.modules.contains(reason));
        QCOMPARE(parseModules(layoutLetters(trace.layout()), {}), trace.layout());

        for (const Word& word : traceOfRun(job.output, {.muted = {reason}}).words) {
            QCOMPARE(word.layers.back().modules.at(reason), 0.0F);
        }
        VERIFY_FAILS_WITH(score(job.output, {.muted = {parseModules("magic", {}).front()}}), "no module named magic");
    }

    void aNewDecoderLearnsAndShowsItsAttention()
    {
        TrainingJob job = toyJob(m_scratch / "elman");
        job.recipe.model.architecture.decoder = "elman";
        trainModel(job, {});
        QVERIFY(recorded(job, job.recipe.training.epochs - 1, "language_loss").get<double>() <
                recorded(job, 0, "language_loss").get<double>() / 2);
        const Trace trace = traceOfRun(job.output, {.hiddenRegions = {0}});
        const LayerTrace& layer = trace.words.at(1).layers.back();
        QCOMPARE(moduleName(layer.leadingModule()), "regions");
        QCOMPARE(layer.leadingAttention().weights.size(), trace.regions.size());
        QCOMPARE(layer.leadingAttention().weights.front(), 0.0F);
    }

    void aRecipeIsBlamedForAPartThatIsNotInATable()
    {
        TrainingJob job = toyJob(m_scratch / "unknown");
        job.recipe.model.architecture.decoder = "magic";
        VERIFY_FAILS_WITH(trainModel(job, {}), "recipe.json: there is no decoder named magic, only cnm, classical");
        job.recipe.model.architecture = {.extraModules = {{"object", {}}}};
        VERIFY_FAILS_WITH(trainModel(job, {}), "recipe.json: this program has no extra module named object");
    }

    void eachModelReadsTheBoxesOfItsOwnDetector()
    {
        const Path shapes = writeShapePhotos(m_scratch / "shapes");
        Path weights = writeSeededWeights("densenet121", m_scratch / "backbone.safetensors");
        PixelSource grey = [](int side) { return SquarePixels{side, std::vector<uint8_t>(3UL * side * side, 99)}; };
        const PhotoAccess photos{[&](const Path&) { return grey; }, [&](const std::string&) { return weights; }};
        const auto engine = createEngine({shippedTagger(), {DeviceChoice::Cpu}});
        for (const std::string letter : {"a", "b"}) {
            TrainingJob job = toyJob(m_scratch / ("model-" + letter), 1);
            job.data = shapes;
            job.features = m_scratch / ("features-" + letter);
            extractFeatures({.data = shapes,
                             .cache = job.features,
                             .backbone = "densenet121",
                             .limit = 2,
                             .compute = job.compute,
                             .photos = photos,
                             .detector = "halves_" + letter},
                            {});
            trainModel(job, {});
            const Trace trace = engine->caption({.width = 64,
                                                 .height = 64,
                                                 .pixels = grey,
                                                 .files = findModelFiles({job.output}),
                                                 .findWeights = photos.findWeights,
                                                 .photoKey = "the same photo"});
            QCOMPARE(trace.regions.at(1).label, letter);
        }
        const EvaluationJob mixed{m_scratch / "model-a" / modelFileName, shapes, m_scratch / "features-b",
                                  shippedTagger(), Split::Train};
        VERIFY_FAILS_WITH(evaluate(mixed, {}), "it holds the boxes of halves_b, but the model reads those of halves_a");
    }
};

QTEST_APPLESS_MAIN(TestParts)
#include "test_parts.moc"
