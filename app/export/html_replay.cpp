#include "export/html_replay.h"

#include "base/json/json.h"
#include "export/figure_files.h"
#include "export/figures/animation_stage.h"
#include "export/model_names.h"
#include "export/saved_trace.h"
#include "widgets/painters/narration.h"

namespace cnm::inline exports {

std::string htmlReplay(const TraceFrame& frame, const QImage& photo, const Theme& theme, const FigureOptions& options)
{
    const AnimationStage stage(frame, photo, theme, options);
    const auto inPercent = [size = QSizeF(stage.size()) / 100](const QRectF& rect) {
        return Json{rect.x() / size.width(), rect.y() / size.height(), rect.width() / size.width(),
                    rect.height() / size.height()};
    };
    Json words = Json::array();
    for (int index = 0; index < frame.wordCount(); ++index) {
        const TraceFrame moment = frame.at(index);
        const std::string overlay =
            figureToSvg({stage.size(), [&](QPainter& painter) { stage.paintOverlay(painter, moment); }}, {});
        words.push_back({{"text", frame.wordAt(index).text},
                         {"narration", narrate(moment).toStdString()},
                         {"place", inPercent(stage.wordRect(index))},
                         {"svg", QByteArray::fromStdString(overlay).toBase64().toStdString()}});
    }
    const Json replay{{"size", {stage.size().width(), stage.size().height()}},
                      {"photo", jpegBase64(photo)},
                      {"place", inPercent(stage.photoRect())},
                      {"milliseconds", wordMilliseconds},
                      {"words", words}};
    return filledPage(
        "replay.html",
        {{"TITLE", titleOfFigure(*frame.trace).toHtmlEscaped().toStdString()},
         {"MODEL", titlesOfTraces({frame.trace}).front().replace("\n", " · ").toHtmlEscaped().toStdString()},
         {"SURFACE", theme.surface.name().toStdString()},
         {"TEXT", theme.text.name().toStdString()},
         {"REPLAY", forScript(toText(replay))}});
}

} // namespace cnm::inline exports
