#include "train/optimiser.h"

#include <ATen/ops/eye.h>
#include <torch/csrc/autograd/autograd.h>

namespace cnm {
namespace {

constexpr double momentumDecay = 0.9;
constexpr double squaresDecay = 0.98;
constexpr double muonDecay = 0.95;

/// Whole matrices would cost as much as the rest of the step.
constexpr int64_t muonBlockRows = 128;

/// Gives Muon's updates the size of AdamW's, so that one learning rate serves both (Liu et al. 2025).
constexpr double muonUpdateSize = 0.2;

bool suitsMuon(const std::string& name, const Tensor& tensor)
{
    return name.ends_with(".weight") && std::min(tensor.size(0), tensor.size(1)) >= 32;
}

/// Five Newton-Schulz steps, carried out on the small Gram matrix.
Tensor orthogonalisedBlock(const Tensor& block)
{
    const Tensor unit = block / (block.square().sum().sqrt() + 1e-12);
    const Tensor identity = at::eye(block.size(0), block.options());
    Tensor gram = unit.mm(unit.t());
    Tensor transform = identity;
    for (int step = 0; step < 5; ++step) {
        const Tensor factor = at::addmm(identity.mul(3.4445).add_(gram, -4.7750), gram, gram, 1, 2.0315);
        transform = factor.mm(transform);
        gram = factor.mm(gram).mm(factor);
    }
    return transform.mm(unit);
}

} // namespace

Tensor orthogonalised(const Tensor& matrix)
{
    auto blocks = matrix.chunk((matrix.size(0) + muonBlockRows - 1) / muonBlockRows);
    std::ranges::transform(blocks, blocks.begin(), orthogonalisedBlock);
    return at::cat(blocks);
}

Optimiser::Optimiser(const NamedTensors& parameters, const TrainingSettings& settings)
    : m_weightDecay(settings.weightDecay)
{
    for (const auto& [name, tensor] : parameters) {
        if (!name.starts_with("statistics.")) {
            const bool muon = settings.muon && suitsMuon(name, tensor);
            m_slots.push_back({name, tensor, at::zeros_like(tensor), muon ? Tensor() : at::zeros_like(tensor)});
            tensor.set_requires_grad(true);
        }
    }
    // Largest first, so that the workers finish together.
    std::ranges::stable_sort(m_slots, std::greater(), [](const Slot& slot) { return slot.parameter.numel(); });
}

std::vector<Tensor> Optimiser::gradientsOf(const Tensor& loss) const
{
    std::vector<Tensor> parameters;
    std::ranges::transform(m_slots, std::back_inserter(parameters), &Slot::parameter);
    return torch::autograd::grad({loss}, parameters);
}

void Optimiser::update(const std::vector<std::vector<Tensor>>& gradients, double learningRate, int64_t step,
                       const Workers& workers)
{
    workers.run(m_slots.size(), [&](size_t index) {
        const at::NoGradGuard noGradients;
        const Slot& slot = m_slots[index];
        const Tensor gradient = at::zeros_like(slot.momentum);
        for (const auto& ofWorker : gradients) {
            gradient.add_(ofWorker[index]);
        }
        if (slot.parameter.dim() == 2) {
            slot.parameter.mul_(1 - (learningRate * m_weightDecay));
        }
        if (slot.squares.defined()) {
            slot.momentum.lerp_(gradient, 1 - momentumDecay);
            slot.squares.mul_(squaresDecay).addcmul_(gradient, gradient, 1 - squaresDecay);
            const Tensor scale = (slot.squares / (1 - std::pow(squaresDecay, step))).sqrt_().add_(1e-8);
            slot.parameter.addcdiv_(slot.momentum, scale, -learningRate / (1 - std::pow(momentumDecay, step)));
        } else {
            slot.momentum.lerp_(gradient, 1 - muonDecay);
            const double size =
                muonUpdateSize * std::sqrt(std::max(std::min(gradient.size(0), muonBlockRows), gradient.size(1)));
            slot.parameter.add_(orthogonalised(gradient.lerp_(slot.momentum, muonDecay)), -learningRate * size);
        }
    });
}

NamedTensors Optimiser::state() const
{
    NamedTensors tensors;
    for (const Slot& slot : m_slots) {
        tensors["optimiser.momentum." + slot.name] = slot.momentum;
        if (slot.squares.defined()) {
            tensors["optimiser.squares." + slot.name] = slot.squares;
        }
    }
    return tensors;
}

void Optimiser::restore(const TensorFile& file)
{
    for (const auto& [name, tensor] : state()) {
        tensor.copy_(file.tensor(name, tensor.sizes()));
    }
}

} // namespace cnm
