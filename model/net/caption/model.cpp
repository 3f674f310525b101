#include "net/caption/model.h"

#include "base/settings.h"

namespace cnm {
namespace {

constexpr int modelFormat = 2;

/// Names how a photo becomes region features. A change to that needs a new name, with the old one still served.
constexpr const char* preprocessing = "squash-224-512-v1";

} // namespace

Model::Model(ModelSettings modelSettings, ModelInput modelInput, Vocabulary words, Parameters parameters)
    : settings(std::move(modelSettings)), input(std::move(modelInput)), vocabulary(std::move(words)),
      captioner(std::move(parameters), settings.architecture, input.features, vocabulary.size())
{
}

Model Model::read(const TensorFile& file, at::Device device)
{
    file.requireFormat(modelFormat);
    const Json json = parseJson(file.metadata("model"), file.path());
    return interpreting(file.path(), "model", [&] {
        ModelSettings stored;
        readSettings(json.at("settings"), file.path(), stored);
        stored.requireUsable(file.path());
        if (json.at("preprocessing") != preprocessing) {
            throw FileError(file.path(), "its preprocessing is not known to this program");
        }
        const ModelInput looksAt{
            json.at("detector"), json.at("backbone"), {json.at("feature_width"), json.value("attribute_set", false)}};
        if (looksAt.features.width < 1 || looksAt.features.width > INT32_MAX) {
            throw FileError(file.path(), "the file is damaged (its feature width is impossible)");
        }
        return Model(stored, looksAt, Vocabulary(json.at("vocabulary").get<Words>()), Parameters(file, device));
    });
}

Metadata Model::metadata() const
{
    return {{"format", std::to_string(modelFormat)},
            {"model", toText({{"settings", settingsToJson(settings)},
                              {"detector", input.detector},
                              {"backbone", input.backbone},
                              {"preprocessing", preprocessing},
                              {"feature_width", input.features.width},
                              {"attribute_set", input.features.hasAttributeSet},
                              {"vocabulary", vocabulary.words()}})}};
}

void Model::save(const Path& file) const
{
    writeTensorFile(file, quantised(captioner.parameters()), metadata());
}

} // namespace cnm
