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

/// Of mean scores, on the photos that both systems were scored on. `one` is the better ranked.
struct ScoreDifference {
    std::string one;
    std::string other;
    int photos = 0;
    Margin difference;
    double adjustedP = 1;
};

struct CriterionResult {
    std::string name;
    std::vector<PairResult> pairs;
    std::vector<std::pair<std::string, Margin>> ranking; ///< Strengths, or mean scores.
    std::string rankingNote;
    RaterAgreement agreement;
    /// Of the votes that chose a side where CIDEr-D does too, the share in which it is the same side.
    std::optional<Estimate> ciderAgreement;
    int ciderVotes = 0; ///< For scores, the captions that the correlation is over.

    bool isScored = false;
    std::vector<ScoreDifference> differences;
    std::map<std::string, std::map<double, int>> scoreCounts; ///< By system and score.
    std::optional<double> ciderCorrelation;                   ///< Pearson's, with each caption's mean score.
};

struct ModuleErrors {
    std::string module;
    int words = 0; ///< Each counts once for each rater who saw it.
    int marked = 0;
    Estimate rate;
};

/// As shares of the times that a rater looked at one of the system's captions.
struct SystemErrors {
    std::string system;
    int looks = 0;
    Estimate anyError;
    std::vector<Estimate> byTag;
    std::vector<ModuleErrors> byModule; ///< Only for our own models.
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
    std::vector<std::string> flags; ///< Reasons to doubt the rater, such as "took under a second an item".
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
    std::vector<RaterResult> raters;           ///< Those who have started.
    std::vector<std::string> systems;          ///< Best first over all criteria.
    std::map<std::string, int> colourOfSystem; ///< Its place in the study, which no vote changes.
    std::vector<std::string> errorTags;
    std::vector<SystemErrors> errors;

    [[nodiscard]] bool isScored() const { return !criteria.empty() && criteria.front().isScored; }
};

StudyReport reportOnVotes(const VoteSet& set);

/// These two are in score_report.cpp. The scores are those of one criterion.
CriterionResult criterionResultOf(std::span<const RatedScore> scores, const VoteSet& set);
std::vector<SystemErrors> errorsOf(const VoteSet& set, const std::vector<std::string>& systems);

/// What the criterion shows, in a sentence.
std::string verdictOf(const CriterionResult& criterion);

/// A paragraph for a paper.
std::string methodsOf(const StudyReport& report);

Json studyReportToJson(const StudyReport& report);

} // namespace cnm::inline study
