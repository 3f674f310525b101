#include "widgets/trace/words/candidates_view.h"

namespace cnm::inline widgets_trace {

CandidatesView::CandidatesView(Playback* playback) : ChoiceView(playback)
{
    setMinimumHeight(candidateRows * 19);
    setMaximumHeight(candidateRows * 30);
    setAccessibleName(tr("Next-word candidates"));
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
    paintCandidates(painter, theme, frame(), rect());
}

} // namespace cnm::inline widgets_trace
