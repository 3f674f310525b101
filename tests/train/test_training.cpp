#include "base/table.h"
#include "experiment/recipe_files.h"
#include "experiment/run_lock.h"
#include "experiment/run_progress.h"
#include "support/toy_task.h"
#include "train/batches/borrowing.h"
#include "train/evaluation/rival.h"
#include "train/loop/optimiser.h"
#include "train/stages/schedule.h"

#include <ATen/ops/linalg_svdvals.h>

#include <sys/resource.h>

#include <csignal>

using namespace cnm;
using namespace cnm::testing;

Q_DECLARE_METATYPE(RewardBaseline)

namespace {

TrainingSet toySet(const Recipe& recipe)
{
    return makeTrainingSet(readDataSet(fixture("toy"), Split::Train), FeatureCache(fixture("format1/features/train")),
                           Vocabulary(), Tagger::load(shippedTagger()), recipe, Workers({}));
}

std::string checkpointOf(const TrainingJob& job)
{
    return readFile(job.output / checkpointFileName, 1 << 24);
}

CaptionReport reportOf(const Evaluation& evaluation)
{
    return evaluation.report.value_or(CaptionReport());
}

} // namespace

class TestTraining : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private Q_SLOTS:
    void learnsTheToyTaskAndTakesEdits()
    {
        trainModel(sureToyJob(m_scratch / "run"), {});
        const Evaluation free = score(m_scratch / "run");
        QVERIFY(exactShare(free) >= 0.9);
        QVERIFY(free.explanation.moduleAgreement.rate() > 0.75); // Whether a colour comes is a coin toss.
        QVERIFY(free.explanation.attendsToNamedObject.rate() > 0.9);

        using enum Module;
        const Evaluation coloured =
            score(m_scratch / "run", {.layout = {Function, Attribute, Object, Relation, Function, Object}});
        QVERIFY(exactShare(coloured) >= 0.8);
        VERIFY_NEAR(reportOf(coloured).meanWords, 6, 1e-9);
        VERIFY_NEAR(reportOf(score(m_scratch / "run", {.muted = {Attribute}})).meanWords, 5, 1e-9);
    }

    void selfCriticalTrainingRaisesCider_data()
    {
        QTest::addColumn<RewardBaseline>("critique");
        QTest::newRow("samples") << RewardBaseline::Samples;
        QTest::newRow("greedy") << RewardBaseline::Greedy;
        QTest::newRow("beam") << RewardBaseline::Beam;
    }

    void selfCriticalTrainingRaisesCider()
    {
        QFETCH(RewardBaseline, critique);
        TrainingJob job = toyJob(m_scratch / QTest::currentDataTag(), 3);
        trainModel(job, {});
        const double before = reportOf(score(job.output)).scores[ciderIndex].value_or(0);
        job.recipe.selfCritical = {.epochs = 12,
                                   .imagesPerBatch = 12,
                                   .critique = critique,
                                   .learningRate = 0.012,
                                   .inventionPenalty = 0.2,
                                   .referenceWeight = 0};
        trainModel(job, {});
        const double after = reportOf(score(job.output)).scores[ciderIndex].value_or(0);
        QVERIFY2(after > before + 0.5, qPrintable(QString("%1 to %2").arg(before).arg(after)));
        QVERIFY(recorded(job, 14, "linguistic_loss") < recorded(job, 2, "linguistic_loss"));
        QCOMPARE(reportOf(score(job.output / crossEntropyFolderName)).scores[ciderIndex], before);
    }

    void adamWAloneLowersTheLoss()
    {
        TrainingJob job = toyJob(m_scratch / "adamw", 5);
        job.recipe.training.muon = false;
        job.recipe.training.imagesPerPass = 4;
        trainModel(job, {});
        QVERIFY(recorded(job, 4, "language_loss") < 0.8 * recorded(job, 0, "language_loss").get<double>());
    }

    void eachEpochIsDescribedInASentence()
    {
        const TrainingJob job = toyJob(m_scratch / "described", 2);
        QStringList said;
        trainModel(job, {.message = [&](const std::string& text) { said << qt(text); }});
        QCOMPARE(said.filter("Epoch").size(), 2);
        const std::string loss = decimal(recorded(job, 1, "language_loss"), 2);
        QVERIFY2(said.last().startsWith(qt("Epoch 2 of 2 ended with a language loss of " + loss + ".")),
                 qPrintable(said.last()));
        QVERIFY(said.filter("{").isEmpty());
    }

    void aResumedRunEndsWithTheSameWeights()
    {
        const auto jobIn = [this](const char* folder) {
            TrainingJob job = toyJob(m_scratch / folder, 2, "Col/H+L");
            job.recipe.model.architecture.dictionary = true;
            job.recipe.selfCritical = {.epochs = 1, .imagesPerBatch = 12};
            return job;
        };
        trainModel(jobIn("unbroken"), {});
        for (const int step : {3, 8, 13, 24, 27}) { // In each stage, and on the last step of two.
            QVERIFY_THROWS_EXCEPTION(Cancelled, trainModel(jobIn("broken"), stoppingAt(step)));
        }
        VERIFY_FAILS_WITH(trainModel(toyJob(m_scratch / "broken", 3), {}), "another recipe");
        TrainingJob resumed = toyJob(m_scratch / "broken");
        resumed.recipe = recipeOfRun(resumed.output).value_or(Recipe());
        trainModel(resumed, {});
        for (const char* file : {checkpointFileName, "history.jsonl", progressFileName, modelFileName}) {
            QVERIFY2(readFile(m_scratch / "broken" / file, 1 << 24) == readFile(m_scratch / "unbroken" / file, 1 << 24),
                     file);
        }
    }

    void aFullDiskKeepsTheLastCheckpoint()
    {
        const TrainingJob job = toyJob(m_scratch / "full", 2);
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainModel(job, stoppingAt(3)));
        const std::string before = checkpointOf(job);
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        const rlimit tight{before.size() / 2, limit.rlim_max};
        (void)std::signal(SIGXFSZ, SIG_IGN);
        const QString cause = failureOf(
            [&] { trainModel(job, {.progress = [&](const Progress&) { setrlimit(RLIMIT_FSIZE, &tight); }}); });
        setrlimit(RLIMIT_FSIZE, &limit);
        QVERIFY2(cause.contains("checkpoint.safetensors: cannot be written (File too large)"), qPrintable(cause));
        QVERIFY(checkpointOf(job) == before);
        trainModel(job, {});
        QVERIFY(std::filesystem::exists(job.output / modelFileName));
    }

    void aDivergingLossKeepsTheLastGoodCheckpoint()
    {
        TrainingJob job = toyJob(m_scratch / "diverging");
        job.recipe.training.learningRate = 50;
        job.checkpointInterval = {};
        VERIFY_FAILS_WITH(trainModel(job, {}), "the loss diverged");
        QCOMPARE(Model::read(TensorFile(job.output / checkpointFileName), at::kCPU).settings.name, "toy");
    }

    void aFolderIsNotSharedOrOverwritten()
    {
        const TrainingJob job = toyJob(m_scratch / "taken", 1);
        writeFileAtomically(job.output / "checkpoint.safetensors.77.tmp", "of a killed run");
        {
            const RunLock other(job.output);
            QVERIFY(!std::filesystem::exists(job.output / "checkpoint.safetensors.77.tmp"));
            QVERIFY_THROWS_EXCEPTION(RunIsBusy, trainModel(job, {}));
        }
        writeFileAtomically(job.output / modelFileName, "someone's model");
        VERIFY_FAILS_WITH(trainModel(job, {}), "training would replace");
    }

    void fineTuningLearnsNewWordsAndKeepsTheOld()
    {
        QString captions = readFile(fixture("toy/annotations/captions_train.json"), 1 << 20).c_str();
        writeFileAtomically(m_scratch / "renamed.json", captions.replace("dog", "whippet").toStdString());
        TrainingJob job = toyJob(m_scratch / "tuned", 6);
        job.data = m_scratch / "renamed.json";
        job.base = fixture("format1/model.safetensors");
        job.recipe.model = {.name = "mine"};
        job.recipe.training.learningRate = 0.01;
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainModel(job, stoppingAt(5)));
        trainModel(job, {});

        Evaluation scores = score(job.output);
        int whippets = 0;
        for (ImageResult& result : scores.captions) {
            QVERIFY2(result.caption.find("dog") == std::string::npos, result.caption.c_str());
            whippets += static_cast<int>(QString(result.caption.c_str()).count("whippet"));
            result.caption = QString(result.caption.c_str()).replace("whippet", "dog").toStdString();
        }
        QVERIFY(whippets > 0);
        QVERIFY(exactShare(scores) >= 0.9);
    }

    void fineTuningKeepsItsBestPointAndIsJudgedAgainstItsStart()
    {
        // The training captions say "yon" where the held-out ones say "the", so going on does harm.
        Json images = Json::array();
        for (const Split split : {Split::Train, Split::Val}) {
            for (const CaptionedImage& image : readDataSet(fixture("toy"), split).images) {
                Json sentences = Json::array();
                for (const std::string& caption : image.captions) {
                    sentences.push_back({{"raw", QString(caption.c_str())
                                                     .replace(" the ", split == Split::Train ? " yon " : " the ")
                                                     .toStdString()}});
                }
                images.push_back({{"cocoid", image.id},
                                  {"filename", "absent.jpg"},
                                  {"split", splitName(split)},
                                  {"sentences", sentences}});
            }
        }
        writeFileAtomically(m_scratch / "misleading.json", toText({{"images", images}}));
        TrainingJob job = toyJob(m_scratch / "misled", 1);
        job.data = m_scratch / "misleading.json";
        job.features = m_scratch / "with-dev";
        std::filesystem::create_directories(job.features);
        std::filesystem::copy(fixture("format1/features/train"), job.features / "train");
        std::filesystem::copy(fixture("format1/features/val"), job.features / "dev");
        job.base = fixture("format1/model.safetensors");
        job.recipe.model = {.name = "mine"};
        job.recipe.training.keepBest = true;
        job.recipe.training.fewestSteps = 60;
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainModel(job, stoppingAt(30)));
        trainModel(job, {});

        const RunProgress progress = readRunProgress(job.output);
        const CurvePoint* best = bestPointOf(progress.curve);
        QVERIFY(progress.totalSteps >= 60);
        QVERIFY(best != nullptr);
        QVERIFY(best->step < progress.totalSteps);
        EvaluationJob trial = toyEvaluation(job.output);
        trial.data = job.data;
        trial.features = job.features;
        trial.split = Split::Dev;
        trial.beamWidth = defaultBeamWidth;
        const Path start = job.output / startFolderName / modelFileName;
        const ModelComparison kept = compareWithRival(evaluate(trial, {}), trial, start, {});
        QCOMPARE(progress.curve.front().step, 0);
        VERIFY_NEAR(progress.curve.front().ciderD.value_or(0), kept.rivalScores[ciderIndex], 1e-9);
        Model::read(TensorFile(job.output / "best.safetensors"), at::kCPU).save(m_scratch / "best.safetensors");
        QVERIFY(readFile(job.output / modelFileName, 1 << 24) == readFile(m_scratch / "best.safetensors", 1 << 24));

        trial.model = job.output / checkpointFileName;
        const ModelComparison last = compareWithRival(evaluate(trial, {}), trial, start, {});
        QVERIFY2(last.verdict() == ModelComparison::Verdict::Worse, last.explanation().c_str());
        writeFileAtomically(m_scratch / "comparison.json", toText(comparisonToJson(last)));
        const ModelComparison read = readComparison(m_scratch / "comparison.json");
        QVERIFY(read.explanation() == last.explanation());
        QVERIFY(read.photos.back().caption == last.photos.back().caption);
    }

    void storedFilesOfEveryFormatStillWork_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::newRow("1") << "format1";
        QTest::newRow("2") << "format2";
        QTest::newRow("3") << "format3";
        QTest::newRow("4") << "format4";
        QTest::newRow("5") << "format5";
    }

    void storedFilesOfEveryFormatStillWork()
    {
        QFETCH(QString, folder);
        const Path stored = fixture(folder.toStdString());
        QVERIFY(exactShare(score(stored)) >= 0.9);
        TrainingJob job = toyJob(m_scratch / folder.toStdString());
        std::filesystem::create_directory(job.output);
        std::filesystem::copy(stored / checkpointFileName, job.output);
        if (folder != "format1") {
            job.recipe = recipeOfRun(job.output).value_or(Recipe());
        }
        int64_t firstStep = 0;
        trainModel(job, {.progress = [&](const Progress& progress) {
                       firstStep = firstStep > 0 ? firstStep : progress.done;
                   }});
        QVERIFY(firstStep > 1);
        QVERIFY(exactShare(score(job.output)) >= 0.9);
    }

    void thePaperSchedulesItsRateInSteps()
    {
        Recipe recipe = chooseRecipe({"paper"});
        const TrainingSet set = toySet(recipe);
        const Tagger tagger = Tagger::load(shippedTagger());
        const Schedule schedule(set, recipe, tagger);
        QVERIFY(schedule.epochsBeforeSelfCritical() == 35);
        QVERIFY(schedule.epochs().size() == 135);
        QCOMPARE(schedule.learningRate(4, 0), 5e-4);
        QCOMPARE(schedule.learningRate(10, 0), 5e-4 * 0.8 * 0.8);
        QCOMPARE(schedule.learningRate(35, 0), 1e-4);
    }

    void fewerCaptionsAreAFixedRandomChoice()
    {
        const TrainingSet set = toySet(chooseRecipe({fixture("toy/recipe.json"), "", 1}));
        std::set<size_t> lengths;
        for (const TrainingImage& image : set.images) {
            QCOMPARE(image.captions.size(), 1U);
            lengths.insert(image.captions[0].tokens.size());
        }
        QCOMPARE(lengths.size(), 2U); // Some with a colour, and some without.
    }

    void imagesWithoutFeaturesBorrowFromTheirLike()
    {
        const TrainingSet set = toySet(toyJob({}).recipe);
        const TrainingImage& borrower = *std::ranges::find_if_not(set.images, &TrainingImage::hasFeatures);
        const TrainingImage& lender = set.images.at(borrower.lenders.at(0));
        QVERIFY(
            std::ranges::equal(borrower.captions[0].tokens, lender.captions[0].tokens, {}, &Token::word, &Token::word));
        const RegionSet borrowed = withBorrowedFeatures(borrower, set, 0);
        QVERIFY(borrowed.features.slice(0, 0, 2).equal(set.photoOf(lender).features.slice(0, 0, 2)));
        QCOMPARE(borrowed.colours.sum().item<float>(), 0.0F);
    }

    void orthogonalisingEvensTheSingularValues()
    {
        const Tensor steps = at::arange(int64_t{64}, at::kFloat);
        const Tensor uneven = ((steps.unsqueeze(1) + 0.5) * steps * (M_PI / 64)).cos() * (steps + 3);
        const Tensor singular = at::linalg_svdvals(orthogonalised(uneven));
        QVERIFY(singular.min().item<float>() > 0.6F);
        QVERIFY(singular.max().item<float>() < 1.3F);
    }

    void fineTuningAppliesOrRefusesWhatARecipeSaysOfTheModel()
    {
        const auto tune = [this](const std::string& name, const std::string& model) {
            writeFileAtomically(m_scratch / (name + ".json"), R"({"training": {"epochs": 1}, "model": )" + model + "}");
            TrainingJob job = toyJob(m_scratch / name);
            job.recipe = readRecipe(m_scratch / (name + ".json"));
            job.base = fixture("format1/model.safetensors");
            trainModel(job, {});
            return Model::read(TensorFile(job.output / modelFileName), at::kCPU).settings;
        };
        QCOMPARE(tune("short", R"({"search": {"max_words": 3}})").search.maxWords, 3);
        VERIFY_FAILS_WITH(tune("wide", R"({"architecture": {"hidden_width": 999}})"),
                          "wide.json: model.architecture.hidden_width is 999, but the model to fine-tune has");
    }
};

QTEST_APPLESS_MAIN(TestTraining)
#include "test_training.moc"
