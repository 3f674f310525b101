#pragma once

#include "train/stage.h"

namespace cnm {

/// The stages of a recipe, laid out in epochs and steps.
class Schedule {
public:
    struct Epoch {
        const Stage* stage = nullptr;
        int indexInStage = 0;
        int64_t firstStep = 0;
        int64_t steps = 0;
    };

    Schedule(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger);

    [[nodiscard]] const std::vector<Epoch>& epochs() const { return m_epochs; }
    [[nodiscard]] int64_t totalSteps() const { return m_epochs.back().firstStep + m_epochs.back().steps; }
    /// How many epochs come before the self-critical stage.
    [[nodiscard]] size_t epochsBeforeSelfCritical() const { return m_epochsBeforeSelfCritical; }

    [[nodiscard]] double learningRate(size_t epoch, int64_t step) const;

private:
    void add(std::unique_ptr<Stage> stage);

    const TrainingSettings& m_settings;
    std::vector<std::unique_ptr<Stage>> m_stages;
    std::vector<Epoch> m_epochs;
    size_t m_epochsBeforeSelfCritical = 0;
};

} // namespace cnm
