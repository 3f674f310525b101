#pragma once

#include "experiment/run_progress.h"
#include "train/evaluation/evaluator.h"
#include "train/loop/held_out_loss.h"
#include "train/stages/losses.h"

namespace cnm::inline train {

/// Scores a run as it goes, on the dev split if that has features. It never changes the model.
class RunWatcher {
public:
    RunWatcher(const DataSource& data, const Path& features, const TrainingSet& set, const Recipe& recipe,
               const Tagger& tagger, const Workers& workers);

    /// With an empty curve.
    [[nodiscard]] RunProgress emptyProgress(const Model& model, int64_t totalSteps) const;

    /// Quick, on a few photos. `writer` is the model that captions them, if that is another.
    [[nodiscard]] CurvePoint curvePoint(const Model& model, int64_t step, const LossSums& sums,
                                        const Model* writer = nullptr) const;

    /// The losses and the scores on the whole dev split, for the history.
    [[nodiscard]] Json epochRecord(const Model& model, const LossSums& sums) const;

    [[nodiscard]] bool hasDevSplit() const { return m_dev.has_value(); }
    void replaceFeatures(Evaluator::FeatureReplacer replacer);

private:
    const Tagger& m_tagger;
    const Workers& m_workers;
    std::vector<std::string> m_trainingPhotos;
    size_t m_beamWidth; ///< Greedy, unless the run ends in a comparison that the curve should agree with.
    std::optional<Evaluator> m_dev;
    std::optional<HeldOutLoss> m_heldOutLoss;
};

} // namespace cnm::inline train
