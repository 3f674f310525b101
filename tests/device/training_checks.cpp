#include "device/checks.h"

#include "base/files.h"
#include "base/json/json.h"
#include "experiment/recipe_files.h"
#include "spec/attention_types.h"
#include "support/fixtures.h"
#include "tensor/workers.h"
#include "train/evaluation/evaluation.h"
#include "train/loop/trainer.h"

namespace cnm::checks {
namespace {

using testing::fixture;

TrainingJob toyJob(const Path& output, const std::string& variant, const std::string& attention)
{
    TrainingJob job{fixture("toy"),
                    fixture("format1/features"),
                    output,
                    shippedTagger(),
                    chooseRecipe({fixture("toy/recipe.json"), variant}),
                    exactGpu};
    job.recipe.model.attention = attention;
    job.recipe.model.architecture.attentionHeads = 2;
    job.recipe.model.architecture.dictionarySize = 32;
    job.recipe.training.epochs = 1;
    job.recipe.training.learningRate = 0.005;
    return job;
}

double lastLoss(const TrainingJob& job)
{
    trainModel(job, {});
    return Json::parse(splitLines(readFile(job.output / "history.jsonl", 1 << 20)).back()).at("language_loss");
}

void checkLoss(TrainingJob job)
{
    // The devices draw different noise, and each thread makes its own random edits.
    job.recipe.training.dropout = job.recipe.training.featureDropout = 0;
    const Workers oneThread({});
    const double onGpu = lastLoss(job);
    job.compute = exactCpu;
    job.output += "-on-cpu";
    requireNear(onGpu, lastLoss(job), job.recipe.model.architecture.fusion == Fusion::Hard ? 0.1 : 0.005, "the loss");
}

/// With dropout, a stop, a self-critical stage and fine-tuning. The result must caption alike on both devices.
void checkWholeRun(const Bench& bench)
{
    TrainingJob job = toyJob(bench / "whole", "", "spatial");
    job.recipe.training.epochs = 2;
    job.recipe.selfCritical.epochs = 1;
    const std::stop_source stop;
    const auto stopSoon = [&](const Progress& progress) {
        if (progress.done == 3) {
            stop.request_stop();
        }
    };
    try {
        trainModel(job, {.progress = stopSoon, .stop = stop.get_token()});
        throw Error("the run did not stop");
    } catch (const Cancelled&) {
        trainModel(job, {});
    }
    job.base = job.output / modelFileName;
    job.output = bench / "tuned";
    job.recipe.selfCritical.epochs = 0;
    trainModel(job, {});

    const auto firstCaption = [&](ComputeChoice compute) {
        const EvaluationJob evaluation{
            job.output / modelFileName, job.data, job.features, job.tagger, Split::Val, 3, {}, compute};
        return evaluate(evaluation, {}).captions.at(0).caption;
    };
    require(firstCaption(exactGpu) == firstCaption(exactCpu), "the captions differ");
}

/// The default recipe, which reads words from regions, through both of its stages.
void checkDefaultRecipe(const Bench& bench)
{
    FeatureJob features = bench.featureJob("features-to-read", exactGpu);
    features.backbone = defaultBackbone;
    features.data.heldOutPercent = 0;
    extractFeatures(features, {});
    TrainingJob job{features.data, features.cache, bench / "reader", shippedTagger(),
                    chooseRecipe({defaultRecipeName})};
    job.compute = exactGpu;
    job.recipe.data.minWordCount = 1;
    job.recipe.data.captionShare = 1;
    job.recipe.training.epochs = job.recipe.selfCritical.epochs = 1;
    job.recipe.training.bfloat16 = false;
    checkLoss(job);
}

} // namespace

Checks ofTraining()
{
    Checks checks{{"training, a whole run", checkWholeRun}, {"training the default recipe", checkDefaultRecipe}};
    const auto add = [&](const std::string& variant, const std::string& attention) {
        checks["training " + variant + " with " + attention] = [=](const Bench& bench) {
            checkLoss(toyJob(bench / folderNameOf(variant + attention), variant, attention));
        };
    };
    for (const char* variant : {"Module/O", "Col/1", "Col/H+L", "CNM#3+SGAE"}) {
        add(variant, "spatial");
    }
    for (const std::string& attention : attentionNames()) {
        add("Col/S+L", attention);
    }
    return checks;
}

} // namespace cnm::checks
