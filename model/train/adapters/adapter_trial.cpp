#include "train/adapters/adapter_trial.h"

#include "explain/captioning.h"
#include "stats/distributions.h"

namespace cnm::inline train {

std::array<double, 2> AdapterTrial::likelihoodsOn(const PixelSource& photo) const
{
    const Model& model = m_networks.model;
    EncodedPhoto encoded = m_networks.target.encodeAll({&photo, 1}).front();
    const auto regions = [&] {
        const RegionSet all = candidatesOfAll({&encoded, 1}, {&photo, 1}, model.input.gridSide).front();
        return regionsToRead(all, model.input.gridSide, model.settings.regions);
    };
    const Words caption = singleWords(bestCaptions(model, {{regions()}}, defaultBeamWidth).front().entriesOf(0));
    if (caption.empty()) {
        return {};
    }
    encoded.grid = m_networks.adapted.encode(photo);
    const RegionSet seen = regions();
    std::vector<CaptionTask> tasks;
    for (const Adapter* adapter : m_adapters) {
        const at::NoGradGuard noGradients;
        tasks.push_back({seen});
        tasks.back().photo.features = (*adapter)(seen, m_networks.adapted.classifier()).to(at::kCPU, at::kHalf);
    }
    const std::vector<double> means = likelihoodsOf(model, tasks, caption);
    return {means[0], means[1]};
}

AdapterComparison AdapterTrial::resultOf(const std::vector<std::array<double, 2>>& likelihoods)
{
    const auto count = static_cast<double>(likelihoods.size());
    double fitted = 0;
    double inUse = 0;
    for (const auto& [ofFitted, ofInUse] : likelihoods) {
        fitted += ofFitted / count;
        inUse += ofInUse / count;
    }
    double squares = 0;
    for (const auto& [ofFitted, ofInUse] : likelihoods) {
        squares += std::pow(ofFitted - ofInUse - (fitted - inUse), 2);
    }
    const bool isClear =
        count > 1 && std::abs(fitted - inUse) > criticalT(count - 1) * std::sqrt(squares / count / (count - 1));
    return {likelihoods.size(), std::exp(fitted), std::exp(inUse), isClear};
}

} // namespace cnm::inline train
