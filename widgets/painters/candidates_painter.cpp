#include "widgets/painters/candidates_painter.h"

#include <QObject>

namespace cnm::inline widgets_painters {
namespace {

constexpr int candidateRows = 5;
constexpr double candidateWidth = 112;
constexpr double percentWidth = 42;

std::vector<Candidate> candidatesAt(const TraceFrame& frame)
{
    const Word& word = frame.wordAt(frame.word);
    std::vector<Candidate> rows = word.candidates;
    rows.resize(std::min<size_t>(rows.size(), candidateRows - 1));
    rows.push_back({word.text, word.probability});
    std::ranges::stable_sort(rows, std::greater(), &Candidate::probability);
    return rows;
}

} // namespace

QString candidateText(const Candidate& candidate)
{
    return candidate.text == endOfCaptionText ? QObject::tr("(stop here)") : qText(candidate.text);
}

void paintCandidates(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room)
{
    QRectF row(room.left() + 3, room.top(), room.width() - 6, room.height() / candidateRows);
    for (const Candidate& candidate : candidatesAt(frame)) {
        const bool isTaken = candidate.text == frame.wordAt(frame.word).text;
        const QColor colour = isTaken ? theme.of(frame.layerAt(frame.word).speakingModule()) : theme.faintText;
        painter.setFont(sizedFont(painter.font(), 13, isTaken ? QFont::DemiBold : QFont::Normal));
        painter.setPen(colour);
        painter.drawText(row, Qt::AlignVCenter, isTaken ? "✓" : "");
        drawElided(painter, {row.left() + 18, row.top(), candidateWidth - 22, row.height()}, Qt::AlignLeft,
                   candidateText(candidate));
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(candidate.probability));
        QRectF bar(room.left() + candidateWidth, row.center().y() - 4,
                   std::max(0.0, room.width() - candidateWidth - percentWidth), 8);
        painter.fillRect(bar, withAlpha(theme.line, 0.5));
        bar.setWidth(bar.width() * candidate.probability);
        painter.fillRect(bar, withAlpha(colour, isTaken ? 1 : 0.6));
        row.translate(0, row.height());
    }
}

} // namespace cnm::inline widgets_painters
