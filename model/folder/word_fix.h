#pragma once

#include "folder/journal.h"

#include <QString>

/// Putting one word of a caption right. The caption is text as a person sees it, and the trace is of its words.
namespace cnm::inline folder {

struct TextSpan {
    qsizetype start = 0;
    qsizetype end = 0;

    bool operator==(const TextSpan&) const = default;
};

/// Where each of the trace's words stands.
std::vector<TextSpan> spansIn(const QString& caption, const Trace& trace);

/// An "a" or "an" before the span is made to suit the replacement, and a capital at the start stays.
QString replacedIn(const QString& caption, TextSpan span, const QString& replacement);

/// Whether two regions show the same thing, by the names that match them best.
bool showSameThing(const std::vector<std::string>& matches, const std::vector<std::string>& otherMatches);

/// For each word, the names that were typed for the same thing in other photos. A name goes to one noun only.
std::vector<std::vector<std::string>> typedNamesFor(const Trace& trace, const std::vector<PhotoRecord>& records);

/// Nothing unless that word is a noun whose region has names.
std::optional<TypedName> typedNameOf(const Trace& trace, size_t word, const std::string& text);

struct WordOrder {
    std::vector<int> words;
    size_t marked = 0; ///< So many of the first are doubtful, or have a typed name on offer.
};

/// The marked words, nouns and the most doubtful first, and then the other nouns, adjectives and verbs. A word that a
/// person has written or approved gets no mark.
WordOrder wordsToCheck(const Trace& trace, const std::vector<std::vector<std::string>>& typedNames,
                       const PhotoRecord& record);

struct WordChoice {
    enum class Source : uint8_t { Typed, Name, Candidate, Ending };

    std::string text; ///< For an ending, the last word that stays.
    Source source = Source::Candidate;
};

/// What could stand in this word's place, likeliest first, and without two that mean the same.
std::vector<WordChoice> choicesFor(const Trace& trace, size_t word, const std::vector<std::string>& typedNames);

/// The last noun before this word's phrase, on which the caption could end.
std::optional<size_t> nounToEndOn(const Trace& trace, size_t word);

/// For a caption that begins so, and ends there if `beginning` has a full stop.
Edits editsToContinue(const QString& beginning);

/// `beginning` as it was typed, and then what follows its words in `caption`, which is a model's.
std::string continued(const QString& beginning, const std::string& caption);

/// The trace's caption as a sentence, with the capitals and the punctuation of `original` as far as it has the same
/// words.
std::string inSpellingOf(const QString& original, const Trace& trace);

} // namespace cnm::inline folder
