#include "text/foreign_text.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/limits.h"
#include "text/tokeniser.h"

#include <optional>

namespace cnm::inline text {
namespace {

constexpr std::array<std::string_view, 18> markers{
    "<start>", "<end>", "<pad>", "<sos>", "<bos>", "<eos>",         "<s>",        "</s>",     "<null>",
    "[cls]",   "[sep]", "[pad]", "[bos]", "[eos]", "<|endoftext|>", "<|im_end|>", "startseq", "endseq"};

/// Takes a string as Python prints it from the front of `rest`.
std::optional<std::string> takeQuoted(std::string_view& rest)
{
    if (!rest.starts_with('\'') && !rest.starts_with('"')) {
        return std::nullopt;
    }
    std::string text;
    for (size_t at = 1; at < rest.size(); ++at) {
        if (rest[at] == rest.front()) {
            rest.remove_prefix(at + 1);
            return text;
        }
        if (rest[at] != '\\' || at + 1 == rest.size()) {
            text += rest[at];
            continue;
        }
        // Python escapes only quotation marks, backslashes and what cannot be seen.
        const char escaped = rest[++at];
        text += std::string_view("nrtxu").find(escaped) == std::string_view::npos ? escaped : ' ';
        at += escaped == 'x' ? 2 : 0;
        at += escaped == 'u' ? 4 : 0;
    }
    return std::nullopt;
}

std::optional<Words> itemsOfList(std::string_view text)
{
    if (!(text.starts_with('[') && text.ends_with(']')) && !(text.starts_with("('") && text.ends_with(')'))) {
        return std::nullopt;
    }
    Words items;
    for (std::string_view rest = text.substr(1, text.size() - 2);;) {
        rest.remove_prefix(std::min(rest.find_first_not_of(", \r\n"), rest.size())); // NumPy prints no commas.
        if (rest.empty()) {
            break;
        }
        const std::string_view before = rest;
        const auto item = takeQuoted(rest);
        if (!item) {
            return std::nullopt;
        }
        const Json json = Json::parse(before.substr(0, before.size() - rest.size()), nullptr, false);
        items.push_back(json.is_string() ? json.get<std::string>() : *item);
    }
    return items;
}

} // namespace

std::string withoutMarkers(std::string text)
{
    if (text.find_first_of("<[qQ") == std::string::npos) {
        return text;
    }
    const auto isAlike = [](unsigned char letter, char lower) { return std::tolower(letter) == lower; };
    std::string kept;
    for (std::string_view rest = text; !rest.empty();) {
        if (const size_t end = rest.starts_with("\x1B[") ? rest.find_first_not_of("0123456789;", 2) : 0;
            end < rest.size() && end > 0 && rest[end] == 'm') {
            rest.remove_prefix(end + 1);
            continue;
        }
        const auto* marker = std::ranges::find_if(markers, [&](std::string_view one) {
            const bool standsAlone = one.back() != 'q' || rest.size() <= one.size() || rest[one.size()] == ' ';
            return std::ranges::equal(rest.substr(0, one.size()), one, isAlike) && standsAlone;
        });
        kept += marker == markers.end() ? rest.front() : ' ';
        rest.remove_prefix(marker == markers.end() ? 1 : marker->size());
    }
    return kept == text ? text : trimmed(kept);
}

std::vector<std::string> captionsInCell(const std::string& cell)
{
    if (cell.size() > limits::captionBytes) {
        throw Error("its caption is longer than the limit of " + limits::captionBytes.text());
    }
    const std::string text = trimmed(cell);
    auto items = itemsOfList(text);
    if (!items) {
        const auto startsSo = [&](const char* start) { return text.starts_with(start); };
        if (std::ranges::any_of(std::array{"{'", "{\"", "[{", "[[", "['"}, startsSo)) {
            throw Error("it holds a program's data in place of a caption, so save just the caption's text");
        }
        return {withoutMarkers(cell)};
    }
    const auto isOneWord = [](const std::string& item) { return isAscii(item) && item.find(' ') == std::string::npos; };
    if (std::ranges::all_of(*items, isOneWord)) { // The words of one caption.
        return {withoutMarkers(joinWords(*items))};
    }
    std::ranges::transform(*items, items->begin(), withoutMarkers);
    return *items;
}

void WordSpacingCheck::add(const std::string& caption)
{
    constexpr size_t longestWord = 12; // Thai has spaces between its clauses.
    ++m_captions;
    if (isAscii(caption)) {
        return;
    }
    if (const UnspacedLetters letters = countUnspacedLetters(caption); letters.count > letters.otherLetters) {
        ++m_inSuchScripts;
        if (letters.runs == 1 || letters.count > longestWord * letters.runs) {
            m_example = ++m_unspaced == 1 ? caption : m_example;
        }
    }
}

void WordSpacingCheck::requireSpaced(const Path& file) const
{
    if (2 * m_unspaced > m_inSuchScripts && 100 * m_unspaced >= m_captions) {
        throw FileError(file, "its captions are in a script without spaces between the words, as in \"" + m_example +
                                  "\", so each would count as a single word. Put spaces between the words first, with "
                                  "a word segmenter for that language.");
    }
}

} // namespace cnm::inline text
