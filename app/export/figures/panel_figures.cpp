#include "export/figures/panel_figures.h"

#include "base/error.h"
#include "widgets/painters/caption_painter.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

#include <numeric>

namespace cnm::inline exports {
namespace {

constexpr int headingHeight = 48;

void paintHeading(QPainter& painter, const Theme& theme, const TraceFrame& frame, int width)
{
    QFont font;
    font.setHintingPreference(QFont::PreferNoHinting); // The widths that a viewer of vector files will use.
    const auto widthAt = [&](int pixels) {
        return QFontMetricsF(sizedFont(font, pixels, QFont::DemiBold)).horizontalAdvance(qText(frame.trace->caption()));
    };
    int pixels = 24;
    while (pixels > 6 && widthAt(pixels) > width - (2 * figureMargin)) {
        --pixels;
    }
    painter.setFont(sizedFont(font, pixels, QFont::DemiBold));
    QPointF pen((width - widthAt(pixels)) / 2, figureMargin + 24);
    for (int word = 0; word < frame.wordCount(); ++word) {
        const QString text = qText(frame.wordAt(word).text);
        painter.setPen(theme.of(frame.layerAt(word).speakingModule()));
        painter.drawText(pen, text);
        pen.rx() += QFontMetricsF(painter.font()).horizontalAdvance(text + " ");
    }
}

struct Panels {
    std::vector<int> words;
    QSize room; ///< For each photo.
    int mostColumns = 0;
    int footHeight = 0;
    std::function<void(QPainter&, const TraceFrame&, const QRectF& photo, const QRectF& foot)> paint;
};

Figure panelFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme, const Panels& panels,
                   const FigureOptions& options)
{
    const int count = static_cast<int>(panels.words.size());
    const int top = headingHeight + figureMargin + (frame.trace->edits == Edits() ? 0 : whatIfHeight);
    const QSize shown = photo.size().scaled(panels.room, Qt::KeepAspectRatio).expandedTo({1, 1});
    const QSize cell(panels.room.width() + figureMargin, shown.height() + panels.footHeight + figureMargin);
    const auto columnsFor = [count](int rows) { return (count + rows - 1) / rows; };
    const auto sizeFor = [&](int rows) {
        return QSize(std::max(560, (columnsFor(rows) * cell.width()) + figureMargin), (rows * cell.height()) + top);
    };
    int rows = (count + panels.mostColumns - 1) / panels.mostColumns;
    const auto zoomFor = [&](int other) {
        return fittedIn(sizeFor(other), QRect({}, options.size)).width() / sizeFor(other).width();
    };
    for (int other = 1; options.size.isValid() && other <= count; ++other) {
        rows = zoomFor(other) > zoomFor(rows) ? other : rows;
    }
    const auto paint = [=, columns = columnsFor(rows), size = sizeFor(rows),
                        picture = sampledFor(photo, shown)](QPainter& painter) {
        painter.fillRect(QRect({}, size), theme.surface);
        paintHeading(painter, theme, frame, size.width());
        paintWhatIf(painter, theme, *frame.trace,
                    QRect(figureMargin, headingHeight + 4, size.width() - (2 * figureMargin), whatIfHeight));
        for (int index = 0; index < count; ++index) {
            const int row = index / columns;
            const QPointF corner(((size.width() - (columns * cell.width()) + figureMargin) / 2.0) +
                                     ((index % columns) * cell.width()),
                                 top + (row * cell.height()));
            const QRectF place(corner + QPointF((panels.room.width() - shown.width()) / 2.0, 0), shown);
            drawPhoto(painter, place, picture);
            panels.paint(painter, frame.at(panels.words[index]), place,
                         {corner.x(), place.bottom() + 4, 1.0 * panels.room.width(), panels.footHeight - 4.0});
        }
    };
    return framed({sizeFor(rows), paint}, options.size, theme);
}

void paintWordFoot(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& foot)
{
    const LayerTrace& layer = frame.layerAt(frame.word);
    const auto strongest = layer.strongestModule();
    setInk(painter, theme.of(layer.speakingModule()), 18, QFont::DemiBold);
    painter.drawText(foot, Qt::AlignHCenter, qText(frame.wordAt(frame.word).text));
    QStringList lines;
    const QRectF bar(foot.left(), foot.top() + 26, foot.width(), 7);
    if (strongest) {
        paintWeightsBar(painter, theme, layer.modules, bar);
        lines << moduleTitle(*strongest) + " " + percent(layer.modules.at(*strongest));
    } else if (layer.speakingModule() != Module::Grid) {
        painter.fillRect(bar, theme.of(layer.speakingModule()));
        lines << moduleTitle(layer.speakingModule());
    }
    if (const WordAttention attended = highlightAt(frame, frame.word); !attended.weights.empty()) {
        lines << regionLabel(*frame.trace, attended, attended.strongestRegion());
    }
    painter.setFont(sizedFont(QFont(), 11));
    painter.drawText(foot.adjusted(0, 37, 0, 0), Qt::TextWordWrap | Qt::AlignHCenter, lines.join('\n'));
}

Panels panelsOfEveryWord(const TraceFrame& frame, const Theme& theme, int side, int mostColumns)
{
    Panels panels{std::vector<int>(frame.wordCount()), {side, side}, mostColumns, 82};
    std::iota(panels.words.begin(), panels.words.end(), 0);
    panels.paint = [theme](QPainter& painter, const TraceFrame& moment, const QRectF& place, const QRectF& foot) {
        paintAttentionAlone(painter, moment, place);
        paintWordFoot(painter, theme, moment, foot);
    };
    return panels;
}

} // namespace

