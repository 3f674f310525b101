#pragma once

#include "base/files.h"
#include "base/json/json.h"
#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "support/testing.h"
#include "train/evaluation/evaluation.h"
#include "train/loop/trainer.h"

/// The toy task: "a [red] dog on the grass". The object is in the box's class, the place in the whole picture's
/// features, and the colour in the histogram. A quarter of the images have no features.
namespace cnm::testing {

inline TrainingJob toyJob(const Path& output, int epochs = 0, const std::string& variant = "")
{
    TrainingJob job{fixture("toy"),
                    fixture("format1/features"),
                    output,
                    shippedTagger(),
                    chooseRecipe({fixture("toy/recipe.json"), variant}),
                    {DeviceChoice::Cpu}};
    job.recipe.training.epochs = epochs > 0 ? epochs : job.recipe.training.epochs;
    return job;
}

/// The toy recipe is narrow, to keep the stored files small, and one run in several then misses a part of the task.
inline TrainingJob sureToyJob(const Path& output, const std::string& variant = "")
{
    TrainingJob job = toyJob(output, 0, variant);
    job.recipe.model.architecture.regionWidth = 32;
    job.recipe.model.architecture.moduleWidth = 32;
    job.recipe.training.learningRate = 0.015;
    return job;
}

inline EvaluationJob toyEvaluation(const Path& run, const Edits& edits = {})
{
    return {run / modelFileName, fixture("toy"), fixture("format1/features"), shippedTagger(), Split::Val, 3, edits};
}

inline Evaluation score(const Path& run, const Edits& edits = {})
{
    return evaluate(toyEvaluation(run, edits), {});
}

inline Json recorded(const TrainingJob& job, size_t epoch, const char* key)
{
    return Json::parse(splitLines(readFile(job.output / "history.jsonl", 1 << 20)).at(epoch)).at(key);
}

/// The share of captions that are one of their image's references.
inline double exactShare(const Evaluation& scores)
{
    const auto images = readDataSet(fixture("toy"), Split::Val).images;
    const auto exact = std::ranges::count_if(scores.captions, [&](const ImageResult& result) {
        const auto references = tokeniseAll(std::ranges::find(images, result.id, &CaptionedImage::id)->captions);
        return std::ranges::count(references, tokenise(result.caption)) > 0;
    });
    return static_cast<double>(exact) / static_cast<double>(scores.captions.size());
}

/// Stops a run at this step.
inline Monitor stoppingAt(int64_t step)
{
    const std::stop_source stop;
    const auto watch = [stop, step](const Progress& progress) {
        if (progress.done == step) {
            stop.request_stop();
        }
    };
    return {.progress = watch, .stop = stop.get_token()};
}

} // namespace cnm::testing
