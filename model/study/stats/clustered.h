#pragma once

#include "metrics/captions/bootstrap.h"
#include "stats/distributions.h"
#include "study/votes.h"

#include <span>

/// Inference for votes that are not independent, because they share photos and raters.
namespace cnm::inline study {

struct Variance {
    double value = 0;
    double degrees = 0; ///< Of freedom; 0 if the votes cannot tell how much they vary.
};

/// Two-way clustering by photo and by rater (Cameron, Gelbach and Miller 2011), with Satterthwaite's degrees of
/// freedom.
class Clusters {
public:
    /// Of anything that has an `image` and a `rater`.
    template <std::ranges::range Answers>
    explicit Clusters(const Answers& answers)
    {
        for (const auto& answer : answers) {
            m_photos.add(answer.image);
            m_raters.add(answer.rater);
            m_both.add((int64_t{answer.image} << 32) + answer.rater);
        }
    }

    /// Of an estimate whose error is the sum of `influences`, one for each vote. It is never less than with either
    /// kind of cluster alone. With a single rater, or a single photo, only the other kind is used.
    [[nodiscard]] Variance varianceOf(std::span<const double> influences) const;

    /// As many votes as are surely independent: the number of photos, or for one photo of raters.
    [[nodiscard]] int independentCount() const;

private:
    struct Grouping {
        std::vector<int> groupOfVote;
        std::unordered_map<int64_t, int> groups;
        int count = 0;

        void add(int64_t key);
        [[nodiscard]] double variance(std::span<const double> influences) const;
    };

    Grouping m_photos;
    Grouping m_raters;
    Grouping m_both;
};

struct Estimate {
    double value = 0;
    Interval interval; ///< 95%
};

/// The mean of values that are 0 or 1. The interval is Wilson's, at the number of independent votes that would vary as
/// much.
Estimate clusteredRate(const Clusters& clusters, std::span<const double> values);

struct Margin : Estimate {
    std::optional<double> standardError; ///< Absent if the votes cannot tell how much they vary.
    double p = 1;
};

/// The mean of values that are -1, 0 or 1, with a t test against 0. If they are all alike, it is a sign test.
Margin clusteredMargin(const Clusters& clusters, std::span<const double> values);

/// With a t interval and a t test against 0. If the answers cannot tell how much they vary, the interval is the
/// estimate alone, and has no standard error.
Margin clusteredEstimate(const Clusters& clusters, double estimate, std::span<const double> influences);
Margin clusteredMean(const Clusters& clusters, std::span<const double> values);

/// Holm's correction for multiple comparisons.
std::vector<double> holmAdjusted(const std::vector<double>& pValues);

} // namespace cnm::inline study
