#include "widgets/painters/figures/comparison_painter.h"

#include "widgets/painters/caption_painter.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

#include <QObject>

namespace cnm::inline widgets_painters {
namespace {

constexpr double panelGap = 10;
constexpr double panelHeading = 38;
constexpr double panelFoot = 34;
constexpr double letterSide = 22;
constexpr double verdictWidth = 150;
constexpr double tallestWordRow = 46;

TraceFrame frameOf(const std::shared_ptr<const Trace>& trace, int word)
{
    return TraceFrame{.trace = trace, .layer = static_cast<int>(trace->layerCount()) - 1}.at(word);
}

double headingOf(const std::vector<ComparedCaption>& captions)
{
    const bool isEdited =
        std::ranges::any_of(captions, [](const ComparedCaption& one) { return one.trace->edits != Edits(); });
    return panelHeading + (isEdited ? 28 : 0);
}

} // namespace

ComparisonPainter::ComparisonPainter(std::vector<ComparedCaption> captions, size_t baseline, QSizeF size,
                                     bool hasNarration)
    : m_captions(std::move(captions)), m_baseline(baseline), m_size(size), m_hasNarration(hasNarration)
{
    std::vector<std::vector<std::string>> words;
    std::ranges::transform(m_captions, std::back_inserter(words),
                           [](const ComparedCaption& one) { return one.trace->wordTexts(); });
    m_alignment = {words, baseline};
    const auto rows = static_cast<double>(m_captions.size());
    m_rowHeight = std::clamp(0.26 * size.height() / rows, 26.0, tallestWordRow);
    m_tableTop = size.height() - (rows * m_rowHeight) - 2;
    for (size_t index = 0; index < m_captions.size(); ++index) {
        QRectF room = panelRect(index).adjusted(0, headingOf(m_captions), 0, hasNarration ? -panelFoot : -panelGap);
        room.setHeight(std::max(1.0, room.height()));
        m_photoRects.push_back(fittedIn(m_captions[index].photo.size(), room));
        m_photos.push_back(sampledFor(m_captions[index].photo, m_photoRects.back().size()));
    }
    layOutColumns();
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

void ComparisonPainter::layOutColumns()
{
    const double room = m_size.width() - verdictWidth;
    for (m_wordPixels = qRound(0.52 * m_rowHeight) + 2;; --m_wordPixels) {
        const QFontMetricsF fontMetrics(sizedFont(QFont(), m_wordPixels, QFont::DemiBold));
        m_edges = {0};
        for (int column = 0; column < m_alignment.columnCount(); ++column) {
            double widest = m_wordPixels;
            for (size_t row = 0; row < m_captions.size(); ++row) {
                if (const int word = m_alignment.words[row][column]; word != WordAlignment::gap) {
                    widest =
                        std::max(widest, fontMetrics.horizontalAdvance(qText(m_captions[row].trace->words[word].text)));
                }
            }
            m_edges.push_back(m_edges.back() + widest + m_wordPixels);
        }
        if (m_edges.back() <= room || m_wordPixels <= 6) {
            break;
        }
    }
    const double left = verdictWidth + std::max(0.0, (room - m_edges.back()) / 2);
    std::ranges::for_each(m_edges, [left](double& edge) { edge += left; });
}

QRectF ComparisonPainter::panelRect(size_t index) const
{
    const double step = (m_size.width() + panelGap) / static_cast<double>(m_captions.size());
    return {step * static_cast<double>(index), 0, step - panelGap, m_tableTop};
}

QRectF ComparisonPainter::columnRect(int column) const
{
    return {QPointF(m_edges.at(column), m_tableTop), QPointF(m_edges.at(column + 1), m_size.height() - 1)};
}

QString ComparisonPainter::verdictOn(size_t index) const
{
    if (index == m_baseline) {
        return QObject::tr("the baseline");
    }
    int differences = 0;
    for (int column = 0; const int word : m_alignment.words[index]) {
        const bool isInBaseline = m_alignment.words[m_baseline][column++] != WordAlignment::gap;
        differences += (word == WordAlignment::gap ? isInBaseline : m_alignment.differs[index][word]) ? 1 : 0;
    }
    if (differences < 2) {
        return differences == 0 ? QObject::tr("the same caption") : QObject::tr("1 word differs");
    }
    return QObject::tr("%1 words differ").arg(differences);
}

int ComparisonPainter::tellingColumn() const
{
    for (int column = 0; column < m_alignment.columnCount(); ++column) {
        const auto& base = m_alignment.words[m_baseline];
        for (size_t row = 0; row < m_captions.size() && base[column] != WordAlignment::gap; ++row) {
            const int word = m_alignment.words[row][column];
            if (word != WordAlignment::gap && m_alignment.differs[row][word] &&
                m_captions[row].trace->words[word].layers.back().looksAtPhoto()) {
                return column;
            }
        }
    }
    const auto& base = m_alignment.words[m_baseline];
    const int verb = typicalWordOf(frameOf(m_captions[m_baseline].trace, 0), Module::Relation);
    return static_cast<int>(std::ranges::find(base, verb) - base.begin());
}

std::shared_ptr<const Trace> ComparisonPainter::timeline() const
{
    Trace columns;
    columns.words.assign(m_alignment.columnCount(), {.layers = {LayerTrace()}});
    for (const ComparedCaption& one : m_captions) {
        columns.regions.resize(std::max(columns.regions.size(), one.trace->regions.size()));
    }
    return std::make_shared<const Trace>(columns);
}

void ComparisonPainter::paint(QPainter& painter, const Theme& theme, const TraceFrame& moment, size_t hovered) const
{
    if (m_captions.empty() || moment.word >= m_alignment.columnCount()) {
        return;
    }
    painter.setPen(QPen(theme.accent, 1.5));
    painter.setBrush(withAlpha(theme.accent, 0.08));
    painter.drawRoundedRect(columnRect(moment.word), 7, 7);
    for (size_t index = 0; index < m_captions.size(); ++index) {
        TraceFrame own = moment;
        own.hoveredRegion = index == hovered ? moment.hoveredRegion : noRegion;
        paintPanel(painter, theme, index, own);
        paintRow(painter, theme, index);
    }
}

void ComparisonPainter::paintLetter(QPainter& painter, const Theme& theme, size_t index, QPointF corner) const
{
    const QRectF disc(corner, QSizeF(letterSide, letterSide));
    painter.setPen(QPen(index == m_baseline ? theme.accent : theme.faintText, 1.2));
    painter.setBrush(index == m_baseline ? theme.accent : theme.surface);
    painter.drawEllipse(disc);
    painter.setPen(index == m_baseline ? QColor(Qt::white) : theme.text);
    painter.setFont(sizedFont(QFont(), 12, QFont::DemiBold));
    painter.drawText(disc, Qt::AlignCenter, letterOf(index));
}

void ComparisonPainter::paintPanel(QPainter& painter, const Theme& theme, size_t index, const TraceFrame& moment) const
{
    const ComparedCaption& caption = m_captions[index];
    const QRectF photo = m_photoRects[index];
    const QRectF panel = panelRect(index);
    const QString heading = caption.title.section('\n', 0, 0);
    const QString detail = caption.title.section('\n', 1);
    const QFont large = sizedFont(QFont(), 14, QFont::DemiBold);
    const QFont small = sizedFont(QFont(), 12);
    const double wanted =
        std::max(QFontMetricsF(large).horizontalAdvance(heading), QFontMetricsF(small).horizontalAdvance(detail));
    const double width = std::min(wanted + letterSide + 10, panel.width());
    const QRectF line(panel.center().x() - (width / 2) + letterSide + 8, photo.top() - headingOf(m_captions),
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
    const std::vector<int>& words = m_alignment.words[index];
    QString narration = QObject::tr("It has no word at this place");
    if (words[moment.word] == WordAlignment::gap) {
        painter.fillRect(photo, withAlpha(theme.surface, 0.6));
    } else {
        TraceFrame frame = frameOf(caption.trace, words[moment.word]);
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

void ComparisonPainter::paintRow(QPainter& painter, const Theme& theme, size_t index) const
{
    const QRectF row(m_edges.front() - verdictWidth, m_tableTop + (static_cast<double>(index) * m_rowHeight),
                     verdictWidth, m_rowHeight);
    paintLetter(painter, theme, index, {row.left() + 1, row.center().y() - (letterSide / 2)});
    painter.setFont(sizedFont(QFont(), 12));
    painter.setPen(theme.faintText);
    painter.drawText(row.adjusted(letterSide + 8, 0, 0, 0), Qt::AlignVCenter, verdictOn(index));
    for (int column = 0; column < m_alignment.columnCount(); ++column) {
        const QRectF cell(m_edges[column] + 4, row.top() + 3, columnRect(column).width() - 8, m_rowHeight - 10);
        const int word = m_alignment.words[index][column];
        QFont font = sizedFont(QFont(), m_wordPixels, QFont::DemiBold);
        if (word == WordAlignment::gap) {
            const bool isMissing = m_alignment.words[m_baseline][column] != WordAlignment::gap;
            painter.setPen(QPen(isMissing ? theme.faintText : theme.line, 1.5));
            painter.drawLine(cell.center() - QPointF(5, 0), cell.center() + QPointF(5, 0));
            continue;
        }
        if (m_alignment.differs[index][word]) {
            painter.fillRect(cell, theme.marker);
            font.setUnderline(true);
        }
        const Word& spoken = m_captions[index].trace->words[word];
        painter.setFont(font);
        painter.setPen(theme.of(spoken.layers.back().speakingModule()));
        painter.drawText(cell, static_cast<int>(Qt::AlignCenter) | Qt::TextDontClip, qText(spoken.text));
        paintWeightsBar(painter, theme, spoken.layers.back().modules,
                        {cell.left(), cell.bottom() + 1, cell.width(), 3});
    }
}

QString letterOf(size_t index)
{
    return QChar('A' + static_cast<int>(index));
}

} // namespace cnm::inline widgets_painters
