#include "metrics/captions/caption_patterns.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/resources.h"
#include "stats/distributions.h"

#include <cmath>
#include <set>

namespace cnm::inline metrics {
namespace {

constexpr int ratesFormat = 1;
constexpr int lowestPerMille = 50;
constexpr size_t fewestPairs = 3;

/// Nouns, adjectives and verbs, without the forms of "be" and "have".
std::set<std::string> contentWords(const Words& words, const Words& tags)
{
    static const std::set<std::string> auxiliaries{"is", "are", "has", "have", "'s", "be", "being", "been"};
    std::set<std::string> content;
    for (size_t index = 0; index < std::min(words.size(), tags.size()); ++index) {
        const std::string& tag = tags[index];
        if ((tag.starts_with("NN") || tag.starts_with("JJ") || tag.starts_with("VB")) &&
            !auxiliaries.contains(words[index])) {
            content.insert(words[index]);
        }
    }
    return content;
}

/// [given][other]: the captions that have both. A word with itself gives all that have it.
using PairIndex = std::map<std::string, std::map<std::string, std::vector<size_t>>>;

void addPairs(PairIndex& index, size_t caption, const std::set<std::string>& words)
{
    for (const std::string& given : words) {
        for (const std::string& other : words) {
            index[given][other].push_back(caption);
        }
    }
}

std::vector<OverusedPair> overused(const PairIndex& index, const PairRates& people, size_t most)
{
    std::multimap<double, OverusedPair, std::greater<>> byExcess;
    for (const auto& [given, others] : index) {
        const auto count = static_cast<double>(others.at(given).size());
        for (const auto& [other, captions] : others) {
            const auto expected = people.rate(given, other);
            const double rate = static_cast<double>(captions.size()) / count;
            if (other == given || captions.size() < fewestPairs || !expected) {
                continue;
            }
            // By the interval, so that three captions out of three do not outrank fifty out of sixty.
            if (const double excess = wilsonInterval(rate, count).low - *expected; excess > 0) {
                byExcess.emplace(excess, OverusedPair{given, other, captions, rate, *expected});
            }
        }
    }
    std::vector<OverusedPair> pairs;
    for (auto found = byExcess.begin(); found != byExcess.end() && pairs.size() < most; ++found) {
        pairs.push_back(found->second);
    }
    return pairs;
}

std::vector<Pattern> commonest(const std::map<std::string, std::vector<size_t>>& captionsByText, size_t most)
{
    std::vector<Pattern> patterns;
    patterns.reserve(captionsByText.size());
    for (const auto& [text, captions] : captionsByText) {
        patterns.push_back({text, captions});
    }
    std::ranges::stable_sort(patterns, std::greater(), [](const Pattern& one) { return one.captions.size(); });
    patterns.resize(std::min(patterns.size(), most));
    return patterns;
}

} // namespace

PairRates PairRates::count(const std::vector<Words>& captions, const Tagger& tagger, int minCount)
{
    PairIndex index;
    for (size_t caption = 0; caption < captions.size(); ++caption) {
        addPairs(index, caption, contentWords(captions[caption], tagger.tag(captions[caption])));
    }
    PairRates rates;
    for (const auto& [given, others] : index) {
        const auto total = std::ssize(others.at(given));
        if (total < minCount) {
            continue;
        }
        auto& kept = rates.m_perMille[given];
        for (const auto& [other, both] : others) {
            if (const auto perMille = 1000 * std::ssize(both) / total; other != given && perMille > lowestPerMille) {
                kept[other] = static_cast<int>(perMille);
            }
        }
    }
    return rates;
}

PairRates PairRates::load(const Path& file)
{
    const Json json = readJsonFile(file);
    return blamingFile(file, "table of word pairs", [&] {
        requireKnownFormat(file, json.at("format"), ratesFormat);
        PairRates rates;
        json.at("per_mille").get_to(rates.m_perMille);
        return rates;
    });
}

void PairRates::save(const Path& file) const
{
    writeFileAtomically(file, toText({{"format", ratesFormat}, {"per_mille", m_perMille}}) + "\n");
}

std::optional<double> PairRates::rate(const std::string& given, const std::string& other) const
{
    const auto others = m_perMille.find(given);
    if (others == m_perMille.end() || !m_perMille.contains(other)) {
        return std::nullopt;
    }
    const auto found = others->second.find(other);
    return (found == others->second.end() ? lowestPerMille : found->second) / 1000.0;
}

CaptionPatterns findPatterns(const std::vector<PatternedCaption>& captions, const PairRates& people, size_t most)
{
    std::map<std::string, std::vector<size_t>> layouts;
    std::map<Module, std::map<std::string, std::vector<size_t>>> words;
    for (const Module module : paperModules) {
        words[module] = {};
    }
    PairIndex pairs;
    for (size_t index = 0; index < captions.size(); ++index) {
        const PatternedCaption& caption = captions[index];
        addPairs(pairs, index, contentWords(caption.words, caption.tags));
        if (caption.layout.empty() || caption.layout.size() != caption.words.size()) {
            continue;
        }
        layouts[layoutLetters(caption.layout)].push_back(index);
        for (size_t word = 0; word < caption.words.size(); ++word) {
            auto& users = words[caption.layout[word]][caption.words[word]];
            if (users.empty() || users.back() != index) {
                users.push_back(index);
            }
        }
    }
    CaptionPatterns patterns{.layouts = commonest(layouts, most), .pairs = overused(pairs, people, most)};
    for (const auto& [module, users] : words) {
        patterns.words[module] = commonest(users, most);
    }
    return patterns;
}

Path shippedPairRates()
{
    return resourceFolder() / "word-pairs.json";
}

} // namespace cnm::inline metrics
