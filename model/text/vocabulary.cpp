#include "text/vocabulary.h"

#include "trace/trace.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cnm {

Vocabulary::Vocabulary(const Words& words) : m_texts{std::string(endOfCaptionText), "<unknown>"}
{
    for (const std::string& word : words) {
        m_ids.emplace(word, size());
        m_texts.push_back(word);
    }
}

Vocabulary Vocabulary::fromCaptions(const std::vector<Words>& captions, int minCount)
{
    std::unordered_map<std::string, int> counts;
    for (const Words& caption : captions) {
        for (const std::string& word : caption) {
            ++counts[word];
        }
    }
    Words kept;
    for (const auto& [word, count] : counts) {
        if (count >= minCount) {
            kept.push_back(word);
        }
    }
    std::ranges::sort(kept, {}, [&](const std::string& word) { return std::pair(-counts[word], word); });
    return Vocabulary(kept);
}

WordId Vocabulary::id(const std::string& word) const
{
    const auto found = m_ids.find(word);
    return found == m_ids.end() ? unknown : found->second;
}

std::vector<WordId> Vocabulary::ids(const Words& words) const
{
    std::vector<WordId> result;
    std::ranges::transform(words, std::back_inserter(result), [this](const std::string& word) { return id(word); });
    return result;
}

} // namespace cnm
