#include "widgets/trace/words/candidates_view.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr size_t candidateRows = 5;
constexpr double textWidth = 112;
constexpr double percentWidth = 42;

} // namespace

CandidatesView::CandidatesView(Playback* playback) : ChoiceView(playback)
{
    setMinimumHeight(candidateRows * 19);
    setMaximumHeight(candidateRows * 30);
    setAccessibleName(tr("Next-word candidates"));
}

std::vector<Candidate> CandidatesView::rows() const
{
    if (!frame().trace) {
        return {};
    }
    const Word& word = frame().wordAt(frame().word);
    std::vector<Candidate> rows = word.candidates;
    rows.resize(std::min(rows.size(), candidateRows - 1));
    rows.push_back({word.text, word.probability});
    std::ranges::stable_sort(rows, std::greater(), &Candidate::probability);
    return rows;
}

QRectF CandidatesView::partRect(int part) const
{
    const double rowHeight = static_cast<double>(height()) / candidateRows;
    return {0, part * rowHeight, 1.0 * width(), rowHeight};
}

QString CandidatesView::partName(int part) const
{
    const Candidate candidate = rows().at(part);
    return tr("%1, %2. Click to take it, and let the model go on.\nBeam search judges whole captions, so the chosen "
              "word is not always the likeliest.")
        .arg(qText(candidate.text), percent(candidate.probability));
}

void CandidatesView::choose(int part)
{
    std::vector<std::string> words = frame().trace->wordTexts();
    words.resize(frame().word);
    const std::string text = rows().at(part).text;
    if (text != endOfCaptionText) {
        words.push_back(text);
    }
    Q_EMIT chosen(words, text == endOfCaptionText);
}

void CandidatesView::paintParts(QPainter& painter, const Theme& theme)
{
    QRectF row = partRect(0).adjusted(3, 0, -3, 0);
    for (const Candidate& candidate : rows()) {
        const bool isTaken = candidate.text == frame().wordAt(frame().word).text;
        const QColor colour = isTaken ? theme.of(frame().layerAt(frame().word).strongestModule()) : theme.faintText;
        const QString text =
            candidate.text == endOfCaptionText ? tr("(stop here)") : QString::fromStdString(candidate.text);
        painter.setFont(sizedFont(font(), 13, isTaken ? QFont::DemiBold : QFont::Normal));
        painter.setPen(colour);
        painter.drawText(row, Qt::AlignVCenter, isTaken ? "✓" : "");
        painter.drawText(row.adjusted(18, 0, 0, 0), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(textWidth) - 22));
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(candidate.probability));
        QRectF bar(textWidth, row.center().y() - 4, width() - textWidth - percentWidth, 8);
        painter.fillRect(bar, withAlpha(theme.line, 0.5));
        bar.setWidth(bar.width() * candidate.probability);
        painter.fillRect(bar, withAlpha(colour, isTaken ? 1 : 0.6));
        row.translate(0, row.height());
    }
}

} // namespace cnm::inline widgets_trace
