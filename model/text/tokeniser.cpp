#include "text/tokeniser.h"

#include "text/foreign_text.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace cnm::inline text {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// Bytes of UTF-8 sequences count as letters.
bool isWordCharacter(char c)
{
    return (c >= 'a' && c <= 'z') || isDigit(c) || static_cast<unsigned char>(c) >= 0x80;
}

bool joins(char before, char mark, char after)
{
    if (mark == ',' || mark == ':') {
        return isDigit(before) && isDigit(after);
    }
    return std::string_view("-/'._").find(mark) != std::string_view::npos && isWordCharacter(after);
}

constexpr std::array<std::string_view, 7> clitics{"'s", "n't", "'re", "'ve", "'ll", "'m", "'d"};

void addWord(std::string_view word, Words& words)
{
    const auto* clitic = std::ranges::find_if(
        clitics, [word](std::string_view ending) { return word.size() > ending.size() && word.ends_with(ending); });
    if (clitic == clitics.end()) {
        words.emplace_back(word);
    } else {
        words.emplace_back(word.substr(0, word.size() - clitic->size()));
        words.emplace_back(*clitic);
    }
}

/// Never empty. A mark such as <unknown> stays as it is.
Words wordsOfEntry(const std::string& entry)
{
    const bool isPlain =
        entry.starts_with('<') || std::ranges::all_of(entry, [](char c) { return c >= 'a' && c <= 'z'; });
    const Words words = isPlain ? Words() : tokenise(entry);
    return words.empty() ? Words{entry} : words;
}

} // namespace

std::string joinWords(const Words& words)
{
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : " ") + word;
    }
    return text;
}

Words tokenise(std::string_view caption)
{
    // The padding lets the loop look two characters ahead.
    const std::string text = withPlainPunctuation(withoutMarkers(lowerCase(caption))) + "  ";
    Words words;
    for (size_t begin = 0; begin + 2 < text.size();) {
        size_t end = begin + 1;
        if (isWordCharacter(text[begin])) {
            while (isWordCharacter(text[end]) || joins(text[end - 1], text[end], text[end + 1])) {
                ++end;
            }
            addWord(std::string_view(text).substr(begin, end - begin), words);
        } else if (text.compare(begin, 2, "'s") == 0 && !isWordCharacter(text[begin + 2])) {
            words.push_back(text.substr(begin, 2)); // Text that is already tokenised stays as it is.
            ++end;
        } else if (std::string_view("%$#&").find(text[begin]) != std::string_view::npos) {
            words.emplace_back(1, text[begin]);
        }
        begin = end;
    }
    return words;
}

bool hasClitic(std::string_view word)
{
    Words parts;
    addWord(word, parts);
    return parts.size() > 1;
}

Words singleWords(const Words& entries)
{
    Words words;
    for (const std::string& entry : entries) {
        std::ranges::move(wordsOfEntry(entry), std::back_inserter(words));
    }
    return words;
}

Words headWords(const Words& entries)
{
    Words heads;
    std::ranges::transform(entries, std::back_inserter(heads),
                           [](const std::string& entry) { return wordsOfEntry(entry).back(); });
    return heads;
}

std::vector<Words> tokeniseAll(const std::vector<std::string>& captions)
{
    std::vector<Words> result;
    std::ranges::transform(captions, std::back_inserter(result), tokenise);
    return result;
}

} // namespace cnm::inline text
