#include "base/files.h"
#include "base/json.h"
#include "base/resources.h"
#include "net/safetensors.h"
#include "support/testing.h"
#include "train/batch.h"
#include "train/borrowing.h"
#include "train/evaluation.h"
#include "train/optimiser.h"
#include "train/trainer.h"

#include <ATen/ops/linalg_svdvals.h>

using namespace cnm;
using namespace cnm::testing;

/// The toy task: "a [red] dog on the grass". The object is in the box's class, the place in the whole picture's
/// features, and the colour in the histogram. A quarter of the images have no features.
class TestTraining : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    TrainingJob toyJob(const std::string& run, int epochs = 0)
    {
        TrainingJob job{fixture("toy"),
                        fixture("format1/features"),
                        m_scratch / run,
                        shippedTagger(),
                        readRecipe(fixture("toy/recipe.json")),
                        {DeviceChoice::Cpu}};
        job.recipe.training.epochs = epochs > 0 ? epochs : job.recipe.training.epochs;
        return job;
    }

    static Evaluation score(const Path& run, const Edits& edits = {})
    {
        return evaluate(
            {run / modelFileName, fixture("toy"), fixture("format1/features"), shippedTagger(), Split::Val, 3, edits},
            {});
    }

    static double recorded(const TrainingJob& job, size_t epoch, const char* key)
    {
        return Json::parse(splitLines(readFile(job.output / "history.jsonl", 1 << 20)).at(epoch)).at(key);
    }

    /// The share of captions that are one of their image's references.
    static double exactShare(const Evaluation& scores)
    {
        const auto images = readCoco(fixture("toy"), Split::Val).images;
        const auto exact = std::ranges::count_if(scores.captions, [&](const auto& result) {
            const auto references = tokeniseAll(std::ranges::find(images, result.first, &CaptionedImage::id)->captions);
            return std::ranges::count(references, tokenise(result.second)) > 0;
        });
        return static_cast<double>(exact) / static_cast<double>(scores.captions.size());
    }

    DataSet readCaptions(const std::string& json, Split split = Split::Train)
    {
        writeFileAtomically(m_scratch / "coco/annotations/captions_train2017.json", json);
        return readCoco(m_scratch / "coco", split);
    }

