#include "vision/adapters/adapter.h"

#include "spec/catalogue.h"

namespace cnm::inline vision {
namespace {

constexpr int adapterFormat = 1;

} // namespace

Adapter::Adapter(AdapterEnds ends, Parameters parameters) : m_ends(std::move(ends)), m_parameters(std::move(parameters))
{
    const int64_t inputs = m_ends.from.empty() ? imageNetClasses : publishedWeights(m_ends.from).channels;
    m_mean = m_parameters.get(meanName, {std::ssize(mapNames) * inputs}, 0).view({-1, inputs});
    m_scale = m_parameters.get(scaleName, {std::ssize(mapNames) * inputs}, 0).view({-1, inputs});
    for (const char* name : mapNames) {
        m_maps.emplace_back(m_parameters, name, inputs, publishedWeights(m_ends.to).channels);
    }
}

Adapter Adapter::read(const TensorFile& file, at::Device device)
{
    file.requireFormat(adapterFormat);
    const AdapterEnds ends{file.metadata("adapts_from"), file.metadata("adapts_to")};
    if (!isBackbone(ends.to) || (!ends.from.empty() && !isBackbone(ends.from))) {
        throw FileError(file.path(), "it is for a backbone that this program does not know");
    }
    return {ends, Parameters(file, device)};
}

void Adapter::save(const Path& file) const
{
    writeTensorFile(
        file, quantised(parameters()),
        {{"format", std::to_string(adapterFormat)}, {"adapts_from", m_ends.from}, {"adapts_to", m_ends.to}});
}

void Adapter::requireEnds(const std::string& from, const std::string& to, const Path& file) const
{
    if (m_ends.to != to || (!m_ends.from.empty() && m_ends.from != from)) {
        throw FileError(file, c10::str("it adapts ", m_ends.from.empty() ? "class scores" : m_ends.from, " to ",
                                       m_ends.to, ", not ", from, " to ", to));
    }
}

Tensor Adapter::inputsOf(const Tensor& features, const Classifier& classifier) const
{
    Tensor values = features.to(at::kCPU, at::kFloat);
    if (!m_ends.from.empty()) {
        return values;
    }
    if (!classifier.weight.defined()) {
        throw Error("the starter adapter needs a backbone that scores ImageNet's classes");
    }
    // Ranks, since the scale of scores differs between networks; their logarithm, since they agree most on the first.
    const Tensor order = at::linear(values, classifier.weight, classifier.bias).argsort(-1, true);
    const Tensor worth = -at::arange(1, imageNetClasses + 1, at::kFloat).log();
    return at::empty(order.sizes()).scatter_(-1, order, worth.expand_as(order));
}

Tensor Adapter::operator()(const Tensor& features, const Classifier& classifier) const
{
    const Tensor inputs = inputsOf(features, classifier).to(m_mean.device());
    return at::cat({m_maps[0]((inputs.slice(-2, 0, 1) - m_mean[0]) * m_scale[0]),
                    m_maps[1]((inputs.slice(-2, 1) - m_mean[1]) * m_scale[1])},
                   -2);
}

} // namespace cnm::inline vision
