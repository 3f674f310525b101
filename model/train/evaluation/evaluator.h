#pragma once

#include "explain/captioning.h"
#include "features/feature_cache.h"
#include "tensor/workers.h"
#include "train/evaluation/evaluation.h"

namespace cnm::inline train {

/// Holds one split's features and references, to score a model once or many times.
class Evaluator {
public:
    struct Request {
        CaptionOptions options;
        Edits edits;
        std::vector<std::vector<Module>> layouts; ///< One for each image, or none.
        bool describesObjects = false; ///< Each caption is about one detected object, drawn by the image's id.
        /// Gets each trace, with its boxes as fractions. One call runs at a time.
        std::function<void(const CaptionedImage&, const Trace&)> onTrace = [](const auto&, const auto&) {};
        std::vector<Words> givenCaptions; ///< One for each image, or none. An empty one is left to the model.
    };

    struct Captioned {
        std::vector<Words> captions;
        ExplanationScores explanation;
    };

    /// Gives the features that the model is to read for an image, in place of the cached ones.
    using FeatureReplacer = std::function<Tensor(const CaptionedImage&, const RegionSet& cached)>;

    Evaluator(DataSet data, FeatureCache features);

    [[nodiscard]] const FeatureCache& features() const { return m_features; }
    [[nodiscard]] bool hasCider() const { return m_cider.isDefined(); }
    void replaceFeatures(FeatureReplacer replacer) { m_replacer = std::move(replacer); }

    /// Those that have features. Captions are in this order.
    [[nodiscard]] std::span<const CaptionedImage> images() const { return m_data.images; }

    [[nodiscard]] Captioned caption(const Model& model, const Request& request, const Workers& workers,
                                    const Monitor& monitor) const;

    /// Of the first `count` images, without traces.
    [[nodiscard]] std::vector<Words> plainCaptions(const Model& model, size_t count, size_t beamWidth,
                                                   const Workers& workers) const;

    /// For captions of the first images, which must have references.
    [[nodiscard]] std::vector<ScoreSums> scoresOf(const std::vector<Words>& captions) const;

    /// On the images that have references, if any do.
    [[nodiscard]] std::optional<CaptionReport> report(const std::vector<Words>& captions, ReportOptions options) const;

private:
    /// Calls `use` with the index of a group's first image, and its tasks.
    void forEachGroup(const Model& model, size_t count, const Edits& edits, const Workers& workers,
                      const std::function<void(size_t, const std::vector<CaptionTask>&)>& use) const;

    DataSet m_data;
    FeatureCache m_features;
    CiderD m_cider;
    FeatureReplacer m_replacer;
};

} // namespace cnm::inline train
