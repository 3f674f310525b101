#include "vision/adapters/adapter.h"

#include "spec/catalogue.h"
#include "tensor/device.h"
#include "text/object_classes.h"

#include <ATen/ops/gelu.h>

namespace cnm::inline vision {
namespace {

constexpr int adapterFormat = 2;
constexpr int64_t correctionWidth = 448;
/// Against the mean variance. A channel that hardly fires in the sample would otherwise be blown up on other photos.
constexpr double varianceFloor = 0.05;

} // namespace

Adapter::Adapter(AdapterEnds ends, Parameters parameters, Design design)
    : m_ends(std::move(ends)), m_parameters(std::move(parameters))
{
    const int64_t inputs = m_ends.from.empty() ? imageNetClasses : publishedWeights(m_ends.from).channels;
    const int64_t outputs = publishedWeights(m_ends.to).channels;
    for (const char* name : design == Design::TwoMaps ? std::vector{"whole", "boxes"} : std::vector{"guess"}) {
        m_maps.emplace_back(m_parameters, name, inputs, outputs);
    }
    m_mean = m_parameters.get("statistics.input_mean", {std::ssize(m_maps) * inputs}, 0).view({-1, inputs});
    m_scale =
        m_parameters.get("statistics.input_inverse_deviation", {std::ssize(m_maps) * inputs}, 0).view({-1, inputs});
    if (design == Design::Corrected) {
        m_ofRegion = Dense(m_parameters, "region", outputs + 4, correctionWidth);
        m_ofWhole = Dense(m_parameters, "picture", outputs, correctionWidth);
        m_labels = m_parameters.get("labels", {objectClassIdCount, correctionWidth}, 0);
        m_correction = Dense(m_parameters, "correction", correctionWidth, outputs);
    }
}

Adapter Adapter::read(const TensorFile& file, at::Device device)
{
    file.requireFormat(adapterFormat);
    const AdapterEnds ends{file.metadata("adapts_from"), file.metadata("adapts_to")};
    if (!isBackbone(ends.to) || (!ends.from.empty() && !isBackbone(ends.from))) {
        throw FileError(file.path(), "it is for a backbone that this program does not know");
    }
    return {ends, Parameters(file, device), file.metadata("format") == "1" ? Design::TwoMaps : Design::Corrected};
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
    const at::Device device = m_mean.device();
    Tensor values = toDevice(features, device).to(at::kFloat);
    if (!m_ends.from.empty()) {
        return values;
    }
    if (!classifier.weight.defined()) {
        throw Error("the starter adapter needs a backbone that scores ImageNet's classes");
    }
    // Ranks, since the scale of scores differs between networks; their logarithm, since they agree most on the first.
    const Tensor order =
        at::linear(values, toDevice(classifier.weight, device), toDevice(classifier.bias, device)).argsort(-1, true);
    const Tensor worth = -at::arange(1, imageNetClasses + 1, values.options()).log();
    return values.new_empty(order.sizes()).scatter_(-1, order, worth.expand_as(order));
}

void Adapter::startFrom(const Tensor& features, const Classifier& classifier, const Tensor& targets) const
{
    const Tensor inputs = inputsOf(features, classifier);
    const Tensor variances = inputs.var(0, false);
    m_mean.copy_(inputs.mean(0));
    m_scale.copy_((variances + (variances.mean() * varianceFloor) + 1e-8).rsqrt());
    // What few photos do not reach of the random start would stay in it as noise.
    parameters().at("guess.weight").mul_(0.01);
    parameters().at("correction.weight").zero_();
    parameters().at("guess.bias").copy_(targets.mean(0));
}

Tensor Adapter::operator()(const RegionBatch& photos, const Classifier& classifier, const Dropout& dropout) const
{
    const Tensor inputs = inputsOf(photos.features, classifier);
    if (!m_correction.exists()) {
        return at::cat({m_maps[0]((inputs.slice(1, 0, 1) - m_mean[0]) * m_scale[0]),
                        m_maps[1]((inputs.slice(1, 1) - m_mean[1]) * m_scale[1])},
                       1);
    }
    const Tensor guesses = m_maps[0](dropout((inputs - m_mean) * m_scale));
    const Tensor seen = at::layer_norm(guesses - parameters().at("guess.bias"), guesses.size(2));
    const Tensor boxes = toDevice(photos.boxes, inputs.device());
    // A table learns as slowly as one entry of a matrix, so its rows are scaled up.
    const Tensor labels = at::embedding(m_labels, toDevice(photos.classes, inputs.device())) * 8;
    const Tensor hidden = m_ofRegion(at::cat({seen, boxes * 8}, 2)) + labels + m_ofWhole(seen.slice(1, 0, 1));
    return guesses + m_correction(at::gelu(hidden));
}

Tensor Adapter::operator()(const RegionSet& photo, const Classifier& classifier) const
{
    return (*this)(makeRegionBatch({photo}), classifier).squeeze(0);
}

} // namespace cnm::inline vision
