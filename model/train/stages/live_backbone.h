#pragma once

#include "features/photo_access.h"
#include "train/evaluation/evaluator.h"
#include "train/stages/stage.h"
#include "vision/backbones/backbone.h"

namespace cnm::inline train {

/// Computes the features of a cache's regions anew from their photos, with a model's fine-tuned backbone.
class LiveBackbone {
public:
    LiveBackbone(const FeatureCache& cache, const PhotoAccess& photos, const Compute& compute);

    [[nodiscard]] NamedTensors tunableTensors() const;

    /// With gradients. This object and the set must outlive the result.
    [[nodiscard]] FeatureMaker forTraining(const TrainingSet& set) const;

    /// As the model's backbone is now. The result stands alone.
    [[nodiscard]] Evaluator::FeatureReplacer forEvaluation(const Model& model) const;

private:
    std::string m_name;
    PhotoAccess m_photos;
    Compute m_compute;
    TensorFile m_published;
};

} // namespace cnm::inline train
