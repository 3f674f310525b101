#include "study/answers_file.h"

#include "base/files.h"
#include "base/json_records.h"
#include "study/study_votes.h"

namespace cnm {
namespace {

constexpr std::uintmax_t maxAnswersBytes = 16 << 20;
constexpr std::array stateNames{"given", "skipped", "undone"};

int64_t numberUnder(const Json& record, const char* key, int64_t limit)
{
    const Json& value = record.at(key);
    if (!value.is_number() || value < 0 || value >= limit || value != value.get<int64_t>()) {
        throw Error(std::string("its ") + key + " is not a whole number from 0 to " + std::to_string(limit - 1));
    }
    return value;
}

/// The page numbers only the items that it shows, so that its source does not tell which captions were identical.
Answer answerOf(const Json& record, const std::vector<int>& positions, size_t criteria)
{
    constexpr int64_t farFuture = 1LL << 50;
    const auto* state = std::ranges::find(stateNames, record.at("state").get<std::string>());
    if (state == stateNames.end()) {
        throw Error("its state is not given, skipped or undone");
    }
    Answer answer{.position = positions[numberUnder(record, "item", std::ssize(positions))],
                  .state = static_cast<AnswerState>(state - stateNames.begin()),
                  .milliseconds = numberUnder(record, "milliseconds", farFuture),
                  .comment = record.value("comment", ""),
                  .time = numberUnder(record, "time", farFuture)};
    for (const Json& choice : record.at("choices")) {
        answer.choices.push_back(parseChoice(choice));
    }
    if (answer.choices.size() != (answer.state == AnswerState::Given ? criteria : 0)) {
        throw Error("it does not have one choice for each criterion");
    }
    return answer;
}

} // namespace

std::string importAnswers(StudyStore& study, const Path& file)
{
    const Json json = parseJson(readTextFile(file, maxAnswersBytes), file);
    const StudyPlan& plan = study.plan();
    const int rater = interpreting(file, "answer file", [&] {
        requireKnownFormat(file, json.at("format"), answersFormat);
        if (json.at("study") != plan.id) {
            throw FileError(file, "these answers belong to another study than " + study.file().string());
        }
        const Json& number = json.at("rater");
        if (!number.is_number_integer() || number < 1 || number > plan.design.raters) {
            throw FileError(file, "the study has no such rater");
        }
        return number.get<int>() - 1;
    });
    const std::vector<int> positions = askedPositions(plan, rater);
    std::vector<Answer> answers;
    forEachRecord(file, json, "answers", [&](const Json& record) {
        answers.push_back(answerOf(record, positions, plan.design.criteria.size()));
    });
    const int added = study.merge(rater, answers);
    return raterName(rater) + ": " + std::to_string(added) + " new answers, and " +
           std::to_string(study.answersOf(rater).size()) + " of " + std::to_string(positions.size()) + " items done";
}

} // namespace cnm
