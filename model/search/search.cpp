#include "search/search.h"

#include "base/error.h"
#include "search/hypotheses.h"

namespace cnm::inline search {
namespace {

/// Adds to a beam's tree one step of its rows, which begin at `firstRow`.
void follow(Beam& beam, std::span<const double> step, int64_t firstRow)
{
    std::vector<std::optional<BeamNode>> rows;
    for (; !step.empty(); step = step.subspan(4)) {
        const auto parent = static_cast<int64_t>(step[0]);
        rows.emplace_back();
        if (step[2] > impossible) {
            rows.back() = {beam.nodeOfRow(parent), static_cast<WordId>(step[1]), step[2], static_cast<float>(step[3]),
                           firstRow + parent};
        }
    }
    beam.extend(rows);
}

} // namespace

std::vector<WordId> SearchResult::wordsTo(int node) const
{
    std::vector<WordId> words;
    for (; node > 0; node = tree[static_cast<size_t>(node)].parent) {
        if (const WordId word = tree[static_cast<size_t>(node)].word; word != Vocabulary::boundary) {
            words.insert(words.begin(), word);
        }
    }
    return words;
}

std::vector<SearchResult> beamSearch(const StepFunction& step, const Vocabulary& vocabulary,
                                     const std::vector<SearchRequest>& requests, const SearchOptions& options)
{
    std::vector<Beam> beams;
    beams.reserve(requests.size());
    for (const SearchRequest& request : requests) {
        beams.emplace_back(beams.size(), request, options);
    }
    Hypotheses hypotheses(vocabulary, requests, options);
    const int64_t rows = hypotheses.rowsPerRequest();
    for (size_t length = 0; !hypotheses.openRequests().empty(); ++length) {
        throwIfStopped(options.stop);
        const std::vector<size_t> open = hypotheses.openRequests();
        std::vector<WordConstraints> allConstraints(open.size());
        std::ranges::transform(open, allConstraints.begin(),
                               [&](size_t one) { return beams[one].constraintsAt(length); });
        const std::vector<double> seen = toVector<double>(hypotheses.advance(step, allConstraints));
        std::vector<int64_t> stillOpen;
        for (int64_t place = 0; place < std::ssize(open); ++place) {
            Beam& beam = beams[open[place]];
            follow(beam, std::span(seen).subspan(4 * rows * place, 4 * rows), place * rows);
            if (!beam.isOver()) {
                stillOpen.push_back(place);
            }
        }
        if (stillOpen.size() < open.size()) {
            hypotheses.keep(stillOpen);
        }
    }
    std::vector<SearchResult> results;
    std::ranges::transform(beams, std::back_inserter(results), &Beam::result);
    return results;
}

} // namespace cnm::inline search
