#include "train/evaluation.h"

#include "base/files.h"
#include "trace/trace_json.h"
#include "train/evaluator.h"

namespace cnm {
namespace {

constexpr float sideIfUnknown = 1000;

void saveTrace(const Path& folder, const CaptionedImage& image, Trace trace)
{
    const bool hasSize = image.width >= 1 && image.height >= 1;
    trace.placeIn(image.photo.empty() ? std::to_string(image.id) : std::filesystem::absolute(image.photo).string(),
                  static_cast<int>(hasSize ? image.width : sideIfUnknown),
                  static_cast<int>(hasSize ? image.height : sideIfUnknown));
    writeFileAtomically(folder / (std::to_string(image.id) + ".trace.json"), traceToJson(trace) + "\n");
}

} // namespace

Evaluation evaluate(const EvaluationJob& job, const Monitor& monitor)
{
    const Compute compute = openCompute(job.compute);
    monitor.message("Running on the " + compute.description());
    const Model model = Model::read(TensorFile(job.model), compute.device);
    const Tagger tagger = Tagger::load(job.tagger);
    DataSet data = readDataSet(job.data, job.split);
    Evaluation result{.corpusImages = data.corpus.size()};
    const Evaluator evaluator(std::move(data), FeatureCache::require(job.features / splitName(job.split)));

    Evaluator::Request request{{job.beamWidth, &tagger, monitor.stop}, job.edits};
    if (!job.traces.empty()) {
        request.seeTrace = [&](const CaptionedImage& image, const Trace& trace) {
            saveTrace(job.traces, image, trace);
        };
    }
    const auto [captions, explanation] = evaluator.caption(model, request, Workers(compute), monitor);
    for (const CaptionedImage& image : evaluator.images()) {
        result.captions.push_back({image.id, image.name, joinWords(captions[result.captions.size()])});
    }
    result.explanation = explanation;
    result.report = evaluator.report(captions, {.tagger = &tagger, .jars = job.jars});
    return result;
}

Json evaluationToJson(const Evaluation& evaluation)
{
    Json json = evaluation.report ? reportToJson(*evaluation.report) : Json{{"images", 0}};
    const ExplanationScores& explanation = evaluation.explanation;
    json.update({{"captioned_images", evaluation.captions.size()},
                 {"document_frequency_images", evaluation.corpusImages},
                 {"module_agreement", tallyToJson(explanation.moduleAgreement, "words")},
                 {"attends_to_named_object", tallyToJson(explanation.attendsToNamedObject, "words")},
                 {"largest_box_is_named_object", tallyToJson(explanation.largestBoxIsNamedObject, "words")}});
    return json;
}

} // namespace cnm
