#include "study/study_votes.h"

#include <algorithm>

namespace cnm {
namespace {

/// The real caption must win some criterion, and lose none.
bool passesCheck(const StudyItem& item, const Answer& answer)
{
    const Choice real = item.left == decoySystem ? Choice::Right : Choice::Left;
    const auto forReal = std::ranges::count(answer.choices, real);
    return forReal > 0 && forReal + std::ranges::count(answer.choices, Choice::Tie) == std::ssize(answer.choices);
}

void addVotesOf(const StudyStore& study, int rater, VoteSet& set)
{
    const StudyPlan& plan = study.plan();
    const auto answers = study.answersOf(rater);
    RaterConduct& conduct = set.conduct[rater];
    conduct.isExcluded = study.isExcluded(rater);
    const bool isFinished = answers.size() == askedPositions(plan, rater).size();
    for (int position = 0; position < std::ssize(plan.items[rater]); ++position) {
        const StudyItem& item = plan.items[rater][position];
        const auto add = [&](const std::vector<Choice>& choices, float seconds) {
            for (int criterion = 0; const Choice choice : choices) {
                set.votes.push_back({rater, item.photo, criterion++, item.left, item.right, choice,
                                     item.kind == ItemKind::Identical, seconds});
            }
        };
        const auto found = answers.find(position);
        if (item.kind == ItemKind::Identical && (isFinished || answers.upper_bound(position) != answers.end())) {
            add(std::vector(plan.design.criteria.size(), Choice::Tie), 0);
        } else if (found == answers.end() || item.kind == ItemKind::Practice) {
            continue;
        } else if (found->second.state == AnswerState::Skipped) {
            ++conduct.skipped;
        } else if (item.kind == ItemKind::Check) {
            ++conduct.checks;
            conduct.failedChecks += passesCheck(item, found->second) ? 0 : 1;
        } else {
            add(found->second.choices, static_cast<float>(found->second.milliseconds) / 1000);
        }
    }
}

std::string procedureOf(const StudyDesign& design)
{
    std::string questions;
    for (const Criterion& criterion : design.criteria) {
        questions += (questions.empty() ? "“" : " and “") + criterion.question + "”";
    }
    return "Raters saw one photo with two captions, in one style of case and punctuation and without the systems' "
           "names, and answered " +
           questions +
           " with left, same or right. Pairs and sides were balanced, and the order was shuffled from seed " +
           std::to_string(design.seed) + ". Each rater was given up to " + std::to_string(design.practiceItems) +
           " practice items and " + std::to_string(design.attentionChecks) +
           " attention checks, none of which count as votes.";
}

} // namespace

std::vector<int> askedPositions(const StudyPlan& plan, int rater)
{
    std::vector<int> positions;
    for (int position = 0; position < std::ssize(plan.items.at(rater)); ++position) {
        if (plan.items[rater][position].kind != ItemKind::Identical) {
            positions.push_back(position);
        }
    }
    return positions;
}

VoteSet votesOf(const StudyStore& study)
{
    const StudyPlan& plan = study.plan();
    VoteSet set{.title = plan.design.title, .procedure = procedureOf(plan.design)};
    for (const Criterion& criterion : plan.design.criteria) {
        set.criteria.indexOf(criterion.name);
    }
    for (const std::string& system : plan.systems) {
        set.systems.indexOf(system);
    }
    for (int photo = 0; photo < std::ssize(plan.photos); ++photo) {
        set.images.indexOf(plan.photos[photo].name);
        for (int system = 0; system < std::ssize(plan.systems); ++system) {
            if (const auto cider = plan.captions[photo][system].cider) {
                set.cider[{photo, system}] = *cider;
            }
        }
    }
    for (int rater = 0; rater < plan.design.raters; ++rater) {
        set.raters.indexOf(raterName(rater));
        addVotesOf(study, rater, set);
    }
    return set;
}

VoteSet readVotes(const Path& file)
{
    return StudyStore::isStudy(file) ? votesOf(StudyStore(file)) : readVoteTable(file);
}

} // namespace cnm
