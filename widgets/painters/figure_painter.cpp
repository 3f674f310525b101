#include "widgets/painters/figure_painter.h"

#include "base/error.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

#include <QObject>

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

constexpr int figureMargin = 16;
constexpr int stageWidth = 800;
constexpr int tallestPhoto = 420;
constexpr int narrationHeight = 44;
constexpr int headingHeight = 48;

QSize fitted(const QImage& photo, QSize room)
{
    return photo.size().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
}

/// Twice the size on the page is sharp in print, and keeps the file small.
QImage sampled(const QImage& photo, QSize shown)
{
    return photo.scaled((shown * 2).boundedTo(photo.size()), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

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
        painter.setPen(theme.of(frame.layerAt(word).strongestModule()));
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

Figure panelFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme, const Panels& panels)
{
    const int count = static_cast<int>(panels.words.size());
    const int rows = (count + panels.mostColumns - 1) / panels.mostColumns;
    const int columns = (count + rows - 1) / rows;
    const QSize shown = fitted(photo, panels.room);
    const QSize cell(panels.room.width() + figureMargin, shown.height() + panels.footHeight + figureMargin);
    const QSize size(std::max(560, (columns * cell.width()) + figureMargin),
                     (rows * cell.height()) + headingHeight + figureMargin);
    const auto paint = [=, picture = sampled(photo, shown)](QPainter& painter) {
        painter.fillRect(QRect({}, size), theme.surface);
        paintHeading(painter, theme, frame, size.width());
        for (int index = 0; index < count; ++index) {
            const int row = index / columns;
            const QPointF corner(((size.width() - (columns * cell.width()) + figureMargin) / 2.0) +
                                     ((index % columns) * cell.width()),
                                 headingHeight + figureMargin + (row * cell.height()));
            const QRectF place(corner + QPointF((panels.room.width() - shown.width()) / 2.0, 0), shown);
            painter.drawImage(place, picture);
            panels.paint(painter, frame.at(panels.words[index]), place,
                         {corner.x(), place.bottom() + 4, 1.0 * panels.room.width(), panels.footHeight - 4.0});
        }
    };
    return {size, paint};
}

void paintWordFoot(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& foot)
{
    const LayerTrace& layer = frame.layerAt(frame.word);
    const auto strongest = layer.strongestModule();
    painter.setPen(theme.of(strongest));
    painter.setFont(sizedFont(QFont(), 18, QFont::DemiBold));
    painter.drawText(foot, Qt::AlignHCenter, qText(frame.wordAt(frame.word).text));
    QStringList lines;
    if (strongest) {
        paintWeightsBar(painter, theme, layer.modules, {foot.left(), foot.top() + 26, foot.width(), 7});
        lines << moduleTitle(*strongest) + " " + percent(layer.modules.at(*strongest));
    }
    if (const WordAttention attended = highlightAt(frame, frame.word); !attended.weights.empty()) {
        lines << regionLabel(*frame.trace, attended, attended.strongestRegion());
    }
    painter.setFont(sizedFont(QFont(), 11));
    painter.drawText(foot.adjusted(0, 37, 0, 0), Qt::AlignHCenter, lines.join('\n'));
}

} // namespace

Figure modulesFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme)
{
    Panels panels{std::vector<int>(frame.wordCount()), {180, 180}, 6, 68};
    std::iota(panels.words.begin(), panels.words.end(), 0);
    panels.paint = [theme](QPainter& painter, const TraceFrame& moment, const QRectF& place, const QRectF& foot) {
        paintAttentionAlone(painter, moment, place);
        paintWordFoot(painter, theme, moment, foot);
    };
    return panelFigure(frame, photo, theme, panels);
}

Figure relationsFigure(const TraceFrame& shown, const QImage& photo, const Theme& theme)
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
    panels.paint = [theme](QPainter& painter, const TraceFrame& moment, const QRectF& place, const QRectF& foot) {
        paintRegions(painter, moment, place, place);
        painter.setPen(theme.of(Module::Relation));
        painter.setFont(sizedFont(QFont(), 18, QFont::DemiBold));
        painter.drawText(foot, Qt::AlignHCenter, qText(moment.wordAt(moment.word).text));
        painter.setPen(theme.faintText);
        painter.setFont(sizedFont(QFont(), 11));
        painter.drawText(foot.adjusted(0, 26, 0, 0), Qt::TextWordWrap | Qt::AlignHCenter, narrate(moment));
    };
    return panelFigure(frame, photo, theme, panels);
}

AnimationStage::AnimationStage(const TraceFrame& frame, const QImage& photo, const Theme& theme)
    : m_theme(theme), m_caption(frame, QFont(), stageWidth - (2 * figureMargin))
{
    const QSize shown = fitted(photo, {stageWidth - (2 * figureMargin), tallestPhoto});
    m_photo = sampled(photo, shown);
    m_photoRect = QRect(QPoint((stageWidth - shown.width()) / 2, figureMargin), shown);
    m_size = {stageWidth, (qRound(captionOrigin().y() + m_caption.height()) + figureMargin) / 2 * 2};
}

QPointF AnimationStage::captionOrigin() const
{
    return {figureMargin, m_photoRect.bottom() + narrationHeight};
}

QRectF AnimationStage::wordRect(int word) const
{
    return m_caption.cells().at(static_cast<size_t>(word)).translated(captionOrigin());
}

void AnimationStage::paint(QPainter& painter, const TraceFrame& frame) const
{
    painter.fillRect(QRect({}, m_size), m_theme.surface);
    painter.drawImage(m_photoRect, m_photo);
    paintOverlay(painter, frame);
}

void AnimationStage::paintOverlay(QPainter& painter, const TraceFrame& frame) const
{
    paintRegions(painter, frame, m_photoRect, m_photoRect);
    paintNarration(painter, m_theme, frame,
                   {figureMargin, m_photoRect.bottom(), stageWidth - (2.0 * figureMargin), narrationHeight});
    painter.save();
    painter.translate(captionOrigin());
    m_caption.paint(painter, m_theme, frame);
    painter.restore();
}

} // namespace cnm::inline widgets_painters
