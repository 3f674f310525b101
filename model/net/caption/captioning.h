#pragma once

#include "net/caption/model.h"
#include "text/tagger.h"
#include "trace/trace.h"

#include <stop_token>

namespace cnm {

struct CaptionTask {
    RegionSet photo; ///< As the model's region policy chose them.
    Edits edits;
};

struct CaptionOptions {
    int beamWidth = defaultBeamWidth;
    const Tagger* tagger = nullptr; ///< Tags the words if given.
    std::stop_token stop;
    bool measuresFalls = false;     ///< The faithfulness check.
    bool findsAlternatives = false; ///< Searches on until the beam tree has as many endings as the beam is wide.
    /// An edit at one word keeps the words before it, as they come without that edit. The search could otherwise
    /// change them, and so move the edit to another word.
    bool holdsWordsBeforeEdits = false;
};

/// Throws Error unless the model can make these edits to this photo.
void requirePossible(const CaptionTask& task, const ModelSettings& model);

/// Searches a caption for each task, and records what the model did on the way to it. Boxes stay fractions: the
/// caller knows the photo's name and size.
std::vector<Trace> captionRegions(const Model& model, const std::vector<CaptionTask>& tasks,
                                  const CaptionOptions& options);

/// The mean log-probability of the caption's words for each task, were the model to write it.
std::vector<double> likelihoodsOf(const Model& model, std::vector<CaptionTask> tasks, const Words& caption);

/// For each task, `count` captions drawn at random from the model's distribution.
std::vector<std::vector<Words>> drawCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                             uint64_t seed);

/// For each task, the best captions of a beam that is `count` wide: that many, unless the vocabulary is tiny.
std::vector<std::vector<Words>> bestCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count);

} // namespace cnm
