#include "study/design.h"

#include "base/files.h"
#include "base/json/json.h"
#include "text/unicode.h"

#include <QRegularExpression>

#include <set>

namespace cnm::inline study {
namespace {

void forEachField(auto& design, const auto& visit)
{
    visit("title", design.title);
    visit("instructions", design.instructions);
    visit("consent", design.consent);
    visit("completion_code", design.completionCode);
    visit("raters", design.raters);
    visit("items_per_rater", design.itemsPerRater);
    visit("raters_per_item", design.ratersPerItem);
    visit("all_pairs", design.hasAllPairs);
    visit("practice_items", design.practiceItems);
    visit("attention_checks", design.attentionChecks);
    visit("seed", design.seed);
}

void requireWithin(const std::string& what, int64_t value, int64_t low, int64_t high)
{
    if (value < low || value > high) {
        throw Error("a study must have from " + std::to_string(low) + " to " + std::to_string(high) + " " + what);
    }
}

} // namespace

StudyDesign paperDesign(int systems)
{
    return {.criteria = {{"language", "Which caption is more fluent and descriptive?"},
                         {"relevance", "Which caption fits the photo better?"}},
            .raters = 20,
            .itemsPerRater = 100 * std::max(1, systems * (systems - 1) / 2),
            .hasAllPairs = true};
}

void requireSound(const StudyDesign& design)
{
    requireWithin("criteria", std::ssize(design.criteria), 1, 8);
    requireWithin("raters", design.raters, 1, mostRaters);
    requireWithin("items for each rater", design.itemsPerRater, 1, 5000);
    requireWithin("items in all", int64_t{design.raters} * design.itemsPerRater, 1, mostItems);
    requireWithin("raters for each item", design.ratersPerItem, 1, 1000);
    requireWithin("practice items", design.practiceItems, 0, 50);
    requireWithin("attention checks", design.attentionChecks, 0, 50);
    std::set<std::string> names;
    for (const Criterion& criterion : design.criteria) {
        if (criterion.name.empty() || !names.insert(spellingKey(criterion.name)).second) {
            throw Error("each criterion needs a name of its own");
        }
    }
}

Json designToJson(const StudyDesign& design)
{
    Json json;
    forEachField(design, [&](const char* key, const auto& value) { json[key] = value; });
    for (const auto& [name, question] : design.criteria) {
        json["criteria"].push_back({{"name", name}, {"question", question}});
    }
    return json;
}

StudyDesign designFromJson(const Json& json)
{
    StudyDesign design;
    forEachField(design, [&](const char* key, auto& value) { json.at(key).get_to(value); });
    design.criteria.clear();
    for (const Json& criterion : json.at("criteria")) {
        design.criteria.push_back({criterion.at("name"), criterion.at("question")});
    }
    return design;
}

Criterion parseCriterion(const std::string& text)
{
    const size_t colon = text.find(':');
    return {trimmed(text.substr(0, colon)), trimmed(text.substr(colon == std::string::npos ? 0 : colon + 1))};
}

std::string inUniformStyle(const std::string& caption)
{
    // Models write no punctuation at all, so people's goes too, except inside numbers. So does what a terminal
    // or an export left behind.
    static const QRegularExpression marks(R"(\e\[[\d;]*m|[!?;"“”„«»¡¿…。！？；，、\p{Cc}]|(?<!\d)[.,:]|[.,:](?!\d))");
    static const QRegularExpression looseEndings(R"( (?=('s|n't|'re|'ll|'ve)\b))");
    QString text = QString::fromStdString(caption)
                       .toLower()
                       .replace(u'’', u'\'')
                       .replace(marks, " ")
                       .simplified()
                       .remove(looseEndings);
    if (text.isEmpty()) {
        return "(No caption.)";
    }
    return (text.replace(0, 1, text.left(1).toUpper()) + ".").toStdString();
}

} // namespace cnm::inline study
