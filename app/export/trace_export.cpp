#include "export/trace_export.h"

#include "base/files.h"
#include "export/animation.h"
#include "export/figure_files.h"
#include "export/html_replay.h"
#include "export/saved_trace.h"
#include "text/photo_names.h"
#include "trace/trace_json.h"

namespace cnm::inline exports {
namespace {

Figure stillOf(const TraceExport& what, const Theme& theme)
{
    if (what.style == FigureStyle::Word) {
        const AnimationStage stage(what.frame, what.photo, theme);
        return {stage.size(),
                [stage, moment = what.frame.at(what.frame.word)](QPainter& painter) { stage.paint(painter, moment); }};
    }
    return (what.style == FigureStyle::Modules ? modulesFigure : relationsFigure)(what.frame, what.photo, theme);
}

std::string bytesOf(const TraceExport& what, const std::string& suffix)
{
    const Theme theme(studioPalette(what.isDark));
    if (suffix == ".json") {
        Trace trace = *what.frame.trace;
        trace.image = Path(trace.image).filename(); // Its folders may hold the user's name.
        trace.place.clear();
        trace.photo = jpegBase64(what.photo);
        return traceToJson(trace) + "\n";
    }
    if (suffix == ".html") {
        return htmlReplay(what.frame, what.photo, theme);
    }
    if (suffix == ".gif" || suffix == ".mp4") {
        return (suffix == ".gif" ? animationToGif : animationToMp4)({what.frame, what.photo, theme}, what.frame);
    }
    if (suffix == ".png") {
        return encoded(figureToImage(stillOf(what, theme), 2), "png").toStdString();
    }
    return (suffix == ".svg" ? figureToSvg : figureToPdf)(stillOf(what, theme), qText(what.frame.trace->sentence()));
}

} // namespace

void requireExportName(const Path& file)
{
    if (std::ranges::count(std::array{".svg", ".pdf", ".png", ".gif", ".mp4", ".html", ".json"}, suffixOf(file)) == 0) {
        throw FileError(file, "the name must end in .svg, .pdf, .png, .gif, .mp4, .html or .json");
    }
}

void exportTrace(const Path& file, const TraceExport& what)
{
    requireExportName(file);
    std::string bytes;
    try {
        bytes = bytesOf(what, suffixOf(file));
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
    writeFileAtomically(file, bytes);
}

} // namespace cnm::inline exports
