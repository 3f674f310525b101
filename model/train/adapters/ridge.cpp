#include "train/adapters/ridge.h"

#include <ATen/ops/linalg_cholesky.h>

namespace cnm::inline train {
namespace {

constexpr int64_t rowsPerProduct = 2048;
constexpr double maxGain = 2;
/// Against the mean variance. A channel that hardly fires in the sample would otherwise be blown up on other photos.
constexpr double varianceFloor = 0.05;

} // namespace

void Ridge::add(const Tensor& inputs, const Tensor& targets)
{
    m_inputs = inputs.size(1);
    m_waiting.push_back(at::cat({inputs.to(at::kFloat), targets.to(at::kFloat), at::ones({inputs.size(0), 1})}, 1));
    m_waitingRows += inputs.size(0);
    if (m_waitingRows >= rowsPerProduct) {
        absorbWaiting();
    }
}

void Ridge::absorbWaiting()
{
    if (!m_waiting.empty()) {
        const Tensor rows = at::cat(std::exchange(m_waiting, {}));
        const Tensor products = rows.t().mm(rows).to(at::kDouble);
        m_products = m_products.defined() ? m_products + products : products;
        m_waitingRows = 0;
    }
}

LinearFit Ridge::solve()
{
    absorbWaiting();
    const auto count = std::max(1.0, m_products[-1][-1].item<double>());
    const Tensor means = m_products[-1].slice(0, 0, -1) / count;
    const Tensor covariance = m_products.slice(0, 0, -1).slice(1, 0, -1) / count - means.outer(means);
    const Tensor variances = covariance.diagonal().slice(0, 0, m_inputs);
    const Tensor scale = (variances + variances.mean() * varianceFloor + 1e-8).rsqrt();
    const Tensor ofInputs = covariance.slice(0, 0, m_inputs).slice(1, 0, m_inputs) * scale.outer(scale);
    const Tensor cross = covariance.slice(0, 0, m_inputs).slice(1, m_inputs) * scale.unsqueeze(1);

    // The penalty that is best when the inputs explain half of the targets, as one backbone does of another.
    const Tensor penalised = ofInputs.clone();
    penalised.diagonal().add_(static_cast<double>(m_inputs) / count);
    const Tensor weight = cross.cholesky_solve(at::linalg_cholesky(penalised));

    const Tensor predicted = (weight * ofInputs.mm(weight)).sum();
    const Tensor gain = (covariance.diagonal().slice(0, m_inputs).sum() / (predicted + 1e-12)).sqrt().clamp(1, maxGain);
    return {means.slice(0, 0, m_inputs), scale, (weight * gain).t(), means.slice(0, m_inputs)};
}

NamedTensors Ridge::state(const std::string& name)
{
    absorbWaiting();
    return {{name + ".products", m_products}, {name + ".inputs", at::full({1}, m_inputs, at::kLong)}};
}

void Ridge::restore(const TensorFile& file, const std::string& name)
{
    m_products = file.tensor(name + ".products");
    m_inputs = file.tensor(name + ".inputs").item<int64_t>();
}

} // namespace cnm::inline train
