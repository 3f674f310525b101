#include "metrics/explanations/deletion.h"

#include "base/json/json.h"

namespace cnm::inline metrics {

DeletionScores::Order DeletionScores::meansOf(Deletion WordDeletions::* order) const
{
    Order means;
    for (const WordDeletions& word : m_words) {
        const double share = 1 / static_cast<double>(words());
        const Deletion& deletion = word.*order;
        means.curve.front() += share * word.probability;
        for (size_t hidden = 1; const float probability : deletion.without) {
            means.curve.at(hidden++) += share * probability;
            means.comprehensiveness += share * (word.probability - probability) / deletionSteps;
        }
        means.sufficiency += share * (word.probability - deletion.withFirstAlone);
    }
    return means;
}

Json DeletionScores::toJson() const
{
    const auto json = [](const Order& order) {
        return Json{
            {"curve", order.curve}, {"comprehensiveness", order.comprehensiveness}, {"sufficiency", order.sufficiency}};
    };
    return {{"words", words()}, {"by_attention", json(byAttention())}, {"at_random", json(atRandom())}};
}

} // namespace cnm::inline metrics
