#pragma once

#include "experiment/run_progress.h"
#include "train/evaluation/evaluator.h"
#include "train/stages/losses.h"

namespace cnm::inline train {

/// Scores a run as it goes, on the dev split if that has features. It never changes the model.
class RunWatcher {
public:
    RunWatcher(const DataSource& data, const Path& features, const Tagger& tagger, const Workers& workers);

    /// With an empty curve.
    [[nodiscard]] RunProgress emptyProgress(const Model& model, int64_t totalSteps) const;

    /// Quick: greedy captions of a few photos.
    [[nodiscard]] CurvePoint curvePoint(const Model& model, int64_t step, const LossSums& sums) const;

    /// The losses and the scores on the whole dev split, for the history.
    [[nodiscard]] Json epochRecord(const Model& model, const LossSums& sums) const;

    [[nodiscard]] bool hasDevSplit() const { return m_dev.has_value(); }
    void replaceFeatures(Evaluator::FeatureReplacer replacer);

private:
    const Tagger& m_tagger;
    const Workers& m_workers;
    std::optional<Evaluator> m_dev;
};

} // namespace cnm::inline train
