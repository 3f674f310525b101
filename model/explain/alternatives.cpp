#include "explain/alternatives.h"

#include "text/english.h"
#include "text/object_classes.h"
#include "text/synonyms.h"

namespace cnm::inline explain {
namespace {

constexpr size_t otherSubjects = 3;
constexpr size_t mostAlternatives = 5;

/// Of "a tennis player" that is the player. Given words are passed over, since a ban cannot change them.
Words nounsOf(const Words& entries, size_t given, const Tagger& tagger)
{
    const Words tags = tagger.tag(headWords(entries));
    const auto isNoun = [&](size_t index) { return index < tags.size() && tags[index].starts_with("NN"); };
    Words nouns;
    for (size_t index = given; index < entries.size(); ++index) {
        if (isNoun(index) && !isNoun(index + 1)) {
            nouns.push_back(entries[index]);
        }
    }
    return nouns;
}

void banSubject(const Words& nouns, Edits& edits)
{
    if (nouns.empty()) {
        return;
    }
    // In "a close up of a cat", it is the cat.
    const auto subject = std::ranges::find_if_not(nouns, isFramingNoun);
    const Words required = singleWords(edits.required);
    const std::string& noun = subject == nouns.end() ? nouns.front() : *subject;
    std::set<std::string> words = synonymsOf(noun);
    std::ranges::copy(wordsForClass(classesNamedBy({noun}).front()),
                      std::inserter(words, words.end())); // All people too.
    std::ranges::copy_if(words, std::inserter(edits.banned, edits.banned.end()),
                         [&](const std::string& word) { return std::ranges::count(required, word) == 0; });
}

} // namespace

void addAlternatives(const Model& model, std::vector<CaptionTask> tasks, const std::vector<NamesOnOffer>& names,
                     const CaptionOptions& options, std::vector<Trace>& traces)
{
    std::vector<std::vector<Words>> found(tasks.size());
    const auto nounsIn = [&](size_t task, const Words& caption) {
        return nounsOf(caption, traces[task].edits.prefix.size(), *options.tagger);
    };
    for (size_t task = 0; task < tasks.size(); ++task) {
        found[task] = {traces[task].wordTexts()};
    }
    for (size_t round = 0; round < otherSubjects; ++round) {
        for (size_t task = 0; task < tasks.size(); ++task) {
            banSubject(nounsIn(task, found[task].back()), tasks[task].edits);
        }
        for (size_t task = 0; const Trace& other : captionRegions(
                                  model, tasks, {.beamWidth = std::min(options.beamWidth, 3), .stop = options.stop})) {
            found[task++].push_back(other.wordTexts());
        }
    }
    for (size_t task = 0; Trace& trace : traces) {
        for (const int ending : trace.beam.endings()) {
            // The search writes "a" before every name, and the vocabulary mends that. The given words stay as they are.
            const PhotoVocabulary& vocabulary = names[task].vocabulary;
            Words& caption = found[task].emplace_back(vocabulary.texts(vocabulary.ids(trace.beam.wordsTo(ending))));
            std::ranges::copy(std::span(trace.edits.prefix).first(std::min(caption.size(), trace.edits.prefix.size())),
                              caption.begin());
        }
        std::set<std::set<std::string>> said;
        for (const Words& caption : found[task]) {
            std::set<std::string> things;
            std::ranges::transform(nounsIn(task, caption), std::inserter(things, things.end()), meaningOfNoun);
            if (said.insert(things).second && said.size() > 1 && trace.alternatives.size() < mostAlternatives) {
                trace.alternatives.push_back(textOfWords(caption));
            }
        }
        ++task;
    }
}

} // namespace cnm::inline explain
