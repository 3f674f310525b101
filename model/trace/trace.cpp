#include "trace/trace.h"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace cnm {

std::optional<Module> LayerTrace::strongestModule() const
{
    if (!modules) {
        return std::nullopt;
    }
    return static_cast<Module>(std::ranges::max_element(*modules) - modules->begin());
}

void Trace::placeIn(const std::string& photo, int photoWidth, int photoHeight)
{
    for (Region& region : regions) {
        region.box = region.box.scaled(static_cast<float>(photoWidth) / static_cast<float>(std::max(width, 1)),
                                       static_cast<float>(photoHeight) / static_cast<float>(std::max(height, 1)));
    }
    image = photo;
    width = photoWidth;
    height = photoHeight;
}

std::vector<std::string> Trace::wordTexts() const
{
    std::vector<std::string> texts;
    std::ranges::transform(words, std::back_inserter(texts), &Word::text);
    return texts;
}

std::string Trace::caption() const
{
    std::string text;
    for (const Word& word : words) {
        text += (text.empty() ? "" : " ") + word.text;
    }
    return text;
}

std::string Trace::sentence() const
{
    std::string text;
    for (const Word& word : words) {
        const bool attaches = text.empty() || word.text.starts_with('\'') || word.text == "n't";
        text += (attaches ? "" : " ") + word.text;
    }
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
        text += '.';
    }
    return text;
}

size_t Trace::detectedCount() const
{
    return static_cast<size_t>(std::ranges::count(regions, RegionKind::Detected, &Region::kind));
}

} // namespace cnm
