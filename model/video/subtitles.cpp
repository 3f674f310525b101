#include "video/subtitles.h"

#include "text/photo_names.h"

#include <QString>

#include <cmath>

namespace cnm::inline video {
namespace {

/// SubRip has no escapes, and players read both <b> and {\an8} as markup.
std::string asPlainSubtitle(const std::string& text, bool isWebVtt)
{
    QString line = QString::fromStdString(text).simplified();
    return (isWebVtt ? line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
                     : line.replace('<', "‹").replace('>', "›").replace('{', '(').replace('}', ')'))
        .toStdString();
}

} // namespace

bool isSubtitleName(const Path& file)
{
    return suffixOf(file) == ".srt" || suffixOf(file) == ".vtt";
}

std::string clockTime(double seconds)
{
    const long long all = std::llround(1000 * seconds);
    return QString::asprintf("%02lld:%02lld:%02lld.%03lld", all / 3'600'000, all / 60'000 % 60, all / 1000 % 60,
                             all % 1000)
        .toStdString();
}

std::string subtitlesFor(const Path& file, const std::vector<TimedCaption>& captions)
{
    std::vector<TimedCaption> cues;
    for (const TimedCaption& caption : captions) {
        if (!cues.empty() && cues.back().text == caption.text &&
            clockTime(cues.back().end) == clockTime(caption.start)) {
            cues.back().end = caption.end;
        } else if (!caption.text.empty()) {
            cues.push_back(caption);
        }
    }
    const bool isWebVtt = suffixOf(file) == ".vtt";
    const auto stamp = [isWebVtt](double seconds) {
        std::string time = clockTime(seconds);
        time[time.size() - 4] = isWebVtt ? '.' : ',';
        return time;
    };
    std::string text = isWebVtt ? "WEBVTT\n\n" : "";
    for (int number = 1; const TimedCaption& cue : cues) {
        text += std::to_string(number++) + "\n" + stamp(cue.start) + " --> " + stamp(cue.end) + "\n" +
                asPlainSubtitle(cue.text, isWebVtt) + "\n\n";
    }
    return text;
}

} // namespace cnm::inline video
