#pragma once

#include "explain/edited_decoder.h"
#include "search/search.h"

namespace cnm::inline explain {

/// What the model did at every step of a search, kept on its device until the winners are known.
class SearchRecord {
public:
    void add(const EditedDecoder::Step& step);

    /// Gives each trace, whose regions and edits are set, the words of its best caption.
    void writeWords(const std::vector<SearchResult>& results, const Model& model, const EditedDecoder& decoder,
                    std::vector<Trace>& traces) const;

private:
    /// Every tensor is by row, or undefined.
    struct Step {
        std::vector<LayerStep> layers;
        Tensor likeliestWords;
        Tensor theirLogProbabilities;
    };

    /// The rows that chose these words, path after path.
    [[nodiscard]] Step gather(const std::vector<std::vector<BeamNode>>& paths) const;

    std::vector<Step> m_steps;
};

} // namespace cnm::inline explain
