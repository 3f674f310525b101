#include "text/vocabulary.h"

#include "trace/trace.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cnm::inline text {

Vocabulary::Vocabulary(const Words& words) : m_texts{std::string(endOfCaptionText), "<unknown>"}
{
    for (const std::string& word : words) {
        m_ids.emplace(word, size());
        m_texts.push_back(word);
    }
}

Vocabulary Vocabulary::extended(const WordCounts& counts, int minCount) const
{
    Words kept;
    for (const auto& [word, count] : counts) {
        if (count >= minCount && !m_ids.contains(word)) {
            kept.push_back(word);
        }
    }
    std::ranges::sort(kept, {}, [&](const std::string& word) { return std::pair(-counts.at(word), word); });
    kept.insert(kept.begin(), m_texts.begin() + 2, m_texts.end());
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

Words Vocabulary::texts(const std::vector<WordId>& ids) const
{
    Words result;
    std::ranges::transform(ids, std::back_inserter(result), [this](WordId word) { return text(word); });
    return result;
}

} // namespace cnm::inline text
