#pragma once

#include "metrics/cider.h"
#include "net/caption/captioning.h"
#include "net/workers.h"
#include "train/evaluation.h"
#include "train/feature_cache.h"

namespace cnm {

/// Holds one split's features and references, to score a model once or after every epoch.
class Evaluator {
public:
    Evaluator(const Path& data, const Path& features, Split split);

    [[nodiscard]] Evaluation score(const Model& model, const CaptionOptions& options, const Edits& edits,
                                   const Workers& workers, const Monitor& monitor) const;

private:
    Path m_folder;
    CachedFeatures m_features;
    DataSet m_data;
    CiderD m_cider;
};

} // namespace cnm
