#include "studio/pages/lesson/lesson.h"

#include "base/files.h"
#include "base/json/json.h"
#include "studio/common/kept_json.h"
#include "studio/pages/lesson/text_lesson.h"
#include "text/photo_names.h"

namespace cnm::inline studio_pages {
namespace {

std::string nameOfPart(DiagramPart part)
{
    const Module* module = std::get_if<Module>(&part);
    if (module != nullptr) {
        return moduleName(*module);
    }
    return part == DiagramPart(DecoderPart::Word) ? "the word" : "the controller";
}

Json stepToJson(const LessonStep& step, Json& photos)
{
    Json json{{"title", step.title},
              {"text", step.text},
              {"notes", step.notes},
              {"view", lessonViewNames.at(static_cast<size_t>(step.view))},
              {"keeps_photo", step.keepsPhoto},
              {"head", step.head},
              {"attention_head", step.attentionHead},
              {"influence", step.showsInfluence},
              {"baseline", step.baseline}};
    for (const auto& [key, number] : {std::pair("word", step.word), std::pair("layer", step.layer)}) {
        if (number) {
            json[key] = *number;
        }
    }
    if (step.stopAt) {
        json["stop"] = moduleName(*step.stopAt);
    }
    if (step.part) {
        json["part"] = nameOfPart(*step.part);
    }
    json["results"] = resultsToJson(step.results, photos);
    return json;
}

LessonStep stepFromJson(const Json& json, const std::vector<QImage>& photos, const Path& file)
{
    const auto number = [&](const char* key) {
        return json.contains(key) ? std::optional(json[key].get<int>()) : std::nullopt;
    };
    const auto* view = std::ranges::find(lessonViewNames, json.at("view").get<std::string>());
    LessonStep step{.title = json.at("title"),
                    .text = json.at("text"),
                    .notes = json.value("notes", ""),
                    .results = resultsFromJson(json.at("results"), photos, file),
                    .view = static_cast<LessonView>(view - lessonViewNames.begin()),
                    .keepsPhoto = json.at("keeps_photo"),
                    .word = number("word"),
                    .stopAt = moduleNamed(json.value("stop", "")),
                    .layer = number("layer"),
                    .head = json.at("head"),
                    .attentionHead = json.at("attention_head"),
                    .showsInfluence = json.at("influence"),
                    .baseline = json.at("baseline")};
    if (view == lessonViewNames.end() ||
        (step.hasOnlyWords() ? !step.results.empty() : step.baseline >= step.results.size())) {
        throw DamagedFile(file, "a step has no caption, or an unknown view");
    }
    for (const DiagramPart part : {DiagramPart(DecoderPart::Controller), DiagramPart(DecoderPart::Word)}) {
        step.part = json.value("part", "") == nameOfPart(part) ? part : step.part;
    }
    if (const auto module = moduleNamed(json.value("part", ""))) {
        step.part = *module;
    }
    return step;
}

} // namespace

void migrateLesson(Lesson& lesson, int format)
{
    for (LessonStep& step : lesson.steps) {
        if (QString text = qText(step.text); format < 3 && (text.contains("**") || text.contains("\\*"))) {
            step.text = text.replace("*", "\\*").toStdString();
        }
    }
}

Json lessonToJson(const Lesson& lesson)
{
    Json photos = Json::array();
    Json steps = Json::array();
    for (const LessonStep& step : lesson.steps) {
        steps.push_back(stepToJson(step, photos));
    }
    return {{"format", lessonFormat}, {"title", lesson.title}, {"steps", steps}, {"photos", photos}};
}

Lesson lessonFromJson(const Json& json, const Path& file)
{
    return blamingFile(file, "lesson", [&] {
        requireKnownFormat(file, json.at("format"), lessonFormat);
        if (json.at("steps").size() > limits::lessonSteps ||
            json.at("photos").size() > mostResultsSideBySide * json["steps"].size()) {
            throw FileError(file, limits::lessonSteps.passed() + ", or has photos that no step shows");
        }
        const auto photos = photosFromJson(json["photos"], file);
        Lesson lesson{json.at("title")};
        for (const Json& step : json["steps"]) {
            lesson.steps.push_back(stepFromJson(step, photos, file));
        }
        migrateLesson(lesson, json["format"]);
        return lesson;
    });
}

Lesson readLesson(const Path& file)
{
    Lesson lesson = suffixOf(file) == savedLessonSuffix
                        ? lessonFromJson(parseJson(readTextFile(file, limits::savedLessonBytes), file), file)
                        : readTextLesson(file);
    if (lesson.steps.empty()) {
        throw FileError(file, suffixOf(file) == savedLessonSuffix
                                  ? "it has no step"
                                  : "it has no step; each starts with ## and its title");
    }
    return lesson;
}

void writeLesson(const Path& file, const Lesson& lesson)
{
    if (suffixOf(file) != savedLessonSuffix) {
        throw FileError(file, std::string("the name must end in ") + savedLessonSuffix);
    }
    const std::string text = toText(lessonToJson(lesson)) + "\n";
    if (text.size() > limits::savedLessonBytes) {
        throw FileError(file, limits::savedLessonBytes.passed());
    }
    writeFileAtomically(file, text);
}

std::vector<KeptResult> whatIfsOf(const Lesson& lesson, const LessonStep& step)
{
    if (step.results.size() != 1 || step.view == LessonView::Swap || !step.hasTraces() ||
        step.results.front().trace->edits == Edits()) {
        return {};
    }
    const KeptResult& own = step.results.front();
    for (const LessonStep& other : lesson.steps) {
        for (const KeptResult& result : other.results) {
            const auto& trace = result.unedited ? result.unedited : result.trace;
            if (trace && trace->edits == Edits() && trace->model == own.trace->model &&
                trace->beamWidth == own.trace->beamWidth && result.photo == own.photo) {
                return {own, {.photo = own.photo, .trace = trace}};
            }
        }
    }
    return {};
}

QString placeOfStep(const Lesson& lesson, size_t step)
{
    return tr("%1 · %2 of %3")
        .arg(qText(lesson.title), QString::number(step + 1), QString::number(lesson.steps.size()));
}

} // namespace cnm::inline studio_pages