private Q_SLOTS:
    void learnsTheToyTaskAndTakesEdits()
    {
        train(toyJob("run"), {});
        const Evaluation free = score(m_scratch / "run");
        QVERIFY(exactShare(free) >= 0.9);
        QVERIFY(free.explanation.moduleAgreement.rate() > 0.9);
        QVERIFY(free.explanation.attendsToNamedObject.rate() > 0.9);

        using enum Module;
        const Evaluation coloured =
            score(m_scratch / "run", {.layout = {Function, Attribute, Object, Relation, Function, Object}});
        QVERIFY(exactShare(coloured) >= 0.8);
        VERIFY_NEAR(coloured.meanWords, 6, 1e-9);
        VERIFY_NEAR(score(m_scratch / "run", {.muted = {Attribute}}).meanWords, 5, 1e-9);
    }

    void selfCriticalTrainingRaisesCider()
    {
        TrainingJob job = toyJob("critic", 3);
        train(job, {});
        const double before = score(job.output).ciderD;
        job.recipe.selfCritical = {.epochs = 12, .imagesPerBatch = 12, .learningRate = 0.005, .referenceWeight = 0};
        train(job, {});
        const Evaluation after = score(job.output);
        QVERIFY2(after.ciderD > before + 0.5, qPrintable(QString("%1 to %2").arg(before).arg(after.ciderD)));
        QVERIFY(recorded(job, 14, "linguistic_loss") < recorded(job, 2, "linguistic_loss"));
    }

    void adamWAloneLowersTheLoss()
    {
        TrainingJob job = toyJob("adamw", 5);
        job.recipe.training.muon = false;
        train(job, {});
        QVERIFY(recorded(job, 4, "language_loss") < 0.8 * recorded(job, 0, "language_loss"));
    }

    void aResumedRunEndsWithTheSameWeights()
    {
        train(toyJob("unbroken", 2), {});
        for (const int step : {3, 8}) { // Within an epoch, and on its last step.
            const std::stop_source stop;
            const Monitor interrupter{
                .progress = [&](const Progress& progress) { progress.done == step&& stop.request_stop(); },
                .stop = stop.get_token()};
            QVERIFY_THROWS_EXCEPTION(Cancelled, train(toyJob("broken", 2), interrupter));
        }
        VERIFY_FAILS_WITH(train(toyJob("broken", 3), {}), "another recipe");
        train(toyJob("broken", 2), {});
        for (const char* file : {"checkpoint.safetensors", "history.jsonl", modelFileName}) {
            QVERIFY2(readFile(m_scratch / "broken" / file, 1 << 24) == readFile(m_scratch / "unbroken" / file, 1 << 24),
                     file);
        }
    }

    void format1FilesStillWork()
    {
        QVERIFY(exactShare(score(fixture("format1"))) >= 0.9);
        std::filesystem::create_directory(m_scratch / "old");
        std::filesystem::copy(fixture("format1/checkpoint.safetensors"), m_scratch / "old");
        int64_t firstStep = 0;
        train(toyJob("old"),
              {.progress = [&](const Progress& progress) { firstStep = firstStep > 0 ? firstStep : progress.done; }});
        QVERIFY(firstStep > 1);
        QVERIFY(exactShare(score(m_scratch / "old")) >= 0.9);
    }

    void featureCacheRoundTrips()
    {
        const CachedFeatures cache = readFeatureCache(fixture("format1/features/val"));
        addToFeatureCache(m_scratch / "cache", cache);
        const CachedFeatures again = readFeatureCache(m_scratch / "cache");
        QVERIFY(again.origin == cache.origin && again.images.size() == 16);
        const auto& [id, regions] = *cache.images.rbegin();
        QVERIFY(again.images.at(id).regions == regions.regions && again.images.at(id).features.equal(regions.features));
        VERIFY_FAILS_WITH(requireFeatureCache(m_scratch / "nothing"), "run cnm features");
    }

    void imagesWithoutFeaturesBorrowFromTheirLike()
    {
        const TrainingJob job = toyJob("unused");
        const TrainingSet set =
            makeTrainingSet(readCoco(job.data, Split::Train), readFeatureCache(job.features / "train").images,
                            Tagger::load(job.tagger), job.recipe, Workers({}));
        const TrainingImage& borrower = *std::ranges::find_if_not(set.images, &TrainingImage::hasFeatures);
        const TrainingImage& lender = set.images.at(borrower.lenders.at(0));
        QVERIFY(
            std::ranges::equal(borrower.captions[0].tokens, lender.captions[0].tokens, {}, &Token::word, &Token::word));
        const RegionSet borrowed = withBorrowedFeatures(borrower, set, 0);
        QVERIFY(borrowed.features.slice(0, 0, 2).equal(lender.photo.features.slice(0, 0, 2)));
        QCOMPARE(borrowed.colours.sum().item<float>(), 0.0F);
    }

    void orthogonalisingEvensTheSingularValues()
    {
        const Tensor steps = at::arange(int64_t{64}, at::kFloat);
        const Tensor uneven = ((steps.unsqueeze(1) + 0.5) * steps * (M_PI / 64)).cos() * (steps + 3);
        const Tensor singular = at::linalg_svdvals(orthogonalised(uneven));
        QVERIFY(singular.min().item<float>() > 0.6F && singular.max().item<float>() < 1.3F);
    }

    void devIsDisjointFromTrain()
    {
        Json json;
        for (int id = 0; id < 200; ++id) {
            json["images"].push_back({{"id", std::to_string(id)}, {"file_name", "photo.jpg"}});
            json["annotations"].push_back({{"image_id", id}, {"caption", "a dog"}});
        }
        writeFileAtomically(m_scratch / "coco/train2017/photo.jpg", "");
        const auto dev = readCaptions(toText(json), Split::Dev).images;
        const auto rest = readCaptions(toText(json)).images;
        QVERIFY(dev.size() >= 4 && dev.size() + rest.size() == 200);
        QCOMPARE(std::ranges::count(rest, dev[0].id, &CaptionedImage::id), 0);
    }

    void badDataIsReportedByFileAndRecord()
    {
        VERIFY_FAILS_WITH(readCoco(m_scratch / "absent", Split::Val), "captions_val.json: there is no such file");
        VERIFY_FAILS_WITH(readCaptions("[]"), "no \"images\" list");
        const std::string image = R"({"id": 1, "file_name": "a.jpg"})";
        VERIFY_FAILS_WITH(readCaptions("{\"images\": [" + image + "," + image + "]}"),
                          "images[1] is not valid (image id 1 is repeated");
        VERIFY_FAILS_WITH(readCaptions("{\"images\": [" + image + R"(], "annotations": [{"image_id": 1}]})"),
                          "captions_train2017.json: annotations[0] is not valid (key 'caption' not found");
    }
};

QTEST_APPLESS_MAIN(TestTraining)
#include "test_training.moc"
