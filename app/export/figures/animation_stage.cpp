#include "export/figures/animation_stage.h"

#include "widgets/painters/account_painter.h"
#include "widgets/painters/region_painter.h"

namespace cnm::inline exports {
namespace {

constexpr int plainWidth = 800;
constexpr int slideWidth = 1100;
constexpr double tallestPhoto = 420;
constexpr double lowestPhoto = 330;
constexpr double narrationHeight = 34;
constexpr double sideFootHeight = 130;

} // namespace

AnimationStage::AnimationStage(const TraceFrame& frame, const QImage& photo, const Theme& theme,
                               const FigureOptions& options)
    : m_theme(theme), m_options(options), m_model(photo)
{
    const bool hasSide = m_options.hasDiagram || options.hasCandidates;
    const double sideWidth = OverviewPainter::usualSize.width();
    const double shape = options.shape();
    const int width = hasSide || shape > 1.5 ? slideWidth : plainWidth;
    m_caption = {frame, QFont(), width - (2.0 * figureMargin)};
    const double top = figureMargin + (frame.trace->edits == Edits() ? 0 : whatIfHeight + 6);
    const double under = (options.hasNarration ? narrationHeight : 8) + m_caption.height() + figureMargin;
    QRectF room(figureMargin, top, width - (2 * figureMargin) - (hasSide ? sideWidth + figureMargin : 0),
                shape > 0 ? std::max(lowestPhoto, (width / shape) - top - under) : tallestPhoto);
    if (shape == 0) {
        room.setHeight(hasSide ? tallestPhoto : std::max(1.0, fittedIn(photo.size(), room).height()));
    }
    m_photoRect = fittedIn(photo.size(), room);
    m_photo = sampledFor(photo, m_photoRect.size());
    m_sideRect = {room.right() + figureMargin, room.top(), sideWidth, room.height()};
    m_size = {width, qRound(room.bottom() + under) / 2 * 2};
    m_captionOrigin = {figureMargin, room.bottom() + under - m_caption.height() - figureMargin};
}

QRectF AnimationStage::wordRect(int word) const
{
    return m_caption.cells().at(static_cast<size_t>(word)).translated(m_captionOrigin);
}

Figure AnimationStage::figureAt(const TraceFrame& frame) const
{
    const auto paint = [*this, frame](QPainter& painter) {
        painter.fillRect(QRect({}, m_size), m_theme.surface);
        drawPhoto(painter, m_photoRect, m_photo);
        paintOverlay(painter, frame);
    };
    return framed({m_size, paint}, m_options.size, m_theme);
}

void AnimationStage::paintOverlay(QPainter& painter, const TraceFrame& frame) const
{
    const double width = m_size.width() - (2.0 * figureMargin);
    paintWhatIf(painter, m_theme, *frame.trace, {figureMargin, figureMargin, width, whatIfHeight});
    paintRegions(painter, frame, m_photoRect, m_photoRect);
    if (m_options.hasNarration) {
        paintNarration(painter, m_theme, frame,
                       {figureMargin, m_captionOrigin.y() - narrationHeight, width, narrationHeight});
    }
    paintSide(painter, frame);
    painter.save();
    painter.translate(m_captionOrigin);
    m_caption.paint(painter, m_theme, frame);
    painter.restore();
}

void AnimationStage::paintSide(QPainter& painter, const TraceFrame& frame) const
{
    const bool hasFoot = m_options.hasCandidates;
    QRectF foot(m_sideRect.left(), 0, m_sideRect.width(), sideFootHeight);
    foot.moveBottom(m_options.hasDiagram ? m_sideRect.bottom() : m_sideRect.center().y() + (sideFootHeight / 2));
    if (m_options.hasDiagram) {
        m_model.paint(painter, m_theme, frame, m_sideRect.adjusted(0, 0, 0, hasFoot ? -sideFootHeight - 12 : 0));
    }
    if (hasFoot) {
        paintAccount(painter, m_theme, frame, foot);
    }
}

} // namespace cnm::inline exports
