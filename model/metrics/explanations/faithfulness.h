#pragma once

#include "base/json/json_fwd.h"
#include "trace/trace.h"

namespace cnm::inline metrics {

/// Whether some weights foretell the drops in probability that removing each thing causes, as means over words.
class WeightAgreement {
public:
    /// A word with under two things to choose from is passed over.
    void add(const std::vector<float>& weights, const std::vector<float>& ablation);

    [[nodiscard]] int words() const { return m_words; }
    /// How often the heaviest thing is the one whose removal costs most, and how often a random one would be.
    [[nodiscard]] double hitRate() const { return mean(m_hits); }
    [[nodiscard]] double randomHitRate() const { return mean(m_randomHits); }
    /// The drop in probability without the heaviest thing, and without a random one.
    [[nodiscard]] double drop() const { return mean(m_drops); }
    [[nodiscard]] double randomDrop() const { return mean(m_randomDrops); }

    [[nodiscard]] Json toJson() const;

private:
    [[nodiscard]] double mean(double sum) const { return m_words == 0 ? 0 : sum / m_words; }

    int m_words = 0;
    double m_hits = 0;
    double m_randomHits = 0;
    double m_drops = 0;
    double m_randomDrops = 0;
};

/// For words that carry their ablation. What is hidden or muted already is left out.
struct Faithfulness {
    WeightAgreement regions; ///< The attention of the word's strongest module, unless that is FUNCTION.
    WeightAgreement boxes;   ///< The same without the whole picture.
    WeightAgreement things;  ///< As `regions`, for the words whose strongest module is OBJECT or ATTRIBUTE.
    WeightAgreement modules; ///< The controller's weights.

    void addWord(const Trace& trace, size_t word, size_t layer);
    /// On the last decoder layer.
    void add(const Trace& trace);
};

} // namespace cnm::inline metrics
