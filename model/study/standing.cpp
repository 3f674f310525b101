#include "study/standing.h"

#include "base/plural.h"
#include "base/table.h"

namespace cnm::inline study {

std::string StudyStanding::holderOf(int rater) const
{
    const auto found = visitors.find(rater);
    if (found == visitors.end()) {
        return "";
    }
    const Visitor& visitor = found->second;
    if (visitor.key.empty()) {
        return "here or offline";
    }
    return (visitor.worker.empty() ? "by link" : visitor.worker) +
           (visitor.isReplaced && !progress.at(rater).isFinished() ? " (abandoned)" : "");
}

StudyStanding standingOf(const StudyStore& study)
{
    const StudyPlan& plan = study.plan();
    StudyStanding standing{.votes = votesOf(study), .visitors = study.visitors()};
    for (int rater = 0; rater < plan.design.raters; ++rater) {
        const auto answers = study.answersOf(rater);
        standing.progress.push_back(progressOf(plan, rater, answers));
        for (const auto& [position, answer] : answers) {
            if (const StudyItem& item = plan.items[rater][position];
                !answer.comment.empty() && item.kind != ItemKind::Check) {
                standing.comments[item.photo].emplace_back(rater, answer.comment);
            }
        }
    }
    return standing;
}

std::string ratersToCsv(const StudyStanding& standing)
{
    std::string text = "rater,worker,assignment,batch,items,answered,skipped,failed_checks,earned_code,excluded\n";
    for (int rater = 0; rater < std::ssize(standing.progress); ++rater) {
        const Visitor visitor = standing.visitors.contains(rater) ? standing.visitors.at(rater) : Visitor();
        const RaterProgress& progress = standing.progress[rater];
        const RaterConduct& conduct = standing.votes.conduct.at(rater);
        text += raterName(rater);
        for (const std::string& cell : {visitor.worker, visitor.assignment, visitor.batch,
                                        std::to_string(progress.asked), std::to_string(progress.answered),
                                        std::to_string(progress.skipped), std::to_string(conduct.failedChecks)}) {
            text += "," + csvCell(cell);
        }
        text.append(progress.hasEarnedCode ? ",yes" : ",no").append(conduct.isExcluded ? ",yes\n" : ",no\n");
    }
    return text;
}

std::string describeDesign(const StudyPlan& plan)
{
    const StudyDesign& design = plan.design;
    const std::array tasks{"choose the better of two captions", "score one caption at a time",
                           "score all captions of a photo side by side"};
    return std::string("Raters ") + tasks.at(static_cast<size_t>(design.task)) +
           (design.marksErrors ? ", and mark errors. " : ". ") + "The study has " +
           counted(std::ssize(plan.photos), "photo") + ", " + counted(std::ssize(plan.systems), "system") + " and " +
           counted(design.raters, "rater") + ". Each rater gets up to " + counted(design.itemsPerRater, "item") + ", " +
           counted(design.practiceItems, "practice item") + " and " +
           counted(design.attentionChecks, "attention check") + ". It was planned for " +
           counted(design.ratersPerItem, "rater") + " an item, and drawn from seed " + std::to_string(design.seed) +
           ".";
}

} // namespace cnm::inline study
