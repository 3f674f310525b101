#include "train/evaluation/evaluation.h"

#include "base/json/json.h"
#include "base/local_memory.h"
#include "base/output_file.h"
#include "data/held_out.h"
#include "spec/catalogue.h"
#include "spec/model_choice.h"
#include "text/tag_modules.h"
#include "trace/trace_json.h"
#include "train/evaluation/confidence_fit.h"
#include "train/loop/starting_model.h"
#include "train/stages/live_backbone.h"
#include "vision/adapters/adapter.h"

namespace cnm::inline train {
namespace {

/// The chance that a hit has a higher score than a miss, with a tie as half. Nothing unless there are both.
std::optional<double> areaUnderCurve(const std::vector<float>& hits, const std::vector<float>& misses)
{
    if (hits.empty() || misses.empty()) {
        return std::nullopt;
    }
    std::vector<float> sorted = misses;
    std::ranges::sort(sorted);
    double wins = 0;
    for (const float hit : hits) {
        const auto [first, end] = std::ranges::equal_range(sorted, hit);
        wins += static_cast<double>(first - sorted.begin()) + (static_cast<double>(end - first) / 2);
    }
    return wins / static_cast<double>(hits.size() * misses.size());
}

constexpr float sideIfUnknown = 1000;

void saveTrace(const EvaluationJob& job, const CaptionedImage& image, Trace trace)
{
    const bool hasSize = image.width >= 1 && image.height >= 1;
    trace.placeIn(image.photo.empty() ? std::to_string(image.id) : image.photo.filename().string(),
                  static_cast<int>(hasSize ? image.width : sideIfUnknown),
                  static_cast<int>(hasSize ? image.height : sideIfUnknown));
    trace.place = privateName(image.photo);
    OutputFile(job.traces / (std::to_string(image.id) + ".trace.json"), "trace", job.overwrites)
        .write(traceToJson(trace) + "\n");
}

std::vector<std::vector<Module>> borrowedLayouts(std::span<const CaptionedImage> images, const Tagger& tagger,
                                                 const Path& data)
{
    std::vector<std::vector<Module>> layouts;
    for (const CaptionedImage& image : images) {
        if (image.captions.empty()) {
            throw FileError(data, "it has images without captions, whose layouts cannot be borrowed");
        }
        Words tags = tagger.tag(tokenise(image.captions.front()));
        tags.resize(std::min(tags.size(), maxCaptionWords));
        std::ranges::transform(tags, std::back_inserter(layouts.emplace_back()), moduleForTag);
    }
    std::ranges::rotate(layouts, layouts.begin() + 1);
    return layouts;
}

/// For each image, the words that name its subject.
std::vector<Words> subjectsOf(std::span<const CaptionedImage> images, const Path& file)
{
    const Json json = readJsonFile(file);
    return blamingFile(file, "list of subjects", [&] {
        std::vector<Words> subjects;
        for (const CaptionedImage& image : images) {
            const std::string name = image.photo.filename();
            if (!json.contains(name)) {
                throw FileError(file, "it has no subject for " + (name.empty() ? c10::str("image ", image.id) : name));
            }
            subjects.push_back(singleWords(json.at(name).get<Words>()));
        }
        return subjects;
    });
}

std::optional<double> confidenceAucOf(const std::vector<JudgedTrace>& judged, std::span<const CaptionedImage> images,
                                      const std::vector<Words>& subjects)
{
    std::vector<float> right;
    std::vector<float> wrong;
    for (const auto& [image, trace] : judged) {
        if (!subjects.empty() || !image->captions.empty()) {
            const bool isRight = subjects.empty()
                                     ? isBorneOut(trace, *image)
                                     : namesSubject(singleWords(trace.wordTexts()), subjects[image - images.data()]);
            (isRight ? right : wrong).push_back(trace.confidence.value_or(0));
        }
    }
    return areaUnderCurve(right, wrong);
}

double millionsOf(const NamedTensors& parameters)
{
    double count = 0;
    for (const auto& [name, tensor] : parameters) {
        count += name.starts_with("statistics.") ? 0 : static_cast<double>(tensor.numel());
    }
    return count / 1e6;
}

/// How the model gets to read the cache; empty if it can as it is. Adds to the description of the model in `result`.
Evaluator::FeatureReplacer sightOf(const EvaluationJob& job, const Model& model, const FeatureCache& features,
                                   const Compute& compute, Evaluation& result)
{
    const std::string& backbone = features.origin().backbone;
    const bool adapts = backbone != model.input.backbone && isBackbone(backbone) && isBackbone(model.input.backbone) &&
                        features.origin().gridSide == model.input.gridSide && model.tunedBackbone.empty();
    if (!adapts) {
        requireReadable(model, features);
    }
    result.model.backbone = backbone;
    result.precision = model.tunedBackbone.empty() ? features.origin().precision : Compute().precision();
    result.parameterMillions += isBackbone(backbone) ? publishedWeights(backbone).parameterMillions : 0;
    if (job.zeroFeatures) {
        return [width = model.input.features.width](const CaptionedImage&, const RegionSet& cached) {
            return at::zeros({std::ssize(cached.regions), width});
        };
    }
    if (!adapts) {
        if (!job.adapter.empty()) {
            throw FileError(job.adapter, "the model reads these features without an adapter");
        }
        return model.tunedBackbone.empty() ? Evaluator::FeatureReplacer()
                                           : LiveBackbone(features, job.photos, compute).forEvaluation(model);
    }
    const Path file = job.adapter.empty() ? findAdapter(backbone, model.input.backbone).file : job.adapter;
    const Adapter adapter = Adapter::read(TensorFile(file), compute.device);
    adapter.requireEnds(backbone, model.input.backbone, file);
    result.model.adapter = adapter.kind();
    result.parameterMillions += millionsOf(adapter.parameters());
    Classifier classifier;
    if (adapter.ends().from.empty()) {
        job.photos.require();
        classifier = classifierOf(backbone, TensorFile(job.photos.findWeights(backbone)));
    }
    return
        [adapter, classifier](const CaptionedImage&, const RegionSet& cached) { return adapter(cached, classifier); };
}

Evaluation evaluateOn(const Compute& compute, const EvaluationJob& job, const Monitor& monitor)
{
    const Model model = Model::read(TensorFile(job.model), compute.device, Parameters::Use::Inference);
    const Tagger tagger = Tagger::load(job.tagger);
    DataSet data = readDataSet(splitAsCache(job.data, job.features), job.split);
    std::ranges::for_each(data.notes, monitor.message);
    Evaluation result{.corpusImages = data.corpus.size(),
                      .model = model.identity(),
                      .parameterMillions = millionsOf(model.captioner.parameters()),
                      .beamWidth = job.beamWidth};
    Evaluator evaluator(std::move(data), FeatureCache::require(job.features / splitName(job.split)));
    evaluator.replaceFeatures(sightOf(job, model, evaluator.features(), compute, result));

    const CaptionOptions options{job.beamWidth, &tagger, monitor.stop, job.measuresAblation, false, true};
    Evaluator::Request request{options, job.edits};
    request.describesObjects = job.describesObjects;
    const auto subjects = job.subjects.empty() ? std::vector<Words>() : subjectsOf(evaluator.images(), job.subjects);
    if (job.borrowsLayouts) {
        request.layouts = borrowedLayouts(evaluator.images(), tagger, job.data.path);
    }
    std::vector<JudgedTrace> judged;
    request.onTrace = [&](const CaptionedImage& image, Trace trace) {
        trace.model = result.model;
        trace.precision = result.precision;
        if (!job.traces.empty()) {
            saveTrace(job, image, trace);
        }
        for (Word& word : trace.words) {
            word.layers = {};
            word.candidates = {};
        }
        judged.push_back({&image,
                          {.regions = job.fitsConfidence ? trace.regions : std::vector<Region>(),
                           .words = trace.words,
                           .confidence = trace.confidence}});
    };
    const auto [captions, explanation] = evaluator.caption(model, request, Workers(compute), monitor);
    for (const CaptionedImage& image : evaluator.images()) {
        result.captions.push_back({image.id, image.name, textOfWords(captions[result.captions.size()])});
    }
    if (!subjects.empty()) {
        Tally& named = result.namesSubject.emplace();
        for (size_t image = 0; image < subjects.size(); ++image) {
            named.add(namesSubject(captions[image], subjects[image]));
        }
    }
    result.confidenceAuc = confidenceAucOf(judged, evaluator.images(), subjects);
    if (job.plantsFalseWords || job.fitsConfidence) {
        const auto planted = judgeFalseWords(evaluator, model, tagger, Workers(compute), monitor);
        for (const JudgedWord& word : planted) {
            AssumedWords& ofKind = word.isColour ? result.assumedColours : result.assumedNouns;
            (word.isTrue ? ofKind.ofTrue : ofKind.ofFalse).add(word.isAssumed);
        }
        result.confidenceWeights = job.fitsConfidence ? fitConfidence(judged, planted) : "";
    }
    result.explanation = explanation;
    result.images.assign(evaluator.images().begin(), evaluator.images().end());
    result.report = evaluator.report(captions, {.tagger = &tagger, .jars = job.jars});
    return result;
}

BeamScores scoreAtBeamWidthsOn(const Compute& compute, const EvaluationJob& job, std::span<const int> widths,
                               const Monitor& monitor)
{
    const Model model = Model::read(TensorFile(job.model), compute.device, Parameters::Use::Inference);
    DataSet data = readDataSet(splitAsCache(job.data, job.features), job.split, Boxes::Skip);
    if (std::ranges::any_of(data.images, [](const CaptionedImage& image) { return image.captions.empty(); })) {
        throw FileError(job.data.path,
                        "its " + splitName(job.split) + " split has images without captions to score against");
    }
    Evaluator evaluator(std::move(data), FeatureCache::require(job.features / splitName(job.split)));
    if (!evaluator.hasCider()) {
        throw FileError(job.data.path, "CIDEr-D needs at least two images with different captions in its " +
                                           splitName(job.split) + " split");
    }
    Evaluation about{.model = model.identity(), .parameterMillions = millionsOf(model.captioner.parameters())};
    evaluator.replaceFeatures(sightOf(job, model, evaluator.features(), compute, about));
    BeamScores result{about.model, about.parameterMillions};
    const Workers workers(compute);
    for (const int beam : widths) {
        const auto start = std::chrono::steady_clock::now();
        const auto captions = evaluator.plainCaptions(model, SIZE_MAX, static_cast<size_t>(beam), workers);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        const auto images = evaluator.scoresOf(captions);
        result.widths.push_back({beam, sumOf(images).scores(), bootstrapIntervals(images)[ciderIndex],
                                 time.count() / static_cast<double>(captions.size())});
        monitor.progress({"Scoring " + about.model.backbone + " with " + about.model.attention,
                          std::ssize(result.widths), std::ssize(widths)});
        throwIfStopped(monitor.stop);
    }
    return result;
}

} // namespace

Evaluation evaluate(const EvaluationJob& job, const Monitor& monitor)
{
    return onBestDevice(inFloat32(job.compute), monitor.message,
                        [&](const Compute& compute) { return evaluateOn(compute, job, monitor); });
}

BeamScores scoreAtBeamWidths(const EvaluationJob& job, std::span<const int> widths, const Monitor& monitor)
{
    return onBestDevice(job.compute, sayingOnlyChanges(monitor.message),
                        [&](const Compute& compute) { return scoreAtBeamWidthsOn(compute, job, widths, monitor); });
}

Json evaluationToJson(const Evaluation& evaluation)
{
    Json json = evaluation.report ? reportToJson(*evaluation.report) : Json{{"images", 0}};
    const ExplanationScores& explanation = evaluation.explanation;
    json.update({{"backbone", evaluation.model.backbone},
                 {"attention", evaluation.model.attention},
                 {"adapter", evaluation.model.adapter},
                 {"precision", evaluation.precision.empty() ? Json() : Json(evaluation.precision)},
                 {"beam_width", evaluation.beamWidth},
                 {"parameters_m", evaluation.parameterMillions},
                 {"captioned_images", evaluation.captions.size()},
                 {"document_frequency_images", evaluation.corpusImages},
                 {"module_agreement", tallyToJson(explanation.moduleAgreement, "words")},
                 {"attends_to_named_object", tallyToJson(explanation.attendsToNamedObject, "words")},
                 {"largest_box_is_named_object", tallyToJson(explanation.largestBoxIsNamedObject, "words")},
                 {"link_joins_named_objects", tallyToJson(explanation.linkJoinsNamedObjects, "words")}});
    for (const auto& [key, tally] : {std::pair("names_subject", evaluation.namesSubject.value_or(Tally())),
                                     std::pair("copies_a_name", explanation.copiesAName),
                                     std::pair("begins_with_described", explanation.beginsWithDescribed)}) {
        if (tally.total > 0) {
            json[key] = tallyToJson(tally, "captions");
        }
    }
    if (explanation.brightestHasLargestTerm.total > 0) {
        json["brightest_has_largest_term"] = tallyToJson(explanation.brightestHasLargestTerm, "words");
    }
    for (const auto& [key, words] :
         {std::pair("nouns", evaluation.assumedNouns), std::pair("colours", evaluation.assumedColours)}) {
        if (words.ofFalse.total > 0) {
            json["called_assumed"][key] = {{"false", tallyToJson(words.ofFalse, "words")},
                                           {"true", tallyToJson(words.ofTrue, "words")}};
        }
    }
    if (evaluation.confidenceAuc) {
        json["confidence_auc"] = *evaluation.confidenceAuc;
    }
    if (explanation.followsLayout.total > 0) {
        json["follows_layout"] = tallyToJson(explanation.followsLayout, "words");
    }
    if (const Faithfulness& faithfulness = explanation.faithfulness; faithfulness.regions.words() > 0) {
        json["faithfulness"] = {{"regions", faithfulness.regions.toJson()},
                                {"boxes", faithfulness.boxes.toJson()},
                                {"things", faithfulness.things.toJson()},
                                {"modules", faithfulness.modules.toJson()}};
        json["deletion"] = explanation.deletion.toJson();
    }
    return json;
}

} // namespace cnm::inline train
