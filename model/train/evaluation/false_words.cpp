#include "train/evaluation/false_words.h"

#include "metrics/captions/word_scores.h"
#include "text/english.h"
#include "text/object_classes.h"
#include "train/batches/random.h"

namespace cnm::inline train {
namespace {

constexpr int mostDraws = 50;

enum class FalseWord : uint8_t { Noun, Colour };

/// A reference, and the same with one word replaced. Both are empty for an image that has no such word.
struct PlantedWord {
    Words reference;
    Words changed;
    size_t place = 0;
};

/// Each of its words of this kind. A noun must stand alone, since half of "fire hydrant" names nothing.
std::vector<PlantedWord> placesIn(const CaptionedImage& image, FalseWord kind, const Tagger& tagger)
{
    std::vector<PlantedWord> places;
    for (const Words& words : tokeniseAll(image.captions)) {
        const Words tags = tagger.tag(words);
        const auto isNoun = [&](size_t place) { return place < tags.size() && tags[place].starts_with("NN"); };
        for (size_t place = 0; place < words.size() && words.size() <= maxCaptionWords; ++place) {
            const bool isLoneNoun =
                isNoun(place) && !isNoun(place - 1) && !isNoun(place + 1) && !isFramingNoun(words[place]);
            if (colourOf(words[place]).empty() ? kind == FalseWord::Noun && isLoneNoun
                                               : kind == FalseWord::Colour && tags[place] == "JJ") {
                places.push_back({words, words, place});
            }
        }
    }
    return places;
}

bool isFalse(const std::string& word, FalseWord kind, const CaptionedImage& image)
{
    const std::vector<Words> references = tokeniseAll(image.captions);
    if (kind == FalseWord::Colour) {
        return !hasDetail(references, word);
    }
    const int64_t named = classesNamedBy({word}).front();
    return unsupportedNouns({word}, {"NN"}, references).hits > 0 &&
           (named == 0 || !classesOf(image.objects).contains(named));
}

std::vector<PlantedWord> plantFalseWords(std::span<const CaptionedImage> images, FalseWord kind, const Tagger& tagger)
{
    std::vector<PlantedWord> planted;
    Words pool;
    for (const CaptionedImage& image : images) {
        const std::vector<PlantedWord> places = placesIn(image, kind, tagger);
        planted.push_back(places.empty() ? PlantedWord() : places[Random(image.id).number() % places.size()]);
        std::ranges::transform(places, std::back_inserter(pool),
                               [](const PlantedWord& one) { return one.reference[one.place]; });
    }
    Random random(0);
    for (size_t index = 0; PlantedWord& one : planted) {
        const CaptionedImage& image = images[index++];
        for (int draw = 0; draw < mostDraws && !one.reference.empty() && one.changed == one.reference; ++draw) {
            if (const std::string& word = pool[random.number() % pool.size()]; isFalse(word, kind, image)) {
                one.changed[one.place] = word;
            }
        }
        if (one.changed == one.reference) {
            one = {};
        }
    }
    return planted;
}

/// A name of several words is one of the trace's.
size_t entryWithWord(const Trace& trace, size_t place)
{
    size_t entry = 0;
    for (size_t words = 0; (words += singleWords({trace.words.at(entry).text}).size()) <= place;) {
        ++entry;
    }
    return entry;
}

} // namespace

std::vector<JudgedWord> judgeFalseWords(const Evaluator& evaluator, const Model& model, const Tagger& tagger,
                                        const Workers& workers, const Monitor& monitor)
{
    if (model.captioner.reader() == nullptr) {
        throw Error(model.settings.name + " does not read its words from regions, so it calls none assumed");
    }
    std::vector<JudgedWord> judged;
    for (const FalseWord kind : {FalseWord::Noun, FalseWord::Colour}) {
        const std::vector<PlantedWord> planted = plantFalseWords(evaluator.images(), kind, tagger);
        for (const bool isTrue : {true, false}) {
            Evaluator::Request request{{1, &tagger, monitor.stop}};
            std::ranges::transform(planted, std::back_inserter(request.givenCaptions),
                                   isTrue ? &PlantedWord::reference : &PlantedWord::changed);
            request.onTrace = [&](const CaptionedImage& image, const Trace& trace) {
                if (const PlantedWord& one = planted[&image - evaluator.images().data()]; !one.reference.empty()) {
                    const size_t entry = entryWithWord(trace, one.place);
                    judged.push_back(
                        {kind == FalseWord::Colour, isTrue, trace.words[entry].assumed, evidenceOfWord(trace, entry)});
                }
            };
            std::ignore = evaluator.caption(model, request, workers, monitor);
        }
    }
    return judged;
}

} // namespace cnm::inline train
