#include "text/photo_vocabulary.h"

#include "text/english.h"

#include <algorithm>

namespace cnm::inline text {

PhotoVocabulary::PhotoVocabulary(const Vocabulary& known, const std::vector<LexiconEntry>& names)
    : m_known(&known), m_forms(formsOfName * names.size())
{
    for (size_t form = 0; form < formsOfName; ++form) {
        for (size_t slot = 0; slot < names.size(); ++slot) {
            const auto& [name, use] = names[slot];
            const std::string text = form == 0 || use != LexiconEntry::Use::Counted ? name : pluralOf(name);
            if (Words words = tokenise(text); std::ranges::find(m_forms, words, &Form::words) == m_forms.end()) {
                m_forms[(formsOfName * slot) + form] = {text, std::move(words), use == LexiconEntry::Use::Proper};
            }
        }
    }
}

std::optional<WordId> PhotoVocabulary::nameAtStartOf(std::span<const std::string> words) const
{
    std::optional<WordId> found;
    size_t longest = 0;
    for (WordId name = m_known->size(); name < size(); ++name) {
        const Words& own = wordsOf(name);
        if (own.size() > longest && own.size() <= words.size() && std::ranges::equal(own, words.first(own.size()))) {
            found = name;
            longest = own.size();
        }
    }
    return found;
}

Words PhotoVocabulary::grouped(const Words& words) const
{
    Words entries;
    for (std::span rest(words); !rest.empty();) {
        const auto name = nameAtStartOf(rest);
        entries.push_back(name ? text(*name) : rest.front());
        rest = rest.subspan(name ? wordsOf(*name).size() : 1);
    }
    return entries;
}

WordId PhotoVocabulary::id(const std::string& entry) const
{
    const Words words = singleWords({entry});
    const auto form = std::ranges::find(m_forms, words, &Form::words);
    if (form != m_forms.end()) {
        return m_known->size() + (form - m_forms.begin());
    }
    return m_known->id(words.size() == 1 ? words.front() : entry);
}

const std::string& PhotoVocabulary::text(WordId id) const
{
    return isName(id) ? m_forms.at(id - m_known->size()).text : m_known->text(id);
}

std::vector<WordId> PhotoVocabulary::ids(const Words& entries) const
{
    std::vector<WordId> result;
    for (size_t index = 0; index < entries.size(); ++index) {
        result.push_back(id(entries[index]));
        if (index > 0 && isName(result.back()) && entries[index - 1] == "an") {
            result[index - 1] = m_known->id("a");
        }
    }
    return result;
}

Words PhotoVocabulary::texts(const std::vector<WordId>& ids) const
{
    Words entries;
    for (const WordId word : ids) {
        if (isName(word) && !entries.empty() && (entries.back() == "a" || entries.back() == "an")) {
            entries.back() = m_forms[word - m_known->size()].isProper ? "the" : articleFor(text(word));
        }
        entries.push_back(text(word));
    }
    return entries;
}

/// A name takes its plural with it, or a ban on "otter" would give "an otters".
std::vector<WordId> PhotoVocabulary::idsContaining(const std::string& entry) const
{
    std::vector<WordId> found{id(entry)};
    const auto hasEntry = [&](WordId name) { return std::ranges::count(wordsOf(name), entry) > 0; };
    for (WordId name = m_known->size(); name < size(); ++name) {
        const WordId singular = name - ((name - m_known->size()) % formsOfName);
        if (name != found.front() && !wordsOf(name).empty() && (hasEntry(name) || hasEntry(singular))) {
            found.push_back(name);
        }
    }
    return found;
}

} // namespace cnm::inline text
