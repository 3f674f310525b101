#include "widgets/painters/figures/aligned_captions.h"

#include "widgets/painters/caption_painter.h"

namespace cnm::inline widgets_painters {

AlignedCaptions::AlignedCaptions(std::vector<ComparedCaption> captions, size_t baseline, const QRectF& room,
                                 double labelWidth, Qt::Alignment side, size_t pinned)
    : m_captions(std::move(captions)), m_baseline(baseline)
{
    std::vector<std::vector<std::string>> words;
    std::ranges::transform(m_captions, std::back_inserter(words),
                           [](const ComparedCaption& one) { return one.trace->wordTexts(); });
    auto keys = words;
    for (std::vector<std::string>& caption : keys) {
        for (size_t word = 0; word < pinned; ++word) {
            caption.at(word) = std::string(99, '#') + std::to_string(word); // The longer a word, the surer its match.
        }
    }
    m_alignment = {keys, baseline};
    for (size_t row = 0; row < words.size(); ++row) {
        for (size_t word = 0; word < pinned; ++word) {
            m_alignment.differs[row][word] = words[row][word] != words[baseline][word];
        }
    }
    const double rowHeight = room.height() / static_cast<double>(m_captions.size());
    const double width = room.width() - labelWidth;
    for (m_wordPixels = qRound(0.52 * rowHeight) + 2;; --m_wordPixels) {
        const QFontMetricsF fontMetrics(sizedFont(QFont(), m_wordPixels, QFont::DemiBold));
        m_edges = {0};
        for (int column = 0; column < m_alignment.columnCount(); ++column) {
            double widest = m_wordPixels;
            for (size_t row = 0; row < words.size(); ++row) {
                if (const int word = m_alignment.words[row][column]; word != WordAlignment::gap) {
                    widest = std::max(widest, fontMetrics.horizontalAdvance(qText(words[row][word])));
                }
            }
            m_edges.push_back(m_edges.back() + widest + m_wordPixels);
        }
        if (m_edges.back() <= width || m_wordPixels <= 6) {
            break;
        }
    }
    const double indent = side == Qt::AlignLeft ? 0 : std::max(0.0, (width - m_edges.back()) / 2);
    m_firstLabel = {room.left() + indent, room.top(), labelWidth, rowHeight};
    std::ranges::for_each(m_edges, [this](double& edge) { edge += m_firstLabel.right(); });
}

QRectF AlignedCaptions::labelRect(size_t row) const
{
    return m_firstLabel.translated(0, static_cast<double>(row) * m_firstLabel.height());
}

QRectF AlignedCaptions::cellRect(size_t row, int column) const
{
    return {QPointF(m_edges.at(column), labelRect(row).top()),
            QPointF(m_edges.at(column + 1), labelRect(row).bottom())};
}

QRectF AlignedCaptions::columnRect(int column) const
{
    return cellRect(0, column) | cellRect(m_captions.size() - 1, column);
}

int AlignedCaptions::columnOf(size_t row, int word) const
{
    const std::vector<int>& words = m_alignment.words.at(row);
    return static_cast<int>(std::ranges::find(words, word) - words.begin());
}

std::shared_ptr<const Trace> AlignedCaptions::timeline() const
{
    Trace columns;
    columns.words.assign(alignment().columnCount(), {.layers = {LayerTrace()}});
    for (const ComparedCaption& one : captions()) {
        columns.regions.resize(std::max(columns.regions.size(), one.trace->regions.size()));
    }
    return std::make_shared<const Trace>(columns);
}

QString AlignedCaptions::wordsIn(int column, const std::function<QString(size_t row)>& labelOf) const
{
    QStringList words;
    for (size_t row = 0; row < m_captions.size(); ++row) {
        const int word = m_alignment.words[row][column];
        words << labelOf(row) + ": " +
                     (word == WordAlignment::gap ? tr("no word") : qText(m_captions[row].trace->words[word].text));
    }
    return words.join(", ");
}

void AlignedCaptions::paint(QPainter& painter, const Theme& theme) const
{
    for (size_t row = 0; row < m_captions.size(); ++row) {
        for (int column = 0; column < m_alignment.columnCount(); ++column) {
            paintCell(painter, theme, row, column);
        }
    }
}

void AlignedCaptions::paintCursor(QPainter& painter, const Theme& theme, const QRectF& place)
{
    drawBox(painter, place, QPen(theme.accent, 1.5), withAlpha(theme.accent, 0.08), 7);
}

void AlignedCaptions::paintCell(QPainter& painter, const Theme& theme, size_t row, int column) const
{
    const QRectF cell = cellRect(row, column).adjusted(4, 3, -4, -7);
    const int word = m_alignment.words[row][column];
    if (word == WordAlignment::gap) {
        const bool isMissing = m_alignment.words[m_baseline][column] != WordAlignment::gap;
        painter.setPen(QPen(isMissing ? theme.faintText : theme.line, 1.5));
        painter.drawLine(cell.center() - QPointF(5, 0), cell.center() + QPointF(5, 0));
        return;
    }
    QFont font = sizedFont(QFont(), m_wordPixels, QFont::DemiBold);
    if (m_alignment.differs[row][word]) {
        painter.fillRect(cell, theme.marker);
        font.setUnderline(true);
    }
    const Word& spoken = m_captions[row].trace->words[word];
    painter.setFont(font);
    painter.setPen(theme.of(spoken.layers.back().speakingModule()));
    painter.drawText(cell, static_cast<int>(Qt::AlignCenter) | Qt::TextDontClip, qText(spoken.text));
    paintWeightsBar(painter, theme, spoken.layers.back().modules, {cell.left(), cell.bottom() + 1, cell.width(), 3});
}

} // namespace cnm::inline widgets_painters
