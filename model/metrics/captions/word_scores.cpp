#include "metrics/captions/word_scores.h"

#include "text/english.h"
#include "text/object_classes.h"

#include <algorithm>
#include <ranges>

namespace cnm::inline metrics {
namespace {

bool isFunctionWord(const std::string& word, const std::string& tag)
{
    static const std::set<std::string> contentTags{"NN", "JJ", "VB", "CD", "RB", "RP"};
    return !contentTags.contains(tag.substr(0, 2)) || word == "is" || word == "are" || word == "am";
}

bool isSameNoun(const std::string& one, const std::string& other)
{
    const auto [shorter, longer] =
        std::minmax(one, other, [](const auto& a, const auto& b) { return a.size() < b.size(); });
    const std::string_view ending = std::string_view(longer).substr(shorter.size());
    return longer.starts_with(shorter) && (ending.empty() || ending == "s" || ending == "es");
}

ObjectClasses classesNamedIn(const std::vector<Words>& captions)
{
    ObjectClasses classes;
    for (const Words& caption : captions) {
        std::ranges::copy(classesNamedBy(caption), std::inserter(classes, classes.end()));
    }
    classes.erase(0);
    return classes;
}

void addColoursAndGenders(const Words& candidate, const std::vector<Words>& references, TaggedScores& scores)
{
    const int coloursBefore = scores.supportedColours.total;
    for (const std::string& word : candidate) {
        if (!colourOf(word).empty()) {
            scores.supportedColours.add(hasDetail(references, word));
        } else if (genderOf(word) != Gender::None) {
            scores.supportedGenders.add(hasGenderOf(references, word));
        }
    }
    scores.withColour.add(scores.supportedColours.total > coloursBefore);
}

} // namespace

bool hasDetail(const std::vector<Words>& references, const std::string& word)
{
    const std::string_view colour = colourOf(word);
    return std::ranges::any_of(std::views::join(references), [&](const std::string& other) {
        return colour.empty() ? other == word : colourOf(other) == colour;
    });
}

bool hasGenderOf(const std::vector<Words>& references, const std::string& word)
{
    return std::ranges::any_of(std::views::join(references), [gender = genderOf(word)](const std::string& other) {
        return genderOf(other) == gender;
    });
}

bool namesSubject(const Words& caption, const Words& namesOfSubject)
{
    return std::ranges::any_of(namesOfSubject, [&](const std::string& name) {
        return std::ranges::count(caption, name) + std::ranges::count(caption, pluralOf(name)) > 0;
    });
}

Tally unsupportedNouns(const Words& candidate, const Words& tags, const std::vector<Words>& references)
{
    const ObjectClasses present = classesNamedIn(references);
    const auto named = classesNamedBy(candidate);
    Tally nouns;
    for (size_t index = 0; index < candidate.size(); ++index) {
        if (tags[index].starts_with("NN")) {
            const auto isIt = [&](const std::string& word) { return isSameNoun(word, candidate[index]); };
            nouns.add(!present.contains(named[index]) && std::ranges::none_of(std::views::join(references), isIt));
        }
    }
    return nouns;
}

TaggedScores scoreWithTags(const CaptionSet& captions, const Tagger& tagger)
{
    TaggedScores scores;
    for (size_t image = 0; image < captions.candidates.size(); ++image) {
        const Words& candidate = captions.candidates[image];
        const Words ownTags = tagger.tag(candidate);
        scores.endsOnFunctionWord.add(!candidate.empty() && isFunctionWord(candidate.back(), ownTags.back()));
        const Tally nouns = unsupportedNouns(candidate, ownTags, captions.references[image]);
        scores.unsupportedNouns.hits += nouns.hits;
        scores.unsupportedNouns.total += nouns.total;
        addColoursAndGenders(candidate, captions.references[image], scores);
        for (const Words& reference : captions.references[image]) {
            const Words tags = tagger.tag(reference);
            for (size_t index = 0; index < reference.size(); ++index) {
                for (size_t part = 0; part < recalledParts.size(); ++part) {
                    if (tags[index].starts_with(recalledParts.at(part).tagPrefix)) {
                        scores.recalls.at(part).add(std::ranges::count(candidate, reference[index]) > 0);
                    }
                }
            }
        }
    }
    return scores;
}

ObjectClasses classesOf(const std::vector<Region>& objects)
{
    ObjectClasses classes;
    for (const Region& object : objects) {
        classes.insert(objectClassId(object.label));
    }
    return classes;
}

Hallucination scoreHallucination(const CaptionSet& captions, const std::vector<ObjectClasses>& annotated)
{
    Hallucination scores;
    for (size_t image = 0; image < captions.candidates.size(); ++image) {
        ObjectClasses present = annotated.at(image);
        present.merge(classesNamedIn(captions.references[image]));
        // Both words of "hot dog" name the class, and are one mention.
        auto named = classesNamedBy(captions.candidates[image]);
        named.erase(std::unique(named.begin(), named.end()), named.end());
        std::erase(named, 0);
        const int inventedBefore = scores.mentions.hits;
        for (const int64_t objectClass : named) {
            scores.mentions.add(!present.contains(objectClass));
        }
        scores.captions.add(scores.mentions.hits > inventedBefore);
    }
    return scores;
}

} // namespace cnm::inline metrics
