#pragma once

#include "text/tagged_text.h"

#include <unordered_map>

namespace cnm::inline text {

/// A left-to-right part-of-speech tagger: an averaged perceptron (Collins 2002) over spelling and neighbours.
class Tagger {
public:
    static Tagger train(const std::vector<TaggedSentence>& sentences, int epochs);
    static Tagger load(const Path& file);
    void save(const Path& file) const;

    /// For a caption, with the mends that make a tag fit the module that should speak the word.
    [[nodiscard]] Words tag(const Words& words) const;
    /// The share of words that get exactly their tag, without those mends.
    [[nodiscard]] double accuracy(const std::vector<TaggedSentence>& sentences) const;

private:
    struct Weight {
        size_t tag = 0;
        int value = 0;
        int64_t weightedChanges = 0; ///< In training: each change times its step, which gives the average at the end.
    };

    [[nodiscard]] Words plainTags(const Words& words) const;
    [[nodiscard]] size_t bestTag(const Words& features) const;
    void adjust(const Words& features, size_t tag, int change, int64_t step);
    void averageAndPrune(int64_t steps);

    Words m_tags;
    std::unordered_map<std::string, std::vector<Weight>> m_weights;
};

} // namespace cnm::inline text
