#pragma once

#include "captioner/model.h"
#include "text/tagger.h"
#include "trace/trace.h"
#include "vision/naming/name_offers.h"

#include <stop_token>

namespace cnm::inline explain {

struct CaptionTask {
    RegionSet photo; ///< As the model's region policy chose them.
    Edits edits;
    std::shared_ptr<const Lexicon> lexicon; ///< Null for the shipped one. The tasks of one call must share it.
};

struct CaptionOptions {
    int beamWidth = defaultBeamWidth;
    const Tagger* tagger = nullptr; ///< If given, the words get tags and the trace its confidence.
    std::stop_token stop;
    bool measuresAblation = false;  ///< The faithfulness check.
    bool findsAlternatives = false; ///< It needs the tagger.
    /// An edit at one word keeps the words before it, as they come without that edit. The search could otherwise
    /// change them, and so move the edit to another word.
    bool holdsWordsBeforeEdits = false;
};

/// Throws Error unless the model can make these edits to this photo.
void requirePossible(const CaptionTask& task, const Model& model);

/// Searches a caption for each task, and records what the model did on the way to it. Boxes stay fractions: the
/// caller knows the photo's name and size.
std::vector<Trace> captionRegions(const Model& model, const std::vector<CaptionTask>& tasks,
                                  const CaptionOptions& options);

/// For each task, the log-probability of the caption, were the model to write it, over the number of its words.
std::vector<double> likelihoodsOf(const Model& model, std::vector<CaptionTask> tasks, const Words& caption);

/// Some captions of one photo, without their traces.
struct WrittenCaptions {
    NamesOnOffer names;
    std::vector<std::vector<WordId>> captions; ///< In its vocabulary.

    [[nodiscard]] Words entriesOf(size_t caption) const { return names.vocabulary.texts(captions.at(caption)); }
};

/// For each task, `count` captions drawn at random from the model's distribution.
std::vector<WrittenCaptions> drawCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                          uint64_t seed);

/// For each task, the best captions of a beam that is `count` wide: that many, unless the vocabulary is tiny.
/// `nameBonus` replaces the model's own.
std::vector<WrittenCaptions> bestCaptions(const Model& model, const std::vector<CaptionTask>& tasks, size_t count,
                                          std::optional<double> nameBonus = {});

} // namespace cnm::inline explain
