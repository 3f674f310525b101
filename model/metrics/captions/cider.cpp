#include "metrics/captions/cider.h"

#include "metrics/captions/ngrams.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace cnm::inline metrics {
namespace {

constexpr double lengthSigma = 6;

} // namespace

CiderD::CiderD(const std::vector<std::vector<Words>>& corpus)
    : m_imageCount(corpus.size()), m_logImageCount(std::log(static_cast<double>(corpus.size())))
{
    for (const auto& references : corpus) {
        std::vector<uint64_t> seen;
        for (const Words& reference : references) {
            for (size_t order = 1; order <= maxOrder; ++order) {
                for (const auto& [ngram, count] : countNgrams(reference, order)) {
                    seen.push_back(ngram);
                }
            }
        }
        std::ranges::sort(seen);
        seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
        for (const uint64_t ngram : seen) {
            ++m_documentFrequency[ngram];
        }
    }
}

bool CiderD::isDefined() const
{
    return std::ranges::any_of(m_documentFrequency,
                               [this](const auto& entry) { return std::cmp_less(entry.second, m_imageCount); });
}

CiderD::Vector CiderD::vectorOf(const Words& words) const
{
    // coco-caption measures length in bigrams.
    Vector vector{.length = std::max(0.0, static_cast<double>(words.size()) - 1)};
    for (size_t order = 0; order < maxOrder; ++order) {
        double squares = 0;
        vector.weights.at(order).reserve(words.size());
        for (const auto& [ngram, count] : countNgrams(words, order + 1)) {
            const auto frequency = m_documentFrequency.find(ngram);
            const double weight =
                count * (m_logImageCount - (frequency == m_documentFrequency.end() ? 0 : std::log(frequency->second)));
            vector.weights.at(order).emplace_back(ngram, weight);
            squares += weight * weight;
        }
        vector.norms.at(order) = std::sqrt(squares);
    }
    return vector;
}

std::vector<CiderD::Vector> CiderD::vectorsOf(const std::vector<Words>& captions) const
{
    std::vector<Vector> vectors;
    std::ranges::transform(captions, std::back_inserter(vectors),
                           [this](const Words& words) { return vectorOf(words); });
    return vectors;
}

double CiderD::similarity(const Vector& candidate, const Vector& reference)
{
    double sum = 0;
    for (size_t order = 0; order < maxOrder; ++order) {
        const auto& others = reference.weights.at(order);
        double overlap = 0;
        for (const auto& [ngram, weight] : candidate.weights.at(order)) {
            const auto match =
                std::ranges::lower_bound(others, ngram, {}, [](const auto& entry) { return entry.first; });
            if (match != others.end() && match->first == ngram) {
                overlap += std::min(weight, match->second) * match->second;
            }
        }
        sum += overlap > 0 ? overlap / (candidate.norms.at(order) * reference.norms.at(order)) : 0;
    }
    const double difference = candidate.length - reference.length;
    return 10 * sum / maxOrder * std::exp(-difference * difference / (2 * lengthSigma * lengthSigma));
}

double CiderD::score(const Words& candidate, const std::vector<Words>& references) const
{
    return scores({candidate}, references).front();
}

std::vector<double> CiderD::scores(const std::vector<Words>& candidates, const std::vector<Words>& references) const
{
    const auto others = vectorsOf(references);
    std::vector<double> means;
    for (const Vector& candidate : vectorsOf(candidates)) {
        double& mean = means.emplace_back();
        for (const Vector& reference : others) {
            mean += similarity(candidate, reference) / static_cast<double>(references.size());
        }
    }
    return means;
}

std::vector<double> CiderD::consensus(const std::vector<Words>& captions) const
{
    const auto vectors = vectorsOf(captions);
    std::vector<double> means(captions.size());
    for (size_t one = 0; one < vectors.size(); ++one) {
        for (size_t other = 0; other < vectors.size(); ++other) {
            if (one != other) {
                means[one] += similarity(vectors[one], vectors[other]) / static_cast<double>(vectors.size() - 1);
            }
        }
    }
    return means;
}

} // namespace cnm::inline metrics
