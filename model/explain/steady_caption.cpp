#include "explain/steady_caption.h"

namespace cnm::inline explain {
namespace {

float searchScoreOf(const Trace& trace)
{
    const std::vector<int> endings = trace.beam.endings();
    return endings.empty() ? std::numeric_limits<float>::lowest() : trace.beam.nodes[endings.front()].score;
}

} // namespace

Trace steadyCaption(const Model& model, const CaptionTask& task, const CaptionOptions& options, Trace found,
                    const Words& held, float lead)
{
    if (held.empty() || held == found.wordTexts()) {
        return found;
    }
    CaptionTask holding = task;
    holding.edits.prefix = held;
    holding.edits.isExact = true;
    Trace again =
        captionRegions(model, {holding}, {.beamWidth = 1, .tagger = options.tagger, .stop = options.stop}).front();
    if (std::ranges::any_of(again.words, &Word::unknown) || searchScoreOf(found) - searchScoreOf(again) > lead) {
        return found;
    }
    // They are the model's own words, and no edit of the user's.
    again.edits = found.edits;
    std::ranges::for_each(again.words, [](Word& word) { word.forced = false; });
    return again;
}

} // namespace cnm::inline explain
