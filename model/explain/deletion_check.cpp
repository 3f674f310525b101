#include "explain/deletion_check.h"

#include "base/hash.h"
#include "explain/ablation.h"

#include <numeric>

namespace cnm::inline explain {
namespace {

/// The rows of one batch. Words that ask for the same regions to be hidden share a row.
class Rows {
public:
    using OfOrder = std::array<size_t, deletionSteps + 1>; ///< The last has the first region alone.

    explicit Rows(const CaptionTask& task) : m_task(task) {}

    OfOrder along(std::span<const int> order)
    {
        OfOrder rows{};
        for (size_t step = 0; step < deletionSteps; ++step) {
            rows.at(step) = hiding(order.first(std::min(step + 1, order.size() - 1)));
        }
        rows.back() = hiding(order.subspan(1));
        return rows;
    }

    [[nodiscard]] const std::vector<CaptionTask>& tasks() const { return m_tasks; }

private:
    size_t hiding(std::span<const int> regions)
    {
        const auto [entry, isNew] = m_places.emplace(std::set(regions.begin(), regions.end()), m_tasks.size());
        if (isNew) {
            m_tasks.emplace_back(m_task).edits.hiddenRegions.insert(regions.begin(), regions.end());
        }
        return entry->second;
    }

    const CaptionTask& m_task;
    std::map<std::set<int>, size_t> m_places;
    std::vector<CaptionTask> m_tasks;
};

} // namespace

std::vector<WordDeletions> deletionsOf(const Model& model, const CaptionTask& task, const Trace& trace, uint64_t seed)
{
    std::vector<int> shuffled(trace.regions.size());
    std::iota(shuffled.begin(), shuffled.end(), 0);
    std::erase_if(shuffled, [&](int region) { return task.edits.hiddenRegions.contains(region); });
    std::ranges::sort(shuffled, {}, [seed](int region) { return mixBits(mixBits(seed) + region); });
    if (shuffled.size() < 2) {
        return {};
    }
    Rows rows(task);
    const Rows::OfOrder atRandom = rows.along(shuffled);
    std::map<size_t, Rows::OfOrder> byAttention;
    for (size_t word = 0; word < trace.words.size(); ++word) {
        if (const LayerTrace& layer = trace.words[word].layers.back(); layer.looksAtPhoto()) {
            std::vector<int> order = shuffled;
            std::ranges::stable_sort(order, std::greater(),
                                     [&](int region) { return layer.leadingAttention().weights[region]; });
            byAttention[word] = rows.along(order);
        }
    }
    const std::vector<float> probabilities = toVector<float>(probabilitiesUnder(model, rows.tasks(), trace));
    const auto deletionOf = [&](size_t word, const Rows::OfOrder& places) {
        const auto inRow = [&](size_t row) { return probabilities[(word * rows.tasks().size()) + row]; };
        Deletion deletion{.withFirstAlone = inRow(places.back())};
        std::ranges::transform(std::span(places).first(deletionSteps), deletion.without.begin(), inRow);
        return deletion;
    };
    std::vector<WordDeletions> words;
    words.reserve(byAttention.size());
    for (const auto& [word, places] : byAttention) {
        words.push_back({trace.words[word].probability, deletionOf(word, places), deletionOf(word, atRandom)});
    }
    return words;
}

} // namespace cnm::inline explain
