#include "metrics/bleu.h"

#include "metrics/ngrams.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cnm {
namespace {

/// With coco-caption's guards against zero.
double ratio(double part, double whole)
{
    return (part + 1e-15) / (whole + 1e-9);
}

} // namespace

void Bleu::add(const Words& candidate, const std::vector<Words>& references)
{
    for (size_t order = 0; order < maxOrder; ++order) {
        std::map<uint64_t, int> mostInOneReference;
        for (const Words& reference : references) {
            for (const auto& [ngram, count] : countNgrams(reference, order + 1)) {
                mostInOneReference[ngram] = std::max(mostInOneReference[ngram], count);
            }
        }
        for (const auto& [ngram, count] : countNgrams(candidate, order + 1)) {
            m_matched.at(order) += std::min(count, mostInOneReference[ngram]);
            m_written.at(order) += count;
        }
    }
    const auto closestThenShortest = [&](const Words& reference) {
        return std::pair(std::abs(std::ssize(reference) - std::ssize(candidate)), reference.size());
    };
    m_referenceLength += static_cast<double>(std::ranges::min_element(references, {}, closestThenShortest)->size());
}

std::array<double, Bleu::maxOrder> Bleu::scores() const
{
    const double brevityPenalty = std::min(1.0, std::exp(1 - (1 / ratio(m_written[0], m_referenceLength))));
    std::array<double, maxOrder> result{};
    double product = 1;
    for (size_t order = 0; order < maxOrder; ++order) {
        product *= ratio(m_matched.at(order), m_written.at(order));
        result.at(order) = brevityPenalty * std::pow(product, 1 / static_cast<double>(order + 1));
    }
    return result;
}

} // namespace cnm
