#include "text/lexicon_entry.h"

#include "text/english.h"

#include <array>

namespace cnm::inline text {
namespace {

/// By LexiconEntry::Use.
constexpr std::array<std::string_view, 5> firstWords{"", "the ", "some ", "something ", "someone "};

} // namespace

LexiconEntry LexiconEntry::parse(const std::string& line)
{
    for (size_t use = 1; use < firstWords.size(); ++use) {
        if (line.starts_with(firstWords.at(use))) {
            return {line.substr(firstWords.at(use).size()), static_cast<Use>(use)};
        }
    }
    return {line};
}

std::string LexiconEntry::line() const
{
    return std::string(firstWords.at(static_cast<size_t>(use))) + text;
}

bool LexiconEntry::isColour() const
{
    return use == Use::Adjective && !colourOf(text).empty();
}

Words LexiconEntry::prompts() const
{
    const std::string opening = "a photo of ";
    if (!isColour()) {
        return {opening + (use == Use::Counted ? "a " : "") + (use == Use::Mass ? text : line()) + "."};
    }
    // The things cancel out when the colours are compared with each other.
    Words sentences;
    for (const char* thing : {"bag", "bird", "boat", "car", "chair", "cup", "dog", "door", "flower", "shirt"}) {
        sentences.push_back(opening + articleFor(text));
        sentences.back().append(" ").append(text).append(" ").append(thing).append(".");
    }
    return sentences;
}

} // namespace cnm::inline text
