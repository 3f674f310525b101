#pragma once

#include "spec/recipe.h"
#include "tensor/safetensors.h"
#include "tensor/workers.h"

namespace cnm::inline train {

/// AdamW, with Muon (Jordan et al. 2024) for the matrices of fully connected layers if the recipe asks for it.
class Optimiser {
public:
    /// Takes the parameters that are learned, and makes them require gradients.
    Optimiser(const NamedTensors& parameters, const TrainingSettings& settings);

    /// More parameters, for AdamW at `rateShare` of the rate, which join after `stepsBefore` updates.
    void add(const NamedTensors& parameters, double rateShare, int64_t stepsBefore);

    /// The gradient of `loss` for each parameter; undefined for one that it does not use. Several threads may call this
    /// at once.
    [[nodiscard]] std::vector<Tensor> gradientsOf(const Tensor& loss) const;

    /// Updates by the sum of the workers' gradients. `step` counts from 1.
    void update(const std::vector<std::vector<Tensor>>& gradients, double learningRate, int64_t step,
                const Workers& workers);

    /// The running averages, under names that no parameter has.
    [[nodiscard]] NamedTensors state() const;
    void restore(const TensorFile& file);

private:
    struct Slot {
        std::string name;
        Tensor parameter;
        Tensor momentum;
        Tensor squares; ///< Undefined under Muon.
        double rateShare = 1;
        int64_t stepsBefore = 0;
    };

    std::vector<Slot> m_slots;
    TrainingSettings m_settings;
};

/// Makes the singular values of each block of rows nearly 1.
Tensor orthogonalised(const Tensor& matrix);

} // namespace cnm::inline train
