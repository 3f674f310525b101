#include "captioner/model.h"

#include "base/json/settings.h"
#include "captioner/parts.h"

namespace cnm::inline captioner {
namespace {

constexpr int modelFormat = 5;
constexpr std::string_view backbonePrefix = "backbone.";

} // namespace

Model::Model(ModelSettings modelSettings, ModelInput modelInput, Vocabulary words, Parameters parameters)
    : settings(std::move(modelSettings)), input(std::move(modelInput)), vocabulary(std::move(words)),
      captioner(std::move(parameters), settings.architecture, input.features, vocabulary.size(), settings.attention)
{
}

Model Model::read(const TensorFile& file, at::Device device, Parameters::Use use)
{
    file.requireFormat(modelFormat);
    const Json json = parseJson(file.metadata("model"), file.path());
    return blamingFile(file.path(), "model", [&] {
        ModelSettings stored;
        readSettings(json.at("settings"), file.path(), stored);
        requireKnownParts(stored.architecture, file.path());
        stored.requireUsable(file.path());
        if (json.at("preprocessing") != detectorOrDefault(json.at("detector")).preprocessing) {
            throw FileError(file.path(), "its preprocessing is not known to this program");
        }
        const ModelInput looksAt{json.at("detector"),
                                 json.at("backbone"),
                                 {json.at("feature_width"), json.value("attribute_set", false)},
                                 json.value("grid_side", 0)};
        if (looksAt.features.width < 1 || looksAt.features.width > INT32_MAX) {
            throw FileError(file.path(), "the file is damaged (its feature width is impossible)");
        }
        if (looksAt.gridSide < 0 || looksAt.gridSide > maxGridSide ||
            (looksAt.gridSide > 0) != decoderTypeOf(stored.architecture).readsGrid()) {
            throw FileError(file.path(), "the file is damaged (its grid does not suit its decoder)");
        }
        if ((stored.architecture.nameSlots > 0 || stored.architecture.readsWords()) && !looksAt.hasWords()) {
            throw FileError(file.path(), "the file is damaged (its features cannot be matched with names)");
        }
        Model model(stored, looksAt, Vocabulary(json.at("vocabulary").get<Words>()), Parameters(file, device, use));
        for (const auto& [name, tensor] : file.tensors()) {
            if (name.starts_with(backbonePrefix)) {
                model.tunedBackbone[name.substr(backbonePrefix.size())] = tensor.to(at::kFloat);
            }
        }
        return model;
    });
}

std::shared_ptr<const Lexicon> Model::lexicon() const
{
    return settings.architecture.nameSlots > 0 ? Lexicon::shipped(input.backbone) : nullptr;
}

NamedTensors Model::backboneParameters() const
{
    NamedTensors tensors;
    for (const auto& [name, tensor] : tunedBackbone) {
        tensors[std::string(backbonePrefix) + name] = tensor;
    }
    return tensors;
}

NamedTensors Model::parameters() const
{
    NamedTensors tensors = captioner.parameters();
    tensors.merge(backboneParameters());
    return tensors;
}

Metadata Model::metadata() const
{
    return {{"format", std::to_string(modelFormat)},
            {"model", toText({{"settings", settingsToJson(settings)},
                              {"detector", input.detector},
                              {"backbone", input.backbone},
                              {"preprocessing", detectorOrDefault(input.detector).preprocessing},
                              {"feature_width", input.features.width},
                              {"attribute_set", input.features.hasAttributeSet},
                              {"grid_side", input.gridSide},
                              {"vocabulary", vocabulary.words()}})}};
}

void Model::save(const Path& file) const
{
    NamedTensors tensors = quantised(captioner.parameters());
    tensors.merge(backboneParameters());
    writeTensorFile(file, tensors, metadata());
}

} // namespace cnm::inline captioner
