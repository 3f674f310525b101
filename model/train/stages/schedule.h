#pragma once

#include "train/stages/stage.h"

namespace cnm::inline train {

inline constexpr const char* backboneStageName = "backbone_tuning";

/// The stages of a recipe, laid out in epochs and steps.
class Schedule {
public:
    struct Epoch {
        const Stage* stage = nullptr;
        int indexInStage = 0;
        int64_t firstStep = 0;
        int64_t steps = 0;
    };

    /// `tuning` is for the stage that trains the backbone, if the recipe has one.
    Schedule(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger, FeatureMaker tuning = {});

    [[nodiscard]] const std::vector<Epoch>& epochs() const { return m_epochs; }
    [[nodiscard]] int64_t totalSteps() const { return m_epochs.back().firstStep + m_epochs.back().steps; }
    /// How many epochs come before the self-critical stage.
    [[nodiscard]] size_t epochsBeforeSelfCritical() const { return m_epochsBeforeSelfCritical; }

    /// `decays` is how often the stage has been on a plateau for decay_after epochs.
    [[nodiscard]] double learningRate(size_t epoch, int64_t step, int decays = 0) const;

    /// The first epoch of the stage after that of `epoch`, or the count of epochs.
    [[nodiscard]] size_t endOfStage(size_t epoch) const
    {
        return epoch - m_epochs[epoch].indexInStage + m_epochs[epoch].stage->plan().epochs;
    }

private:
    void add(std::unique_ptr<Stage> stage);

    const TrainingSettings& m_settings;
    std::vector<std::unique_ptr<Stage>> m_stages;
    std::vector<Epoch> m_epochs;
    size_t m_epochsBeforeSelfCritical = 0;
};

} // namespace cnm::inline train
