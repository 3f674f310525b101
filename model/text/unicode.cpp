#include "text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

namespace cnm::inline text {
namespace {

using Character = utf8proc_int32_t;

const utf8proc_uint8_t* bytesOf(std::string_view text)
{
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The character is negative for a byte that is not UTF-8.
std::pair<Character, std::string_view> firstOf(std::string_view text)
{
    Character character = -1;
    const auto length = utf8proc_iterate(bytesOf(text), std::ssize(text), &character);
    return {character, text.substr(0, std::max<utf8proc_ssize_t>(length, 1))};
}

/// `replace` gets each character and the text after it, and returns a negative number to leave it out.
std::string mapped(std::string_view text, const auto& replace)
{
    std::string result;
    while (!text.empty()) {
        const auto [character, bytes] = firstOf(text);
        text.remove_prefix(bytes.size());
        if (character < 0) {
            result += bytes;
        } else if (const Character other = replace(character, text); other >= 0) {
            std::array<utf8proc_uint8_t, 4> encoded{};
            result.append(encoded.begin(), encoded.begin() + utf8proc_encode_char(other, encoded.data()));
        }
    }
    return result;
}

bool isOfCategories(Character character, utf8proc_category_t first, utf8proc_category_t last)
{
    return character >= 0 && utf8proc_category(character) >= first && utf8proc_category(character) <= last;
}

bool isLetter(Character character)
{
    return isOfCategories(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

bool isOfUnspacedScript(Character character)
{
    // Thai and Lao, Myanmar, Khmer, kana, and the blocks of Chinese characters.
    constexpr std::array<std::pair<Character, Character>, 7> blocks{{{0x0E00, 0x0EFF},
                                                                     {0x1000, 0x109F},
                                                                     {0x1780, 0x17FF},
                                                                     {0x3040, 0x30FF},
                                                                     {0x3400, 0x9FFF},
                                                                     {0xF900, 0xFAFF},
                                                                     {0x20000, 0x3FFFF}}};
    return std::ranges::any_of(
        blocks, [&](const auto& block) { return character >= block.first && character <= block.second; });
}

std::string inNormalForm(std::string_view text, utf8proc_option_t form)
{
    utf8proc_uint8_t* made = nullptr;
    const auto length = isAscii(text) ? -1 : utf8proc_map(bytesOf(text), std::ssize(text), &made, form);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(made, std::free);
    return length < 0 ? std::string(text) : std::string(made, made + length);
}

} // namespace

bool isAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string withEachLetter(std::string_view text, const std::function<std::string(char32_t, std::string_view)>& replace)
{
    std::string result;
    while (!text.empty()) {
        const auto [character, bytes] = firstOf(text);
        text.remove_prefix(bytes.size());
        result += character < 0 ? replace(U'\uFFFD', "\uFFFD") : replace(character, bytes);
    }
    return result;
}

std::string composed(std::string_view text)
{
    return inNormalForm(text, UTF8PROC_COMPOSE);
}

std::string decomposed(std::string_view text)
{
    return inNormalForm(text, UTF8PROC_DECOMPOSE);
}

std::string lowerCase(std::string_view text)
{
    if (isAscii(text)) {
        std::string lower(text);
        std::ranges::transform(lower, lower.begin(),
                               [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
        return lower;
    }
    return mapped(composed(text), [](Character character, std::string_view rest) {
        const bool endsInSigma = character == U'Σ' && (rest.empty() || !isLetter(firstOf(rest).first));
        return endsInSigma ? static_cast<Character>(U'ς') : utf8proc_tolower(character);
    });
}

std::string withPlainPunctuation(std::string_view text)
{
    if (isAscii(text)) {
        return std::string(text);
    }
    return mapped(text, [](Character character, std::string_view /*rest*/) -> Character {
        const auto isAnyOf = [character](std::u32string_view marks) {
            return marks.find(static_cast<char32_t>(character)) != std::u32string_view::npos;
        };
        if (isAnyOf(U"’‘")) {
            return '\'';
        }
        if (isAnyOf(U"\u2010\u2011")) {
            return '-';
        }
        if (isAnyOf(U"\u00AD\u200E\u200F\uFEFF")) { // Invisible, also within a word.
            return -1;
        }
        const bool partsWords = isAnyOf(U"\u200B") ||
                                isOfCategories(character, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO) ||
                                isOfCategories(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_CC);
        return character >= 0x80 && partsWords ? ' ' : character;
    });
}

std::string spellingKey(std::string_view name)
{
    std::istringstream words(mapped(lowerCase(name), [](Character character, std::string_view /*rest*/) {
        return isOfCategories(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP) ? ' ' : character;
    }));
    std::string key;
    for (std::string word; words >> word;) {
        key.append(key.empty() ? "" : " ").append(word);
    }
    if (!key.empty() && key.find_first_not_of("0123456789") == std::string::npos) {
        key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
    }
    return key;
}

UnspacedLetters countUnspacedLetters(std::string_view text)
{
    UnspacedLetters letters;
    for (bool isInRun = false; !text.empty();) {
        const auto [character, bytes] = firstOf(text);
        text.remove_prefix(bytes.size());
        if (isOfUnspacedScript(character)) {
            letters.runs += isInRun ? 0 : 1;
            ++letters.count;
            isInRun = true;
        } else {
            letters.otherLetters += isLetter(character) ? 1 : 0;
            isInRun = isInRun && !isOfCategories(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
        }
    }
    return letters;
}

} // namespace cnm::inline text
