#include "widgets/caption_view.h"

#include <QMouseEvent>

#include <numeric>

namespace cnm {
namespace {

constexpr int largestWord = 28;
constexpr int smallestWord = 17;
constexpr double rowHeight = 80;
constexpr double padding = 6;
constexpr double barHeight = 8;

} // namespace

CaptionView::CaptionView(Playback* playback) : FrameView(playback)
{
    setMouseTracking(true);
    setAccessibleName(tr("Caption"));
    connect(playback, &Playback::traceChanged, this, &CaptionView::layOut);
    layOut();
}

void CaptionView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    update();
}

void CaptionView::markWords(std::vector<bool> marks)
{
    m_marks = std::move(marks);
    update();
}

QRectF CaptionView::wordRect(int word) const
{
    return m_cells.at(static_cast<size_t>(word));
}

// Takes the largest type that fits on one row, and wraps only below the smallest.
void CaptionView::layOut()
{
    std::vector<double> widths(frame().wordCount());
    double total = 0;
    for (int pixels = largestWord; pixels >= smallestWord && (total == 0 || total > width()); --pixels) {
        m_wordFont = sizedFont(font(), pixels, QFont::DemiBold);
        m_moduleFont = sizedFont(font(), std::max(9, pixels * 2 / 5), QFont::Medium);
        const double narrowest = QFontMetricsF(m_moduleFont).horizontalAdvance(moduleTitle(Module::Attribute));
        for (int word = 0; word < frame().wordCount(); ++word) {
            const double text =
                QFontMetricsF(m_wordFont).horizontalAdvance(QString::fromStdString(frame().wordAt(word).text));
            widths[word] = std::max(text, narrowest) + (2 * padding);
        }
        total = std::reduce(widths.begin(), widths.end());
    }
    m_cells.clear();
    const double evenRow = total / std::ceil(total / std::max(1, width()));
    double top = 0;
    for (auto first = widths.begin(); first != widths.end(); top += rowHeight) {
        auto last = first;
        double row = 0;
        while (last != widths.end() && (last == first || (row < evenRow && row + *last <= width()))) {
            row += *last++;
        }
        for (double left = (width() - row) / 2; first != last; left += *first++) {
            m_cells.emplace_back(left, top, *first, rowHeight);
        }
    }
    setFixedHeight(qRound(std::max(top, rowHeight)));
    setAccessibleDescription(frame().trace ? QString::fromStdString(frame().trace->sentence()) : QString());
}

void CaptionView::paintFrame(QPainter& painter, const Theme& theme)
{
    if (!frame().trace) {
        painter.setFont(sizedFont(font(), 17));
        painter.setPen(theme.faintText);
        painter.drawText(rect(), Qt::AlignCenter, m_placeholder);
    }
    for (int word = 0; word < frame().wordCount(); ++word) {
        paintWord(painter, theme, word);
    }
}

void CaptionView::paintWord(QPainter& painter, const Theme& theme, int word) const
{
    const TraceFrame& now = frame();
    const QRectF cell = wordRect(word).adjusted(1, 2, -1, -2);
    const QRectF bar(cell.left() + padding - 1, cell.bottom() - 33, cell.width() - (2 * padding) + 2, barHeight);
    const bool isHovering = now.hoveredRegion != noRegion;
    painter.setOpacity(1);
    painter.fillRect(bar, withAlpha(theme.line, 0.6));
    if (word >= now.revealedWords && !isHovering) {
        return;
    }

    const LayerTrace& layer = now.layerAt(word);
    const QColor colour = theme.of(layer.strongestModule());
    const double arriving = word == now.word ? now.blend : 0;
    const double focus = arriving + (word == now.previousWord ? 1 - now.blend : 0);
    const double use = isHovering ? gazeAt(now, word).on(now.hoveredRegion) : 0;
    painter.setPen(QPen(withAlpha(colour, 0.7 * focus), 1.2));
    painter.setBrush(withAlpha(colour, isHovering ? 0.35 * use : 0.1 * focus));
    painter.drawRoundedRect(cell, 7, 7);

    const bool isNew = word == now.word && word == now.revealedWords - 1 && word > now.previousWord;
    const bool isFaint = isHovering ? use < 0.1 && word != now.word : word > now.word && m_marks.empty();
    const double opacity = isNew ? now.blend : 1;
    painter.setOpacity(isFaint ? 0.4 : opacity);
    painter.setFont(m_wordFont);
    if (word < std::ssize(m_marks) && m_marks[word]) {
        const QRectF marker(bar.left(), cell.top() + 8, bar.width(), bar.top() - cell.top() - 14);
        painter.fillRect(marker, withAlpha(QColor(0xFFC933), theme.isDark ? 0.22 : 0.45));
        painter.setFont([](QFont font) {
            font.setUnderline(true);
            return font;
        }(m_wordFont));
    }
    painter.setPen(colour);
    painter.drawText(QRectF(cell.topLeft(), QPointF(cell.right(), bar.top())), Qt::AlignCenter,
                     QString::fromStdString(now.wordAt(word).text));
    QStringList lines;
    if (const auto strongest = layer.strongestModule(); strongest && layer.modules) {
        double left = bar.left();
        for (const Module module : allModules) {
            const double length = bar.width() * layer.modules->at(indexOf(module));
            painter.fillRect(QRectF(left, bar.top(), length, barHeight), theme.of(module));
            left += length;
        }
        lines << moduleTitle(*strongest);
    }
    // FUNCTION's words use no attention, so they have no share to show.
    if (const auto detail = detailShareAt(now, word); detail && layer.strongestModule() != Module::Function) {
        if (!layer.modules) {
            painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * detail->share, barHeight)), theme.faintText);
        }
        lines << (detail->isSentinel ? tr("sent. %1") : tr("gate %1")).arg(percent(detail->share));
    }
    painter.setFont(lines.size() > 1 ? sizedFont(m_moduleFont, 9, QFont::Medium) : m_moduleFont);
    painter.drawText(QRectF(QPointF(cell.left(), bar.bottom()), cell.bottomRight()),
                     static_cast<int>(Qt::AlignCenter) | Qt::TextDontClip, lines.join('\n'));
}

int CaptionView::wordAt(QPointF point) const
{
    const auto found = std::ranges::find_if(m_cells, [point](const QRectF& cell) { return cell.contains(point); });
    return found == m_cells.end() ? -1 : static_cast<int>(found - m_cells.begin());
}

void CaptionView::mousePressEvent(QMouseEvent* event)
{
    if (const int word = wordAt(event->position()); word >= 0) {
        playback().seek(word);
    }
}

void CaptionView::mouseMoveEvent(QMouseEvent* event)
{
    setCursor(wordAt(event->position()) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (event->buttons().testFlag(Qt::LeftButton)) {
        mousePressEvent(event);
    }
}

void CaptionView::resizeEvent(QResizeEvent* /*event*/)
{
    layOut();
}

} // namespace cnm
