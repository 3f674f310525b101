#pragma once

#include "text/tokeniser.h"

#include <cstdint>
#include <unordered_map>

namespace cnm::inline text {

using WordId = int64_t;
using WordCounts = std::unordered_map<std::string, int>;

/// The words that a model knows, commonest first.
class Vocabulary {
public:
    static constexpr WordId boundary = 0; ///< Starts and ends every caption.
    static constexpr WordId unknown = 1;

    /// `words` get the ids from 2 on.
    explicit Vocabulary(const Words& words = {});

    /// These words under their old ids, and after them the new ones that were counted often enough.
    [[nodiscard]] Vocabulary extended(const WordCounts& counts, int minCount) const;

    [[nodiscard]] int64_t size() const { return std::ssize(m_texts); }
    [[nodiscard]] WordId id(const std::string& word) const;
    [[nodiscard]] std::vector<WordId> ids(const Words& words) const;
    [[nodiscard]] const std::string& text(WordId id) const { return m_texts.at(static_cast<size_t>(id)); }
    [[nodiscard]] Words texts(const std::vector<WordId>& ids) const;
    /// What the constructor was given.
    [[nodiscard]] Words words() const { return {m_texts.begin() + 2, m_texts.end()}; }

private:
    Words m_texts;
    std::unordered_map<std::string, WordId> m_ids;
};

} // namespace cnm::inline text
