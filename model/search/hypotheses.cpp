#include "search/hypotheses.h"

#include "tensor/device.h"

#include <numeric>

namespace cnm::inline search {
namespace {

/// [requests, 1, 1] on the device, or undefined if every request has the `usual` value.
template <typename Value, typename Field>
Tensor columnOf(const std::vector<WordConstraints>& allConstraints, at::Device device, const Field& field,
                Value usual = {})
{
    std::vector<Value> values(allConstraints.size());
    std::ranges::transform(allConstraints, values.begin(), field);
    return std::ranges::count(values, usual) == std::ssize(values) ? Tensor()
                                                                   : toDevice(toTensor(values, {-1, 1, 1}), device);
}

Tensor drawn(const Tensor& scores, const Tensor& share)
{
    const Tensor cumulative = (scores - scores.amax(2, true)).exp().cumsum(2, at::kDouble);
    return cumulative.slice(2, 0, -1).le(share * cumulative.slice(2, -1)).sum(2, true);
}

} // namespace

Hypotheses::Hypotheses(const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests,
                       const SearchOptions& options)
    : m_options(options), m_rules(vocabulary, requests, options), m_open(requests.size())
{
    std::iota(m_open.begin(), m_open.end(), 0);
    const int64_t beams = m_rules.required().defined() ? m_rules.required().size(1) + 1 : 1;
    const int64_t rows = beams * static_cast<int64_t>(options.width());
    const auto whole = at::TensorOptions(options.device).dtype(at::kLong);
    m_parents = at::arange(std::ssize(requests), whole).unsqueeze(1).repeat({1, rows});
    m_captions = at::zeros({std::ssize(requests), rows, 1}, whole);
    m_scores = at::full({std::ssize(requests), rows}, impossible, whole.dtype(at::kDouble));
    m_scores.select(1, 0).zero_();
}

std::pair<Tensor, Tensor> Hypotheses::offers(const Tensor& unruled,
                                             const std::vector<WordConstraints>& allConstraints) const
{
    const at::Device device = m_options.device;
    const Tensor ruled =
        m_rules.judged(unruled, m_captions, columnOf<float>(allConstraints, device, &WordConstraints::isLastWord));
    const auto mustGoOn = [](const WordConstraints& one) { return !one.mayEnd; };
    if (const Tensor goesOn = columnOf<float>(allConstraints, device, mustGoOn); goesOn.defined()) {
        ruled.narrow(2, Vocabulary::boundary, 1).masked_fill_(goesOn.gt(0), impossible);
    }
    Tensor words = m_options.samplingSeed
                       ? drawn(ruled, columnOf<double>(allConstraints, device, &WordConstraints::draw, -1))
                       : std::get<1>(ruled.topk(std::min(static_cast<int64_t>(m_options.width()), ruled.size(2))));
    Tensor isShut = at::zeros_like(words, at::kBool);
    if (m_rules.required().defined()) {
        const Tensor required = m_rules.required().unsqueeze(1).expand({-1, words.size(1), -1});
        isShut = at::cat(
            {isShut, required.unsqueeze(3).eq(words.unsqueeze(2)).any(3).logical_or(required.eq(Vocabulary::boundary))},
            2);
        words = at::cat({words, required}, 2);
    }
    const auto onlyWord = [](const WordConstraints& one) { return one.only.value_or(-1); };
    const Tensor only = columnOf<int64_t>(allConstraints, device, onlyWord, -1);
    if (!only.defined()) {
        return {words, ruled.gather(2, words).masked_fill_(isShut, impossible)};
    }
    words = words.where(only.lt(0), only);
    isShut = isShut.where(only.lt(0), at::arange(words.size(2), words.options()).gt(0));
    const Tensor isJudged = columnOf<float>(allConstraints, device, &WordConstraints::isJudged, -1).gt(0);
    return {words, ruled.gather(2, words).where(isJudged, unruled.gather(2, words)).masked_fill_(isShut, impossible)};
}

Tensor Hypotheses::byBeam(const Tensor& totals, const Tensor& offered) const
{
    if (!m_rules.required().defined()) {
        return totals.flatten(1).unsqueeze(1);
    }
    const Tensor required = m_rules.required().view({offered.size(0), 1, 1, -1});
    const Tensor has = m_captions.unsqueeze(3).eq(required).any(2, true).logical_or(offered.unsqueeze(3).eq(required));
    const Tensor beams = at::arange(required.size(3) + 1, offered.options()).view({1, -1, 1});
    const Tensor isElsewhere = has.sum(3).flatten(1).unsqueeze(1).ne(beams);
    return totals.flatten(1).unsqueeze(1).expand_as(isElsewhere).masked_fill(isElsewhere, impossible);
}

Tensor Hypotheses::advance(const StepFunction& step, const std::vector<WordConstraints>& allConstraints)
{
    const int64_t rows = rowsPerRequest();
    SearchRows asked{m_parents.flatten(), m_captions.select(2, -1).flatten()};
    for (const size_t request : m_open) {
        asked.requestOfRow.insert(asked.requestOfRow.end(), rows, request);
    }
    const NextWords next = step(asked);
    const Tensor logs = next.logProbabilities.view({std::ssize(m_open), rows, -1});
    const auto [offered, gains] =
        offers(next.charges.defined() ? logs - next.charges.view(logs.sizes()) : logs, allConstraints);
    const Tensor totals = (m_scores.unsqueeze(2) + gains).add_(offered.ne(Vocabulary::boundary), m_options.wordBonus);
    const auto [bestTotals, bestOffers] = byBeam(totals, offered).topk(static_cast<int64_t>(m_options.width()));
    const Tensor scores = bestTotals.flatten(1);
    const Tensor chosen = bestOffers.flatten(1);
    const Tensor parents = chosen.div(offered.size(2), "floor");
    const Tensor words = offered.flatten(1).gather(1, chosen);

    m_parents = parents + (at::arange(std::ssize(m_open), parents.options()).unsqueeze(1) * rows);
    m_captions = at::cat({m_captions.gather(1, parents.unsqueeze(2).expand_as(m_captions)), words.unsqueeze(2)}, 2);
    m_scores = scores.masked_fill(words.eq(Vocabulary::boundary), impossible);
    const Tensor own = logs.gather(2, offered).flatten(1).gather(1, chosen);
    return at::stack({parents.to(at::kDouble), words.to(at::kDouble), scores, own.to(at::kDouble)}, 2);
}

void Hypotheses::keep(const std::vector<int64_t>& places)
{
    const Tensor kept = toDevice(toTensor(places), m_options.device);
    for (Tensor* tensor : {&m_parents, &m_captions, &m_scores}) {
        *tensor = tensor->index_select(0, kept);
    }
    m_rules.keep(kept);
    std::vector<size_t> open(places.size());
    std::ranges::transform(places, open.begin(), [this](int64_t place) { return m_open[place]; });
    m_open = std::move(open);
}

} // namespace cnm::inline search
