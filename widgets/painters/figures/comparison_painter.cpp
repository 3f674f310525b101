#include "widgets/painters/figures/comparison_painter.h"

#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

namespace cnm::inline widgets_painters {
namespace {

constexpr double panelGap = 10;
constexpr double panelHeading = 38;
constexpr double panelFoot = 34;
constexpr double letterSide = 22;
constexpr double verdictWidth = 150;
constexpr double tallestWordRow = 46;

double headingOf(const std::vector<ComparedCaption>& captions)
{
    const bool isEdited =
        std::ranges::any_of(captions, [](const ComparedCaption& one) { return one.trace->edits != Edits(); });
    return panelHeading + (isEdited ? 28 : 0);
}

} // namespace

ComparisonPainter::ComparisonPainter(const std::vector<ComparedCaption>& captions, size_t baseline, QSizeF size,
                                     bool hasNarration)
    : m_baseline(baseline), m_size(size), m_hasNarration(hasNarration)
{
    const auto rows = static_cast<double>(captions.size());
    const double height = std::clamp(0.26 * size.height(), 26 * rows, tallestWordRow * rows);
    m_table = {captions, baseline, {0, size.height() - height - 2, size.width(), height}, verdictWidth};
    for (size_t index = 0; index < captions.size(); ++index) {
        QRectF room = panelRect(index).adjusted(0, headingOf(captions), 0, hasNarration ? -panelFoot : -panelGap);
        room.setHeight(std::max(1.0, room.height()));
        m_photoRects.push_back(fittedIn(captions[index].photo.size(), room));
        m_photos.push_back(sampledFor(captions[index].photo, m_photoRects.back().size()));
    }
}

int ComparisonPainter::usefulHeight(const std::vector<ComparedCaption>& captions, int width)
{
    const auto count = static_cast<double>(captions.size());
    double tallest = 0;
    for (const ComparedCaption& one : captions) {
        tallest = std::max(tallest, fittedIn(one.photo.size(), {0, 0, (width / count) - panelGap, 440}).height());
    }
    return qRound(headingOf(captions) + tallest + panelFoot + (count * tallestWordRow));
}

QRectF ComparisonPainter::panelRect(size_t index) const
{
    const double step = (m_size.width() + panelGap) / static_cast<double>(captions().size());
    return {step * static_cast<double>(index), 0, step - panelGap, m_table.labelRect(0).top()};
}

QString ComparisonPainter::verdictOn(size_t index) const
{
    if (index == m_baseline) {
        return tr("the baseline");
    }
    int differences = 0;
    for (int column = 0; const int word : alignment().words[index]) {
        const bool isInBaseline = alignment().words[m_baseline][column++] != WordAlignment::gap;
        differences += (word == WordAlignment::gap ? isInBaseline : alignment().differs[index][word]) ? 1 : 0;
    }
    if (differences < 2) {
        return differences == 0 ? tr("the same caption") : tr("1 word differs");
    }
    return tr("%1 words differ").arg(differences);
}

int ComparisonPainter::tellingColumn() const
{
    for (int column = 0; column < alignment().columnCount(); ++column) {
        const auto& base = alignment().words[m_baseline];
        for (size_t row = 0; row < captions().size() && base[column] != WordAlignment::gap; ++row) {
            const int word = alignment().words[row][column];
            if (word != WordAlignment::gap && alignment().differs[row][word] &&
                captions()[row].trace->words[word].layers.back().looksAtPhoto()) {
                return column;
            }
        }
    }
    return m_table.columnOf(m_baseline, typicalWordOf(captions()[m_baseline].frameAt(0), Module::Relation));
}

void ComparisonPainter::paint(QPainter& painter, const Theme& theme, const TraceFrame& moment, size_t hovered) const
{
    if (captions().empty() || moment.word >= alignment().columnCount()) {
        return;
    }
    AlignedCaptions::paintCursor(painter, theme, columnRect(moment.word));
    m_table.paint(painter, theme);
    for (size_t index = 0; index < captions().size(); ++index) {
        TraceFrame own = moment;
        own.hoveredRegion = index == hovered ? moment.hoveredRegion : noRegion;
        paintPanel(painter, theme, index, own);
        const QRectF label = m_table.labelRect(index);
        paintLetter(painter, theme, index, {label.left() + 1, label.center().y() - (letterSide / 2)});
        setInk(painter, theme.faintText, 12);
        painter.drawText(label.adjusted(letterSide + 8, 0, 0, 0), Qt::AlignVCenter, verdictOn(index));
    }
}

void ComparisonPainter::paintLetter(QPainter& painter, const Theme& theme, size_t index, QPointF corner) const
{
    const QRectF disc(corner, QSizeF(letterSide, letterSide));
    painter.setPen(QPen(index == m_baseline ? theme.accent : theme.faintText, 1.2));
    painter.setBrush(index == m_baseline ? theme.accent : theme.surface);
    painter.drawEllipse(disc);
    setInk(painter, index == m_baseline ? QColor(Qt::white) : theme.text, 12, QFont::DemiBold);
    painter.drawText(disc, Qt::AlignCenter, letterOf(index));
}

void ComparisonPainter::paintPanel(QPainter& painter, const Theme& theme, size_t index, const TraceFrame& moment) const
{
    const ComparedCaption& caption = captions()[index];
    const QRectF photo = m_photoRects[index];
    const QRectF panel = panelRect(index);
    const QString heading = caption.heading();
    const QString detail = caption.title.section('\n', 1);
    const QFont large = sizedFont(QFont(), 14, QFont::DemiBold);
    const QFont small = sizedFont(QFont(), 12);
    const double wanted =
        std::max(QFontMetricsF(large).horizontalAdvance(heading), QFontMetricsF(small).horizontalAdvance(detail));
    const double width = std::min(wanted + letterSide + 10, panel.width());
    const QRectF line(panel.center().x() - (width / 2) + letterSide + 8, photo.top() - headingOf(captions()),
                      width - letterSide - 8, 18);
    paintLetter(painter, theme, index, line.topLeft() + QPointF(-letterSide - 7, 6));
    painter.setFont(large);
    painter.setPen(theme.text);
    drawElided(painter, line.translated(0, detail.isEmpty() ? 8 : 0), Qt::AlignLeft, heading);
    painter.setFont(small);
    painter.setPen(theme.faintText);
    drawElided(painter, line.translated(0, 17), Qt::AlignLeft, detail);
    paintWhatIf(painter, theme, *caption.trace, {panel.left(), photo.top() - 29, panel.width(), 26});

    drawPhoto(painter, photo, m_photos[index]);
    const std::vector<int>& words = alignment().words[index];
    QString narration = tr("It has no word at this place");
    if (words[moment.word] == WordAlignment::gap) {
        painter.fillRect(photo, withAlpha(theme.surface, 0.6));
    } else {
        TraceFrame frame = caption.frameAt(words[moment.word]);
        frame.previousWord = moment.previousWord < 0 ? -1 : words[moment.previousWord];
        frame.blend = moment.blend;
        frame.hoveredRegion =
            moment.hoveredRegion < std::ssize(caption.trace->regions) ? moment.hoveredRegion : noRegion;
        paintRegions(painter, frame, photo, photo);
        narration = narrate(frame);
    }
    painter.setFont(small);
    painter.setPen(theme.text);
    painter.drawText(QRectF(panel.left(), photo.bottom() + 2, panel.width(), panelFoot - 4),
                     Qt::TextWordWrap | Qt::AlignHCenter, m_hasNarration ? narration : QString());
}

QString letterOf(size_t index)
{
    return QChar('A' + static_cast<int>(index));
}

} // namespace cnm::inline widgets_painters
