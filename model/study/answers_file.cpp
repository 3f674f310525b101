#include "study/answers_file.h"

#include "base/files.h"
#include "base/json/records.h"
#include "base/limits.h"
#include "base/plural.h"
#include "study/labels.h"
#include "study/metric_table.h"
#include "study/shown_caption.h"
#include "study/study_votes.h"
#include "text/photo_names.h"

namespace cnm::inline study {
namespace {

int64_t numberUnder(const Json& record, const char* key, int64_t limit)
{
    const Json& value = record.at(key);
    if (!value.is_number() || value < 0 || value >= limit || value != value.get<int64_t>()) {
        throw Error(std::string("its ") + key + " is not a whole number from 0 to " + std::to_string(limit - 1));
    }
    return value;
}

using Logs = std::map<int, std::vector<Answer>>;

/// Each item's answers, the latest last.
Logs byPosition(std::vector<Answer> answers)
{
    std::ranges::stable_sort(answers, {}, &Answer::time);
    Logs logs;
    for (const Answer& answer : answers) {
        logs[answer.position].push_back(answer);
    }
    return logs;
}

bool holds(const std::vector<Answer>& log, const Answer& answer)
{
    return std::ranges::any_of(log,
                               [&](const Answer& one) { return one.time == answer.time && one.saysTheSameAs(answer); });
}

struct Settlement {
    std::vector<Answer> restated; ///< Answers that must count though they are older, with a later time.
    int conflicts = 0;
};

/// For the items that were answered in two places, neither of which knew of the other.
Settlement settle(const Logs& inStudy, const Logs& inFile, const std::vector<StudyItem>& items,
                  ConflictPolicy preference)
{
    Settlement settlement;
    for (const auto& [position, sent] : inFile) {
        const auto known = inStudy.find(position);
        if (known == inStudy.end() || holds(sent, known->second.back()) || holds(known->second, sent.back())) {
            continue;
        }
        const Answer& here = known->second.back();
        const Answer& there = sent.back();
        const bool areBothGiven = here.state == AnswerState::Given && there.state == AnswerState::Given;
        if (areBothGiven && !here.saysTheSameAs(there) && items[position].kind != ItemKind::Practice) {
            ++settlement.conflicts;
        }
        const bool fileCounts = areBothGiven ? preference == ConflictPolicy::File : here.state != AnswerState::Given;
        if (fileCounts != (there.time >= here.time)) {
            settlement.restated.push_back(fileCounts ? there : here);
            settlement.restated.back().time = std::max(here.time, there.time) + 1;
        }
    }
    return settlement;
}

} // namespace

// The page numbers only the items that it shows, so that its source does not tell which captions were identical.
Answer answerFromJson(const Json& record, const StudyPlan& plan, int rater, const std::vector<int>& positions)
{
    constexpr int64_t farFuture = 1LL << 50;
    const auto* state = std::ranges::find(answerStateNames, record.at("state").get<std::string>());
    if (state == answerStateNames.end()) {
        throw Error("its state is not given, skipped or undone");
    }
    Answer answer{.position = positions[numberUnder(record, "item", std::ssize(positions))],
                  .state = static_cast<AnswerState>(state - answerStateNames.begin()),
                  .milliseconds = numberUnder(record, "milliseconds", farFuture),
                  .comment = record.value("comment", ""),
                  .time = numberUnder(record, "time", farFuture)};
    for (const Json& choice : record.at("choices")) {
        answer.choices.push_back(parseChoice(choice));
    }
    answer.points = record.value("points", std::vector<int>());
    for (const Json& caption : record.value("errors", Json::array())) {
        answer.errors.push_back({caption.at("words"), caption.at("tags")});
    }
    if (!fits(plan, plan.items[rater][answer.position], answer)) {
        throw Error("it does not have one choice for each criterion");
    }
    return answer;
}

std::vector<int> photosOfRater(const StudyPlan& plan, int rater)
{
    std::vector<int> photos;
    for (const int position : askedPositions(plan, rater)) {
        if (const int photo = plan.items[rater][position].photo; std::ranges::find(photos, photo) == photos.end()) {
            photos.push_back(photo);
        }
    }
    return photos;
}

Json welcomeOf(const StudyPlan& plan)
{
    return {{"study", plan.id},
            {"instructions", plan.design.instructions},
            {"consent", plan.design.consent},
            {"labels", labelsWith(plan.design.labels)}};
}

Json taskOfRater(const StudyPlan& plan, int rater)
{
    const std::vector<int> photos = photosOfRater(plan, rater);
    const auto wrap = [&](int /*place*/, const std::string& word) {
        return plan.design.marksErrors ? "<span>" + word + "</span>" : word;
    };
    Json items = Json::array();
    for (const int position : askedPositions(plan, rater)) {
        const StudyItem& item = plan.items[rater][position];
        const auto place = std::ranges::find(photos, item.photo) - photos.begin();
        Json& shown = items.emplace_back(Json{{"photo", place}, {"practice", item.kind == ItemKind::Practice}});
        for (const int system : item.systems()) {
            shown["captions"].push_back(shownAsHtml(plan.captionOf(item, system), wrap));
        }
    }
    Json questions = Json::array();
    for (const Criterion& criterion : plan.design.criteria) {
        Json& question = questions.emplace_back(Json{{"text", criterion.question}, {"points", Json::array()}});
        for (const auto& [value, label] : criterion.scale) {
            question["points"].push_back({{"value", scoreText(value)}, {"label", label}});
        }
    }
    return {{"scores", plan.design.task != StudyTask::Pairs},
            {"marks", plan.design.marksErrors},
            {"tags", plan.design.errorTags},
            {"questions", questions},
            {"items", items}};
}

std::string importAnswers(StudyStore& study, const Path& file, ConflictPolicy preference)
{
    if (suffixOf(file) == ".csv" || suffixOf(file) == ".tsv") {
        VoteSet set = namesOf(study.plan());
        const std::string sentence = readMetricTable(file, set);
        study.setMetrics(set.metrics);
        return sentence;
    }
    const Json json = parseJson(readTextFile(file, limits::answersBytes), file);
    const StudyPlan& plan = study.plan();
    const int rater = blamingFile(file, "answer file", [&] {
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
    forEachRecord(file, json, "answers",
                  [&](const Json& record) { answers.push_back(answerFromJson(record, plan, rater, positions)); });
    const auto [restated, conflicts] =
        settle(byPosition(study.logOf(rater)), byPosition(answers), plan.items[rater], preference);
    if (conflicts > 0 && preference == ConflictPolicy::Ask) {
        throw ConflictingAnswers(file, raterName(rater) + " has answered " + std::to_string(conflicts) +
                                           " of these items differently in the study already");
    }
    answers.insert(answers.end(), restated.begin(), restated.end());
    const auto added = study.merge(rater, answers) - std::ssize(restated);
    const RaterProgress progress = progressOf(study, rater);
    return raterName(rater) + ": " + counted(added, "new answer") + ", and " + std::to_string(progress.answered) +
           " of " + counted(progress.asked, "item") + " done" +
           (progress.skipped > 0 ? ", with " + std::to_string(progress.skipped) + " skipped" : "");
}

} // namespace cnm::inline study
