#pragma once

#include "captioner/captioner.h"
#include "spec/catalogue.h"
#include "spec/model_settings.h"
#include "text/vocabulary.h"
#include "trace/trace.h"
#include "vision/detectors/detector.h"
#include "vision/naming/lexicon.h"

namespace cnm::inline captioner {

/// What a model was trained to look at.
struct ModelInput {
    std::string detector; ///< Or gridName or importedName, which are none.
    std::string backbone;
    FeatureShape features;
    int gridSide = 0; ///< For a decoder that reads a grid.

    /// Whether this program can compute its features.
    [[nodiscard]] bool takesPhotos() const { return isBackbone(backbone) && (gridSide > 0 || isDetector(detector)); }

    /// Whether its features can be compared with the lexicon's names.
    [[nodiscard]] bool hasWords() const
    {
        return textMatchingOf(backbone) != nullptr && features == FeatureShape{publishedWeights(backbone).channels};
    }
};

/// A captioner with all that is needed to use it. It is stored as one safetensors file.
struct Model {
    ModelSettings settings;
    ModelInput input;
    Vocabulary vocabulary;
    Captioner captioner;
    NamedTensors tunedBackbone; ///< By published name: what fine-tuning changed in the backbone. Mostly empty.

    Model(ModelSettings modelSettings, ModelInput modelInput, Vocabulary words, Parameters parameters);

    static Model read(const TensorFile& file, at::Device device, Parameters::Use use = Parameters::Use::Any);

    [[nodiscard]] ModelIdentity identity() const { return {settings.name, input.backbone, settings.attention}; }
    /// The shipped one for its backbone. Null for a model that has no use for one.
    [[nodiscard]] std::shared_ptr<const Lexicon> lexicon() const;

    /// The tuned tensors under the names that files have for them.
    [[nodiscard]] NamedTensors backboneParameters() const;
    /// Those and the captioner's.
    [[nodiscard]] NamedTensors parameters() const;

    /// The header entries that read() needs.
    [[nodiscard]] Metadata metadata() const;
    /// Saves the captioner's matrices as int8.
    void save(const Path& file) const;
};

} // namespace cnm::inline captioner
