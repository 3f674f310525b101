#pragma once

#include "base/json/json_fwd.h"
#include "study/stats/agreement.h"
#include "study/stats/ranking.h"

namespace cnm::inline study {

/// From the side of `one`, which is the better ranked.
struct PairResult {
    std::string one;
    std::string other;
    int wins = 0;
    int ties = 0; ///< With the automatic ones.
    int losses = 0;
    int identical = 0;
    Estimate winRate;
    Estimate tieRate;
    Estimate lossRate;
    Margin margin;
    double adjustedP = 1; ///< Holm's, over all pairs and criteria.

    [[nodiscard]] int votes() const { return wins + ties + losses; }
};

struct CriterionResult {
    std::string name;
    std::vector<PairResult> pairs;
    std::vector<std::pair<std::string, Estimate>> ranking;
    std::string rankingNote;
    RaterAgreement agreement;
    /// Of the votes that chose a side where CIDEr-D does too, the share in which it is the same side.
    std::optional<Estimate> ciderAgreement;
    int ciderVotes = 0;
};

struct RaterResult {
    std::string name;
    RaterConduct conduct;
    int votes = 0;
    /// Items in which, over the criteria, the rater preferred that side.
    int lefts = 0;
    int rights = 0;
    double sideP = 1;
    std::optional<double> medianSeconds;
};

struct StudyReport {
    std::string title; ///< It says so if the votes are simulated.
    bool isSimulated = false;
    std::string procedure;
    std::vector<std::string> notes;
    int votes = 0; ///< These three are without excluded raters.
    int images = 0;
    int countedRaters = 0;
    std::vector<CriterionResult> criteria;
    std::vector<RaterResult> raters; ///< Those who have started.
};

StudyReport reportOnVotes(const VoteSet& set);

/// A paragraph for a paper.
std::string methodsOf(const StudyReport& report);

Json studyReportToJson(const StudyReport& report);

} // namespace cnm::inline study
