#include "metrics/captions/bleu.h"

#include "metrics/captions/ngrams.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace cnm::inline metrics {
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
        std::vector<std::pair<uint64_t, int>> inReferences;
        for (const Words& reference : references) {
            std::ranges::copy(countNgrams(reference, order + 1), std::back_inserter(inReferences));
        }
        for (const auto& [ngram, count] : countNgrams(candidate, order + 1)) {
            int mostInOneReference = 0;
            for (const auto& [other, otherCount] : inReferences) {
                mostInOneReference = std::max(mostInOneReference, other == ngram ? otherCount : 0);
            }
            m_matched.at(order) += std::min(count, mostInOneReference);
            m_written.at(order) += count;
        }
    }
    const auto closestThenShortest = [&](const Words& reference) {
        return std::pair(std::abs(std::ssize(reference) - std::ssize(candidate)), reference.size());
    };
    m_referenceLength += static_cast<double>(std::ranges::min_element(references, {}, closestThenShortest)->size());
}

void Bleu::add(const Bleu& other)
{
    std::ranges::transform(m_matched, other.m_matched, m_matched.begin(), std::plus());
    std::ranges::transform(m_written, other.m_written, m_written.begin(), std::plus());
    m_referenceLength += other.m_referenceLength;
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

} // namespace cnm::inline metrics
