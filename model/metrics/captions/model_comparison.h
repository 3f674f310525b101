#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"
#include "metrics/captions/bootstrap.h"

namespace cnm::inline metrics {

/// With fewer, a paired test misses all but gross differences.
inline constexpr size_t fewestPhotosToTell = 30;

struct ComparedPhoto {
    std::string name;
    Path file; ///< Empty if the data has only its features.
    std::string caption;
    std::string rivalCaption;
    std::vector<std::string> references;
    double gain = 0; ///< In the deciding metric, over the rival.
};

/// Two models' captions of the same photos, and the paired test between them.
struct ModelComparison {
    enum class Verdict : uint8_t { Better, Worse, Unclear, TooFewPhotos };

    std::string rival; ///< Its name.
    Path data;
    size_t metric = ciderIndex; ///< The deciding one, which is ROUGE-L where CIDEr-D is undefined.
    ByMetric<double> scores{};
    ByMetric<double> rivalScores{};
    ByMetric<Difference> differences;
    std::vector<ComparedPhoto> photos;

    [[nodiscard]] Verdict verdict() const;
    /// In a few words, such as "Better than cnm".
    [[nodiscard]] std::string headline() const;
    /// The figures behind that, and how far they can be trusted.
    [[nodiscard]] std::string explanation() const;
};

Json differenceToJson(const Difference& difference);
Json comparisonToJson(const ModelComparison& comparison);
ModelComparison readComparison(const Path& file);

} // namespace cnm::inline metrics
