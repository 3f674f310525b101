#include "text/tagger.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json/json.h"
#include "text/english.h"
#include "text/object_classes.h"

#include <numeric>
#include <set>

namespace cnm::inline text {
namespace {

constexpr int taggerFormat = 1;
constexpr int weightScale = 10;  // Averaged weights are stored in tenths.
constexpr int smallestKept = 16; // Smaller ones are most of a large file and half a point of its accuracy.
constexpr size_t featuresWorthPruning = 50'000;

std::string shapeOf(const std::string& word)
{
    std::string shape;
    for (const char c : word) {
        char kind = c;
        if (c >= 'A' && c <= 'Z') {
            kind = 'X';
        } else if (c >= '0' && c <= '9') {
            kind = '9';
        } else if ((c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80) {
            kind = 'x';
        }
        if (!shape.ends_with(kind)) {
            shape += kind;
        }
    }
    return shape.substr(0, 5);
}

std::string suffix(const std::string& word, size_t length)
{
    return word.substr(word.size() - std::min(length, word.size()));
}

/// The features of the word that follows those already in `tags`. A change here needs a new taggerFormat.
Words featuresOfNext(const Words& words, const Words& tags)
{
    const auto at = [position = std::ssize(tags)](const Words& list, int offset) {
        const auto index = position + offset;
        return index < 0 || index >= std::ssize(list) ? std::string("|") : list[static_cast<size_t>(index)];
    };
    const std::string word = lowerCase(at(words, 0));
    const std::string before = lowerCase(at(words, -1));
    const std::string after = lowerCase(at(words, 1));
    const std::string shape = shapeOf(at(words, 0));
    Words features{"",
                   word,
                   suffix(word, 1),
                   suffix(word, 2),
                   suffix(word, 3),
                   suffix(word, 4),
                   word.substr(0, 1),
                   word.substr(0, 3),
                   shape + (tags.empty() ? "^" : ""),
                   shapeOf(at(words, -1)) + " " + shape + " " + shapeOf(at(words, 1)),
                   at(tags, -1),
                   at(tags, -2) + " " + at(tags, -1),
                   at(tags, -1) + " " + word,
                   at(tags, -1) + " " + suffix(word, 2),
                   before,
                   after,
                   suffix(before, 3),
                   suffix(after, 3),
                   lowerCase(at(words, -2)),
                   lowerCase(at(words, 2)),
                   word + " " + after,
                   before + " " + word};
    char kind = 'a';
    for (std::string& feature : features) {
        // Affixes may cut a UTF-8 sequence, which JSON cannot hold.
        std::ranges::replace_if(feature, [](unsigned char c) { return c >= 0x80; }, '~');
        feature.insert(feature.begin(), kind++);
    }
    return features;
}

/// Whether `word` is part of a preposition of several words, which RELATION should speak as a whole.
bool isPreposition(const std::string& before, const std::string& word, const std::string& after)
{
    return ((word == "next" || word == "close") && after == "to") ||
           (after == "of" && ((before == "on" && word == "top") || (before == "in" && word == "front")));
}

} // namespace

size_t Tagger::bestTag(const Words& features) const
{
    std::vector<int64_t> scores(m_tags.size());
    for (const std::string& feature : features) {
        if (const auto found = m_weights.find(feature); found != m_weights.end()) {
            for (const Weight& weight : found->second) {
                scores[weight.tag] += weight.value;
            }
        }
    }
    return static_cast<size_t>(std::ranges::max_element(scores) - scores.begin());
}

void Tagger::adjust(const Words& features, size_t tag, int change, int64_t step)
{
    for (const std::string& feature : features) {
        auto& weights = m_weights[feature];
        const auto found = std::ranges::find(weights, tag, &Weight::tag);
        Weight& weight = found == weights.end() ? weights.emplace_back(Weight{tag}) : *found;
        weight.value += change;
        weight.weightedChanges += change * step;
    }
}

void Tagger::averageAndPrune(int64_t steps)
{
    const int smallest = m_weights.size() > featuresWorthPruning ? smallestKept : 1;
    for (auto& [feature, weights] : m_weights) {
        for (Weight& weight : weights) {
            weight.value = static_cast<int>(weightScale * ((weight.value * steps) - weight.weightedChanges) / steps);
        }
        std::erase_if(weights, [&](const Weight& weight) { return std::abs(weight.value) < smallest; });
    }
    std::erase_if(m_weights, [](const auto& entry) { return entry.second.empty(); });
}

Tagger Tagger::train(const std::vector<TaggedSentence>& sentences, int epochs)
{
    std::set<std::string> tagSet;
    for (const TaggedSentence& sentence : sentences) {
        tagSet.insert(sentence.tags.begin(), sentence.tags.end());
    }
    Tagger tagger;
    tagger.m_tags.assign(tagSet.begin(), tagSet.end());
    std::vector<size_t> order(sentences.size());
    std::iota(order.begin(), order.end(), 0);
    int64_t step = 1;
    for (int epoch = 0; epoch < epochs; ++epoch) {
        std::ranges::sort(order, {}, [&](size_t index) { return mixBits(mixBits(epoch) + index); });
        for (const size_t index : order) {
            Words guessed;
            for (const std::string& tag : sentences[index].tags) {
                const Words features = featuresOfNext(sentences[index].words, guessed);
                const size_t guess = tagger.bestTag(features);
                const auto truth =
                    static_cast<size_t>(std::ranges::lower_bound(tagger.m_tags, tag) - tagger.m_tags.begin());
                if (guess != truth) {
                    tagger.adjust(features, truth, 1, step);
                    tagger.adjust(features, guess, -1, step);
                }
                guessed.push_back(tagger.m_tags[guess]);
                ++step;
            }
        }
    }
    tagger.averageAndPrune(step);
    return tagger;
}

Words Tagger::tag(const Words& words) const
{
    Words tags = plainTags(words);
    const std::vector<int64_t> named = classesNamedBy(words);
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        const bool mayBeVerb = word.ends_with('s') || (index > 0 && words[index - 1] == "to");
        if (named[index] != 0 && !tags[index].starts_with("NN") && colourOf(word).empty() && !mayBeVerb) {
            tags[index] = "NN";
        } else if (index + 1 < words.size() &&
                   isPreposition(index > 0 ? words[index - 1] : "", word, words[index + 1])) {
            tags[index] = tags[index + 1] = "IN";
        }
    }
    return tags;
}

Words Tagger::plainTags(const Words& words) const
{
    Words tags;
    while (tags.size() < words.size()) {
        tags.push_back(m_tags[bestTag(featuresOfNext(words, tags))]);
    }
    return tags;
}

double Tagger::accuracy(const std::vector<TaggedSentence>& sentences) const
{
    double right = 0;
    double total = 0;
    for (const TaggedSentence& sentence : sentences) {
        const Words tags = plainTags(sentence.words);
        right += std::inner_product(tags.begin(), tags.end(), sentence.tags.begin(), 0, std::plus(), std::equal_to());
        total += static_cast<double>(tags.size());
    }
    return right / total;
}

void Tagger::save(const Path& file) const
{
    Json rows = Json::array();
    for (const auto& [feature, weights] : std::map(m_weights.begin(), m_weights.end())) {
        Json row = Json::array({feature});
        for (const Weight& weight : weights) {
            row.push_back(weight.tag);
            row.push_back(weight.value);
        }
        rows.push_back(std::move(row));
    }
    writeFileAtomically(file, toText({{"format", taggerFormat}, {"tags", m_tags}, {"weights", std::move(rows)}}));
}

Tagger Tagger::load(const Path& file)
{
    const Json json = readJsonFile(file);
    return blamingFile(file, "tagger", [&] {
        requireKnownFormat(file, json.at("format"), taggerFormat);
        Tagger tagger;
        tagger.m_tags = json.at("tags").get<Words>();
        if (tagger.m_tags.empty()) {
            throw FileError(file, "the file is damaged (it lists no tags)");
        }
        for (const Json& row : json.at("weights")) {
            auto& weights = tagger.m_weights[row.at(0)];
            for (size_t index = 1; index < row.size(); index += 2) {
                weights.push_back({row.at(index), row.at(index + 1)});
                if (weights.back().tag >= tagger.m_tags.size()) {
                    throw FileError(file, "the file is damaged (a weight has no tag)");
                }
            }
        }
        return tagger;
    });
}

} // namespace cnm::inline text
