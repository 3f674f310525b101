#pragma once

#include "text/tagger.h"
#include "trace/module.h"

#include <map>

/// Habits of a model over many photos.
namespace cnm::inline metrics {

struct PatternedCaption {
    Words words;
    Words tags;
    std::vector<Module> layout; ///< Each word's strongest module; empty for a model without a controller.
};

/// How often people write one content word in a caption that has another.
class PairRates {
public:
    /// Keeps the words of at least `minCount` captions, and their pairs of over 5%.
    static PairRates count(const std::vector<Words>& captions, const Tagger& tagger, int minCount);
    static PairRates load(const Path& file);
    void save(const Path& file) const;

    /// Nothing if people used either word too seldom to tell. A rate under 5% reads as 5%.
    [[nodiscard]] std::optional<double> rate(const std::string& given, const std::string& other) const;

private:
    std::map<std::string, std::map<std::string, int>> m_perMille;
};

struct Pattern {
    std::string text;
    std::vector<size_t> captions; ///< The indices of those that have it.
};

/// The paper's Figure 2: of the captions with `given`, the share that also have `other`.
struct OverusedPair {
    std::string given;
    std::string other;
    std::vector<size_t> captions;
    double rate = 0;
    double peopleRate = 0;
};

/// Each list has the commonest, or the most overused, first.
struct CaptionPatterns {
    std::vector<Pattern> layouts;
    std::map<Module, std::vector<Pattern>> words; ///< It has at least the paper's four.
    std::vector<OverusedPair> pairs;
};

CaptionPatterns findPatterns(const std::vector<PatternedCaption>& captions, const PairRates& people, size_t most);

/// The rates in COCO's training captions.
Path shippedPairRates();

} // namespace cnm::inline metrics
