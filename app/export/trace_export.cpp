#include "export/trace_export.h"

#include "base/files.h"
#include "export/animation.h"
#include "export/figure_files.h"
#include "export/figures/animation_stage.h"
#include "export/figures/panel_figures.h"
#include "export/html_replay.h"
#include "export/model_names.h"
#include "export/saved_trace.h"
#include "text/photo_names.h"
#include "trace/trace_json.h"

namespace cnm::inline exports {
namespace {

constexpr int comparisonWidth = 1200;
constexpr int swapHeight = 680;

Animation comparisonOf(const TraceExport& what)
{
    const double shape = what.options.shape();
    const bool isSwap = what.style == FigureStyle::Swap;
    const int useful = isSwap ? swapHeight : ComparisonPainter::usefulHeight(what.compared, comparisonWidth);
    const QSize area(
        comparisonWidth,
        shape > 0 ? std::clamp(qRound(comparisonWidth / shape) - figureMargin, std::min(400, useful), useful) : useful);
    const ComparisonPainter comparison(what.compared, what.baseline, area, what.options.hasNarration);
    const QSize size = area + (2 * QSize(figureMargin, figureMargin));
    const auto figureAt = [=, theme = Theme(studioPalette(what.isDark)),
                           wanted = what.options.size](const TraceFrame& moment) {
        const auto paint = [=](QPainter& painter) {
            painter.fillRect(QRect({}, size), theme.surface);
            painter.save();
            painter.translate(figureMargin, figureMargin);
            if (isSwap) {
                SwapPainter(comparison.captions(), area, moment.word).paint(painter, theme);
            } else {
                comparison.paint(painter, theme, moment);
            }
            painter.restore();
        };
        return framed({size, paint}, wanted, theme);
    };
    return {{.trace = tableOf(what).timeline(), .word = what.frame.word}, figureAt};
}

Animation animationOf(const TraceExport& what)
{
    if (!what.compared.empty()) {
        return comparisonOf(what);
    }
    FigureOptions options = what.options;
    if (what.style == FigureStyle::Overview) {
        options.hasDiagram = options.hasCandidates = true;
    }
    const AnimationStage stage(what.frame, what.photo, Theme(studioPalette(what.isDark)), options);
    return {what.frame, [stage](const TraceFrame& moment) { return stage.figureAt(moment); }};
}

std::string bytesOf(const TraceExport& what, const std::string& suffix)
{
    if (suffix == ".json") {
        Trace trace = withoutFolders(*what.frame.trace);
        trace.photo = jpegBase64(what.photo);
        return traceToJson(trace) + "\n";
    }
    if (suffix == ".html") {
        return htmlReplay(what.frame, what.photo, Theme(studioPalette(what.isDark)), what.options);
    }
    const double scale = what.options.size.isValid() ? 1 : 2;
    if (suffix == ".gif" || suffix == ".mp4") {
        return suffix == ".gif" ? animationToGif(animationOf(what)) : animationToMp4(animationOf(what), scale);
    }
    if (suffix == ".png") {
        return encoded(figureToImage(stillOf(what), scale), "png").toStdString();
    }
    return (suffix == ".svg" ? figureToSvg : figureToPdf)(
        stillOf(what),
        titleOfFigure(*(what.compared.empty() ? what.frame.trace : what.compared.at(what.baseline).trace)));
}

} // namespace

AlignedCaptions tableOf(const TraceExport& what)
{
    return what.style == FigureStyle::Swap ? SwapPainter(what.compared, {1, 1}).table()
                                           : AlignedCaptions(what.compared, what.baseline, {}, 0);
}

Figure stillOf(const TraceExport& what)
{
    if (!what.compared.empty() && what.style == FigureStyle::Modules) {
        return stripsFigure(what.compared, Theme(studioPalette(what.isDark)), what.options);
    }
    if (what.compared.empty() && what.style < FigureStyle::Word) {
        return (what.style == FigureStyle::Modules ? modulesFigure : relationsFigure)(
            what.frame, what.photo, Theme(studioPalette(what.isDark)), what.options);
    }
    const Animation animation = animationOf(what);
    return animation.figureAt(animation.frame.at(animation.frame.word));
}

void requireExportName(const Path& file, bool isComparison)
{
    const std::string suffix = suffixOf(file);
    const bool isPicture = std::ranges::count(std::array{".svg", ".pdf", ".png", ".gif", ".mp4"}, suffix) > 0;
    if (isComparison && !isPicture) {
        throw FileError(file, "the name of a comparison must end in .svg, .pdf, .png, .gif or .mp4");
    }
    if (!isPicture && suffix != ".html" && suffix != ".json") {
        throw FileError(file, "the name must end in .svg, .pdf, .png, .gif, .mp4, .html or .json");
    }
}

void exportTrace(const Path& file, const TraceExport& what)
{
    requireExportName(file, !what.compared.empty());
    std::string bytes;
    try {
        bytes = bytesOf(what, suffixOf(file));
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
    writeFileAtomically(file, bytes);
}

} // namespace cnm::inline exports
