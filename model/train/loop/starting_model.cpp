#include "train/loop/starting_model.h"

#include "base/json/settings.h"
#include "train/loop/word_statistics.h"

namespace cnm::inline train {

ModelInput inputOf(const FeatureCache& features)
{
    const FeatureOrigin& origin = features.origin();
    const bool isOurs = origin.boxes != importedName && origin.boxes != gridName;
    return {isOurs ? detectorOrDefault(origin.boxes).name : origin.boxes, origin.backbone, features.shape(),
            origin.gridSide};
}

Model newModel(const Recipe& recipe, const TrainingSet& set, at::Device device)
{
    const FeatureOrigin& origin = set.features.origin();
    if (decoderTypeOf(recipe.model.architecture).readsGrid() != (origin.gridSide > 0)) {
        throw FileError(set.features.folder(),
                        origin.gridSide > 0
                            ? "it holds feature grids, which only a classical decoder reads, so add --recipe classical"
                            : "it holds regions, and a classical decoder reads grids, so run cnm features with --grid");
    }
    Model model(recipe.model, inputOf(set.features), set.vocabulary, Parameters(recipe.training.seed, device));
    for (const auto& [name, values] : featureStatistics(set)) {
        model.captioner.parameters().at(name).copy_(values);
    }
    if (model.captioner.reader() != nullptr) {
        measureAxes(model, set);
        describeWords(model, set, 0);
    }
    return model;
}

Model grownModel(const Model& base, const Recipe& recipe, const TrainingSet& set, at::Device device)
{
    Model model(recipe.model, base.input, set.vocabulary, Parameters(recipe.training.seed, device));
    for (const auto& [name, known] : base.captioner.parameters()) {
        if (!model.captioner.parameters().contains(name)) {
            continue; // It belongs to another attention type.
        }
        // Only the tables of words grow. A new word starts as the average one.
        const Tensor& grown = model.captioner.parameters().at(name);
        grown.slice(0, 0, known.size(0)).copy_(known);
        grown.slice(0, known.size(0)).add_(known.mean(0).to(device));
    }
    if (model.captioner.reader() != nullptr) {
        // A new word is sure to occur, and may mean something else to its user, as a cat called Mittens does. So the
        // search does not judge it, and it starts ahead by what a region adds to a word that is seen.
        constexpr double headStart = 4;
        const WordId firstNew = base.vocabulary.size();
        describeWords(model, set, firstNew);
        model.captioner.reader()->meanings().kinds.slice(0, firstNew).zero_();
        model.captioner.parameters().at(WordReader::biasName).slice(0, firstNew).add_(headStart);
        return model;
    }
    // A new word is sure to occur, and a few steps cannot lift it over thousands of rare ones. It starts as likely as
    // all of those together.
    const Tensor& known = base.captioner.parameters().at(WordOutput::rareBiasName);
    model.captioner.parameters().at(WordOutput::rareBiasName).slice(0, known.size(0)).fill_(known.logsumexp(0).item());
    return model;
}

ModelSettings settingsForFineTuning(const Model& base, const Recipe& recipe, const std::string& attention,
                                    const Path& file)
{
    ModelSettings settings = base.settings;
    if (!recipe.file.empty()) {
        readSettings(readJsonFile(recipe.file).value("model", Json::object()), recipe.file, settings, "model.");
    }
    Architecture kept = base.settings.architecture;
    if (!attention.empty() || settings.attention != base.settings.attention) {
        settings.attention = attention.empty() ? settings.attention : attention;
        kept.attentionHeads = settings.architecture.attentionHeads = recipe.model.architecture.attentionHeads;
        kept.refinerLayers = settings.architecture.refinerLayers = recipe.model.architecture.refinerLayers;
    }
    const Json own = settingsToJson(kept);
    const Json asked = settingsToJson(settings.architecture);
    // Fine-tuning itself lowers frequent_words, so a tuned model would differ from its own recipe in that.
    for (const auto& [key, value] : asked.items()) {
        if (value != own.value(key, Json()) && key != "frequent_words") {
            throw FileError(recipe.file, "model.architecture." + key + " is " + toText(value) +
                                             ", but the model to fine-tune has " + toText(own.value(key, Json())) +
                                             ", and keeps its shape. Leave that setting out, or train without --from");
        }
    }
    settings.architecture = kept;
    settings.name = recipe.model.name;
    settings.requireUsable(file);
    int& frequentWords = settings.architecture.frequentWords;
    frequentWords = static_cast<int>(std::min<int64_t>(frequentWords, base.vocabulary.size() - 1));
    return settings;
}

void requireReadable(const Model& model, const FeatureCache& features)
{
    const auto describe = [](const ModelInput& input) {
        return c10::str(input.backbone, " features of width ", input.features.width,
                        input.features.hasAttributeSet ? " with an attribute set" : "",
                        input.gridSide > 0 ? c10::str(" on a grid of ", input.gridSide) : "");
    };
    const ModelInput held = inputOf(features);
    if (describe(held) != describe(model.input)) {
        throw FileError(features.folder(),
                        "it holds " + describe(held) + ", but the model reads " + describe(model.input));
    }
    if (isDetector(features.origin().boxes) && held.detector != model.input.detector) {
        throw FileError(features.folder(), "it holds the boxes of " + held.detector +
                                               ", but the model reads those of " + model.input.detector);
    }
}

} // namespace cnm::inline train
