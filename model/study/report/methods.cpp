#include "study/report/report.h"

#include "base/plural.h"

#include <set>

namespace cnm::inline study {

std::string methodsOf(const StudyReport& report)
{
    if (report.votes == 0) {
        return "There are no votes to count yet.";
    }
    std::set<std::string> systems;
    size_t tests = 0;
    size_t identical = 0;
    bool hasCider = false;
    for (const CriterionResult& criterion : report.criteria) {
        for (const PairResult& pair : criterion.pairs) {
            systems.insert({pair.one, pair.other});
            identical += pair.identical;
        }
        tests += criterion.pairs.size();
        hasCider = hasCider || criterion.ciderAgreement;
    }
    const auto excluded =
        std::ranges::count_if(report.raters, [](const RaterResult& rater) { return rater.conduct.isExcluded; });

    std::string text = report.isSimulated ? "These votes are simulated, and no person cast them. " : "";
    text += counted(report.countedRaters, report.isSimulated ? "simulated rater" : "rater") + " compared " +
            counted(systems.size(), "system") + " in pairs on " + counted(report.images, "photo") + ", for " +
            counted(report.votes, "vote") + " in all. ";
    text += report.procedure.empty() ? "" : report.procedure + " ";
    for (const std::string& note : report.notes) {
        text += note + " ";
    }
    text += excluded == 0 ? "" : "The votes of " + counted(excluded, "other rater") + " were excluded. ";
    text += identical == 0 ? ""
                           : "Identical captions were not shown and count as ties, which gave " +
                                 counted(identical, "vote") + ". ";
    text += report.countedRaters == 1 ? "With a single rater, the 95% intervals and the tests are clustered by photo "
                                        "alone, and hold for that rater only. "
                                      : "The 95% intervals and the tests use standard errors clustered by both photo "
                                        "and rater (Cameron, Gelbach and Miller 2011), "
                                        "with Satterthwaite's degrees of freedom. ";
    text += "Rates have Wilson intervals at the effective number of votes. Each pair's lead, its share of wins less "
            "its share of losses, has a "
            "two-sided t test, with Holm's correction over " +
            counted(tests, "test") +
            ". Systems are ranked by Bradley-Terry strengths, with a tie as half a win for each side and sandwich "
            "intervals under the same "
            "clustering. Agreement is Krippendorff's alpha over the items with two raters or more.";
    return text +
           (hasCider ? " CIDEr-D is compared with the votes that chose a side, wherever its two scores differ." : "");
}

} // namespace cnm::inline study
