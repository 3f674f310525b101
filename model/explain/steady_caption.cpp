#include "explain/steady_caption.h"

namespace cnm::inline explain {
namespace {

float searchScoreOf(const Trace& trace)
{
    const std::vector<int> endings = trace.beam.endings();
    return endings.empty() ? std::numeric_limits<float>::lowest() : trace.beam.nodes[endings.front()].score;
}

std::optional<Trace> writtenAgain(const Model& model, const CaptionTask& task, const CaptionOptions& options,
                                  const Words& held)
{
    CaptionTask holding = task;
    holding.edits.prefix = held;
    holding.edits.isExact = true;
    Trace again =
        captionRegions(model, {holding}, {.beamWidth = 1, .tagger = options.tagger, .stop = options.stop}).front();
    if (std::ranges::any_of(again.words, &Word::unknown)) {
        return std::nullopt;
    }
    // They are the model's own words, and no edit of the user's.
    again.edits = task.edits;
    std::ranges::for_each(again.words, [](Word& word) { word.forced = false; });
    return again;
}

} // namespace

Trace steadyCaption(const Model& model, const CaptionTask& task, const CaptionOptions& options, const Words& held,
                    float lead)
{
    const auto search = [&] { return captionRegions(model, {task}, options).front(); };
    if (held.empty()) {
        return search();
    }
    if (std::isinf(lead)) {
        auto again = writtenAgain(model, task, options, held);
        return again ? std::move(*again) : search();
    }
    Trace found = search();
    if (held == found.wordTexts()) {
        return found;
    }
    auto again = writtenAgain(model, task, options, held);
    if (!again || searchScoreOf(found) - searchScoreOf(*again) > lead) {
        return found;
    }
    return std::move(*again);
}

} // namespace cnm::inline explain
