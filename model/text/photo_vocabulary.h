#pragma once

#include "text/lexicon_entry.h"
#include "text/vocabulary.h"

#include <optional>
#include <span>

namespace cnm::inline text {

/// The words that one photo's caption can have: the model's own, and after them the singular and the plural of each
/// name on offer. A name that the model also knows as a word takes that word's place, so every text has one id.
class PhotoVocabulary {
public:
    static constexpr int64_t formsOfName = 2;

    /// `names` has an entry for each slot, which is empty for one that is unused. `known` must outlive this.
    explicit PhotoVocabulary(const Vocabulary& known, const std::vector<LexiconEntry>& names = {});

    [[nodiscard]] int64_t size() const { return m_known->size() + std::ssize(m_forms); }
    [[nodiscard]] bool isName(WordId id) const { return id >= m_known->size(); }
    [[nodiscard]] size_t slotOf(WordId name) const { return (name - m_known->size()) / formsOfName; }
    /// A name's single words. They are empty for an unused slot, and for a plural that does not exist or is spelt like
    /// another name.
    [[nodiscard]] const Words& wordsOf(WordId name) const { return m_forms.at(name - m_known->size()).words; }

    /// The name that these single words begin with; of several, the longest.
    [[nodiscard]] std::optional<WordId> nameAtStartOf(std::span<const std::string> words) const;
    /// With each run of words that spells a name as one entry.
    [[nodiscard]] Words grouped(const Words& words) const;

    [[nodiscard]] WordId id(const std::string& entry) const;
    [[nodiscard]] const std::string& text(WordId id) const;

    /// The model writes "a" before any name, since it cannot hear one. These two turn that into "an" and back. A proper
    /// name gets "the".
    [[nodiscard]] std::vector<WordId> ids(const Words& entries) const;
    [[nodiscard]] Words texts(const std::vector<WordId>& ids) const;

    /// Of this entry, and of each name that has it as a word.
    [[nodiscard]] std::vector<WordId> idsContaining(const std::string& entry) const;

private:
    struct Form {
        std::string text;
        Words words;
        bool isProper = false;
    };

    const Vocabulary* m_known;
    std::vector<Form> m_forms;
};

} // namespace cnm::inline text