Figure modulesFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme, const FigureOptions& options)
{
    return panelFigure(frame, photo, theme, panelsOfEveryWord(frame, theme, 180, 6), options);
}

Figure stripsFigure(const std::vector<ComparedCaption>& captions, const Theme& theme, const FigureOptions& options)
{
    constexpr int titleHeight = 28;
    std::vector<std::pair<QString, Figure>> strips;
    QSize size(0, 0);
    for (const ComparedCaption& caption : captions) {
        const TraceFrame frame = caption.frameAt(0);
        const Figure strip =
            panelFigure(frame, caption.photo, theme, panelsOfEveryWord(frame, theme, 140, frame.wordCount()), {});
        strips.emplace_back(QString(caption.title).replace('\n', " · "), strip);
        size = {std::max(size.width(), strip.size.width()), size.height() + titleHeight + strip.size.height()};
    }
    const auto paint = [=](QPainter& painter) {
        painter.fillRect(QRect({}, size), theme.surface);
        for (int top = 0; const auto& [title, strip] : strips) {
            painter.save();
            painter.translate((size.width() - strip.size.width()) / 2.0, top + titleHeight);
            strip.paint(painter);
            painter.restore();
            setInk(painter, theme.faintText, 17);
            drawElided(painter, QRect(0, top + figureMargin, size.width(), titleHeight), Qt::AlignHCenter, title);
            top += titleHeight + strip.size.height();
        }
    };
    return framed({size, paint}, options.size, theme);
}

Figure relationsFigure(const TraceFrame& shown, const QImage& photo, const Theme& theme, const FigureOptions& options)
{
    TraceFrame frame = shown;
    frame.showsInfluence = false;
    Panels panels{{}, {440, 380}, 3, 60};
    for (int word = 0; word < frame.wordCount(); ++word) {
        if (linksAt(frame, word).from != noRegion) {
            panels.words.push_back(word);
        }
    }
    if (panels.words.empty()) {
        throw Error("no word of this caption is RELATION's, so there are no relations to draw");
    }
    panels.paint = [theme, options](QPainter& painter, const TraceFrame& moment, const QRectF& place,
                                    const QRectF& foot) {
        paintRegions(painter, moment, place, place);
        setInk(painter, theme.of(Module::Relation), 18, QFont::DemiBold);
        painter.drawText(foot, Qt::AlignHCenter, qText(moment.wordAt(moment.word).text));
        setInk(painter, theme.faintText, 11);
        painter.drawText(foot.adjusted(0, 26, 0, 0), Qt::TextWordWrap | Qt::AlignHCenter,
                         options.hasNarration ? narrate(moment) : QString());
    };
    return panelFigure(frame, photo, theme, panels, options);
}

} // namespace cnm::inline exports
