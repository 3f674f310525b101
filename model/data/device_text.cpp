#include "data/device_text.h"

#include "text/unicode.h"

#include <algorithm>
#include <regex>
#include <vector>

namespace cnm::inline data {
namespace {

std::vector<std::string> alphanumericRuns(const std::string& text)
{
    static const std::regex run(R"([A-Za-z0-9\x80-\xff]{1,40})");
    return {std::sregex_token_iterator(text.begin(), text.end(), run), std::sregex_token_iterator()};
}

/// Such as "OLYMPUS DIGITAL CAMERA": words for this camera or for any, with no more than as many codes in capitals.
bool namesDevice(const std::string& text, const PhotoOrigin& origin, ptrdiff_t fewestWords)
{
    const std::vector<std::string> known = alphanumericRuns(lowerCase(origin.names) + " digital still camera dsc");
    const std::vector<std::string> words = alphanumericRuns(text);
    ptrdiff_t codes = 0;
    for (const std::string& word : words) {
        if (std::ranges::count(known, lowerCase(word)) == 0) {
            if (!isAscii(word) || std::ranges::any_of(word, [](char c) { return c >= 'a'; })) {
                return false;
            }
            ++codes;
        }
    }
    return std::ssize(words) >= fewestWords && 2 * codes <= std::ssize(words);
}

/// Such as "Created with GIMP" or "Shot on OnePlus".
bool creditsDevice(const std::string& text, const PhotoOrigin& origin)
{
    static const std::regex ofApp("(Created|Processed|Edited|Generated) (with|using) [A-Z][^.,]*([.][0-9]+)*");
    static const std::regex ofAnyone("[A-Za-z]+ (with|using|by|on) ([A-Z].*|i[A-Z].*)");
    std::smatch credit;
    return std::regex_match(text, ofApp) ||
           (std::regex_match(text, credit, ofAnyone) && namesDevice(credit[2], origin, 1));
}

} // namespace

bool isDeviceText(const std::string& text, const PhotoOrigin& origin)
{
    // It also bounds the stack that the regular expressions need.
    constexpr size_t longestLabel = 200;
    static const std::regex startOfData(R"(^(\w+=\S|\{\s*"|<\?xml))");
    static const std::regex label(R"([^a-z\x80-\xff]*|<[^<>]*>|[!-~]*[_\\][!-~]*|dcim/.*|untitled|default|image)",
                                  std::regex::icase);
    if (std::regex_search(text.substr(0, longestLabel), startOfData)) {
        return true;
    }
    if (text.size() >= longestLabel) {
        return false;
    }
    // A shooting mode or a file's name is no sentence. A word such as "Grandma" is a person's.
    static const std::regex loneWord("(?![A-Z][a-z]+[.!?]?$)[!-~]+");
    const bool isInExif = text == origin.exifDescription;
    return std::regex_match(text, label) || (isInExif && std::regex_match(text, loneWord)) ||
           namesDevice(text, origin, isInExif ? 1 : 2) || creditsDevice(text, origin);
}

} // namespace cnm::inline data
