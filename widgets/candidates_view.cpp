#include "widgets/candidates_view.h"

namespace cnm {
namespace {

constexpr size_t rowCount = 5;
constexpr double textWidth = 112;
constexpr double numberWidth = 42;

} // namespace

CandidatesView::CandidatesView(Playback* playback) : FrameView(playback)
{
    setMinimumHeight(rowCount * 19);
    setMaximumHeight(rowCount * 30);
    setAccessibleName(tr("Next-word candidates"));
    setToolTip(tr("Beam search judges whole captions, so the chosen word is not always the likeliest."));
}

void CandidatesView::paintFrame(QPainter& painter, const Theme& theme)
{
    if (!frame().trace) {
        return;
    }
    const Word& word = frame().wordAt(frame().word);
    std::vector<Candidate> rows = word.candidates;
    rows.resize(std::min(rows.size(), rowCount - 1));
    rows.push_back({word.text, word.probability});
    std::ranges::stable_sort(rows, std::greater(), &Candidate::probability);

    QRectF row(0, 0, width(), static_cast<double>(height()) / rowCount);
    for (const Candidate& candidate : rows) {
        const bool chosen = candidate.text == word.text;
        const QColor colour = chosen ? theme.of(frame().layerAt(frame().word).strongestModule()) : theme.faintText;
        const QString text =
            candidate.text == endOfCaptionText ? tr("(stop here)") : QString::fromStdString(candidate.text);
        painter.setFont(sizedFont(font(), 13, chosen ? QFont::DemiBold : QFont::Normal));
        painter.setPen(colour);
        painter.drawText(row, Qt::AlignVCenter, chosen ? "✓" : "");
        painter.drawText(row.adjusted(18, 0, 0, 0), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(textWidth) - 22));
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(candidate.probability));
        QRectF bar(textWidth, row.center().y() - 4, width() - textWidth - numberWidth, 8);
        painter.fillRect(bar, withAlpha(theme.line, 0.5));
        bar.setWidth(bar.width() * candidate.probability);
        painter.fillRect(bar, withAlpha(colour, chosen ? 1 : 0.6));
        row.translate(0, row.height());
    }
}

} // namespace cnm
