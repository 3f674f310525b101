#include "study/study_votes.h"

#include <algorithm>

namespace cnm::inline study {
namespace {

/// The real caption must win some criterion, and lose none.
bool passesCheck(const StudyItem& item, const Answer& answer)
{
    const VoteChoice real = item.left == decoySystem ? VoteChoice::Right : VoteChoice::Left;
    const auto forReal = std::ranges::count(answer.choices, real);
    return forReal > 0 && forReal + std::ranges::count(answer.choices, VoteChoice::Tie) == std::ssize(answer.choices);
}

bool isAnswered(const std::map<int, Answer>& answers, int position)
{
    return answers.contains(position) && answers.at(position).state == AnswerState::Given;
}

/// Goes by the next real item, or the last one. A rater who has none goes by all their other items.
bool countsTieAt(int position, const std::vector<int>& realPositions, const std::map<int, Answer>& answers)
{
    if (realPositions.empty()) {
        return std::ranges::any_of(answers, [](const auto& entry) { return entry.second.state == AnswerState::Given; });
    }
    const auto next = std::ranges::upper_bound(realPositions, position);
    return isAnswered(answers, next == realPositions.end() ? realPositions.back() : *next);
}

void addVotesOf(const StudyStore& study, int rater, VoteSet& set)
{
    const StudyPlan& plan = study.plan();
    const auto answers = study.answersOf(rater);
    RaterConduct& conduct = set.conduct[rater];
    conduct.isExcluded = study.isExcluded(rater);
    std::vector<int> realPositions = askedPositions(plan, rater);
    std::erase_if(realPositions, [&](int position) { return plan.items[rater][position].kind != ItemKind::Real; });
    for (int position = 0; position < std::ssize(plan.items[rater]); ++position) {
        const StudyItem& item = plan.items[rater][position];
        const auto add = [&](const std::vector<VoteChoice>& choices, float seconds) {
            for (int criterion = 0; const VoteChoice choice : choices) {
                set.votes.push_back({rater, item.photo, criterion++, item.left, item.right, choice,
                                     item.kind == ItemKind::Identical, seconds});
            }
        };
        const auto found = answers.find(position);
        if (item.kind == ItemKind::Identical && countsTieAt(position, realPositions, answers)) {
            add(std::vector(plan.design.criteria.size(), VoteChoice::Tie), 0);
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

RaterProgress progressOf(const StudyStore& study, int rater)
{
    const auto answers = study.answersOf(rater);
    RaterProgress progress;
    int answeredLessSkipped = 0;
    for (const int position : askedPositions(study.plan(), rater)) {
        ++progress.asked;
        if (answers.contains(position)) {
            ++(isAnswered(answers, position) ? progress.answered : progress.skipped);
        }
        if (study.plan().items[rater][position].kind != ItemKind::Practice) {
            answeredLessSkipped += isAnswered(answers, position) ? 1 : -1;
        }
    }
    progress.hasEarnedCode = progress.answered + progress.skipped == progress.asked && answeredLessSkipped > 0;
    return progress;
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

} // namespace cnm::inline study
