#pragma once

#include "net/vision/backbone.h"
#include "train/evaluator.h"
#include "train/photo_access.h"
#include "train/stage.h"

namespace cnm {

/// Computes the features of a cache's regions anew from their photos, with a model's fine-tuned backbone.
class LiveBackbone {
public:
    LiveBackbone(const FeatureCache& cache, const PhotoAccess& photos, const Compute& compute);

    [[nodiscard]] NamedTensors tunableTensors() const;

    /// With gradients. This object and the set must outlive the result.
    [[nodiscard]] FeatureMaker forTraining(const TrainingSet& set) const;

    /// As the model's backbone is now. The result stands alone.
    [[nodiscard]] Evaluator::Sight forEvaluation(const Model& model) const;

private:
    std::string m_name;
    PhotoAccess m_photos;
    Compute m_compute;
    TensorFile m_published;
};

} // namespace cnm
