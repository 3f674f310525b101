#include "widgets/painters/caption_painter.h"

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

constexpr int largestWord = 28;
constexpr int smallestWord = 17;
constexpr double wordPadding = 6;
constexpr double barHeight = 8;

QString noteOn(const TraceFrame& frame, int index)
{
    const Word& word = frame.wordAt(index);
    if (word.assumed) {
        return tr("assumed");
    }
    if (word.unknown) {
        return tr("unknown");
    }
    if (word.forced) {
        return tr("%1 likely").arg(percent(word.probability));
    }
    if (tellingNameOf(*frame.trace, word) != nullptr) {
        return tr("copied name");
    }
    // FUNCTION's words use no attention, so they have no share to show.
    const auto detail = gateOrSentinelAt(frame, index);
    const QString gate = frame.layerAt(index).leadingAttention().heads.empty() ? tr("gate %1") : tr("filter %1");
    return detail && frame.layerAt(index).looksAtPhoto()
               ? (detail->isSentinel ? tr("memory %1") : gate).arg(percent(detail->share))
               : QString();
}

void paintWave(QPainter& painter, const QRectF& under, const QColor& colour)
{
    QPolygonF wave;
    for (int step = 0; step * 3 <= under.width(); ++step) {
        wave << QPointF(under.left() + (step * 3), under.top() - (step % 2 == 0 ? 3 : 6));
    }
    painter.setPen(QPen(colour, 1.8));
    painter.drawPolyline(wave);
}

} // namespace

CaptionPainter::CaptionPainter(const TraceFrame& frame, const QFont& font, double width)
{
    std::vector<double> widths(frame.wordCount());
    double total = 0;
    for (int pixels = largestWord; pixels >= smallestWord && (total == 0 || total > width); --pixels) {
        m_wordFont = sizedFont(font, pixels, QFont::DemiBold);
        m_moduleFont = sizedFont(font, std::max(9, pixels * 2 / 5), QFont::Medium);
        const double narrowest = QFontMetricsF(m_moduleFont).horizontalAdvance(moduleTitle(Module::Attribute));
        for (int word = 0; word < frame.wordCount(); ++word) {
            const double text = QFontMetricsF(m_wordFont).horizontalAdvance(qText(frame.wordAt(word).text));
            widths[word] = std::max(text, narrowest) + (2 * wordPadding);
        }
        total = std::reduce(widths.begin(), widths.end());
    }

    const double evenRow = total / std::ceil(total / std::max(1.0, width));
    double top = 0;
    for (auto first = widths.begin(); first != widths.end(); top += rowHeight) {
        auto last = first;
        double row = 0;
        while (last != widths.end() && (last == first || (row < evenRow && row + *last <= width))) {
            row += *last++;
        }
        for (double left = (width - row) / 2; first != last; left += *first++) {
            m_cells.emplace_back(left, top, *first, rowHeight);
        }
    }
}

QRectF CaptionPainter::barOf(int word) const
{
    const QRectF& cell = m_cells[word];
    return {cell.left() + wordPadding, cell.bottom() - 35, cell.width() - (2 * wordPadding), barHeight};
}

void CaptionPainter::paint(QPainter& painter, const Theme& theme, const TraceFrame& frame,
                           const std::vector<bool>& marks) const
{
    const bool isHovering = frame.hoveredRegion != noRegion;
    for (int word = 0; word < std::ssize(m_cells); ++word) {
        const QRectF cell = m_cells[word].adjusted(1, 2, -1, -2);
        const QRectF bar = barOf(word);
        painter.setOpacity(1);
        painter.fillRect(bar, withAlpha(theme.line, 0.6));
        if (word >= frame.revealedWords && !isHovering) {
            continue;
        }

        const QColor colour = theme.of(frame.layerAt(word).speakingModule());
        const double focus = word == frame.word ? 1 : 0;
        const double use = isHovering ? highlightAt(frame, word).on(frame.hoveredRegion) : 0;
        drawBox(painter, cell, QPen(withAlpha(colour, 0.7 * focus), 1.2),
                withAlpha(colour, isHovering ? 0.35 * use : 0.1 * focus), 7);

        const bool isFaint = isHovering ? use < 0.1 && word != frame.word : word > frame.word && marks.empty();
        painter.setOpacity(isFaint && !frame.wordAt(word).assumed ? 0.62 : 1);
        QFont font = m_wordFont;
        if (word < std::ssize(marks) && marks[word]) {
            const QRectF marker(bar.left(), cell.top() + 8, bar.width(), bar.top() - cell.top() - 14);
            painter.fillRect(marker, theme.marker);
            font.setUnderline(!frame.wordAt(word).assumed);
        }
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(QRectF(cell.topLeft(), QPointF(cell.right(), bar.top())), Qt::AlignCenter,
                         qText(frame.wordAt(word).text));
        paintWeights(painter, theme, frame, word);
    }
    painter.setOpacity(1);
}

void CaptionPainter::paintWeights(QPainter& painter, const Theme& theme, const TraceFrame& frame, int word) const
{
    const LayerTrace& layer = frame.layerAt(word);
    const QRectF bar = barOf(word);
    QStringList lines;
    if (const auto strongest = layer.strongestModule()) {
        paintWeightsBar(painter, theme, layer.modules, bar);
        lines << moduleTitle(*strongest);
    } else if (const auto detail = gateOrSentinelAt(frame, word)) {
        painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * detail->share, barHeight)), theme.faintText);
    }
    const bool isAssumed = frame.wordAt(word).assumed;
    if (isAssumed) { // Its note takes the whole place, so that it cannot be missed.
        lines.clear();
        paintWave(painter, bar, QColor(theme.isDark ? 0xFFB224 : 0xB45F00));
    }
    lines << noteOn(frame, word);
    lines.removeAll(QString());
    const bool isTight = QFontMetricsF(m_moduleFont).horizontalAdvance(lines.value(0)) > bar.width() + 1;
    const int pixels = lines.size() > 1 || isTight ? 9 : m_moduleFont.pixelSize();
    painter.setFont(isAssumed ? sizedFont(m_moduleFont, pixels + 1, QFont::Bold)
                              : sizedFont(m_moduleFont, pixels, QFont::Medium));
    painter.drawText(QRectF(QPointF(m_cells[word].left(), bar.bottom()), m_cells[word].bottomRight() - QPointF(0, 2)),
                     static_cast<int>(Qt::AlignCenter) | Qt::TextDontClip, lines.join('\n'));
}

void paintWeightsBar(QPainter& painter, const Theme& theme, const ModuleWeights& weights, const QRectF& bar)
{
    double left = bar.left();
    for (const auto& [module, weight] : weights) {
        const double length = bar.width() * weight;
        painter.fillRect(QRectF(left, bar.top(), length, bar.height()), theme.of(module));
        left += length;
    }
}

} // namespace cnm::inline widgets_painters
