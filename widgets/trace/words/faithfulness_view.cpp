#include "widgets/trace/words/faithfulness_view.h"

#include "metrics/explanations/faithfulness.h"

#include <numeric>

namespace cnm::inline widgets_trace {
namespace {

constexpr size_t mostRegions = 7;

constexpr double nameWidth = 112;
constexpr double numberWidth = 58;
constexpr double verdictsHeight = 112;

QString ofWord(const WeightAgreement& agreement, const QString& heaviest)
{
    return (agreement.hitRate() > 0 ? tr("%1 matters most.") : tr("%1 is not the one that matters most."))
        .arg(heaviest);
}

QString ofCaption(const WeightAgreement& agreement, const QString& things)
{
    return tr("%1 agree for %2 of %3 words (chance:\u00A0%4)")
        .arg(things, QString::number(qRound(agreement.hitRate() * agreement.words())),
             QString::number(agreement.words()),
             QString::number(agreement.randomHitRate() * agreement.words(), 'f', 1));
}

} // namespace

FaithfulnessView::FaithfulnessView(Playback* playback) : ChoiceView(playback)
{
    setAccessibleName(tr("Faithfulness check"));
}

std::vector<int> FaithfulnessView::listedRegions() const
{
    if (!frame().trace || frame().wordAt(frame().word).ablation.regions.empty()) {
        return {};
    }
    const auto& ablation = frame().wordAt(frame().word).ablation.regions;
    const WordAttention attended = attentionAt(frame(), frame().word);
    std::vector<int> regions(ablation.size());
    std::iota(regions.begin(), regions.end(), 0);
    std::erase_if(regions, [this](int region) { return frame().trace->edits.hiddenRegions.contains(region); });
    std::ranges::stable_sort(regions, std::greater(),
                             [&](int region) { return std::pair(attended.on(region), ablation[region]); });
    if (regions.size() > mostRegions) {
        std::iter_swap(regions.begin() + mostRegions - 1,
                       std::ranges::max_element(regions.begin() + mostRegions - 1, regions.end(), {},
                                                [&](int region) { return ablation[region]; }));
        regions.resize(mostRegions);
    }
    return regions;
}

QRectF FaithfulnessView::rowRect(int row) const
{
    const auto rowCount = static_cast<double>(1 + partCount() + 1 + frame().modules().size());
    const double rowHeight = std::min(28.0, (room().height() - verdictsHeight) / rowCount);
    return {0, row * rowHeight, room().width(), rowHeight};
}

QString FaithfulnessView::partName(int part) const
{
    const int region = listedRegions().at(part);
    const Word& word = frame().wordAt(frame().word);
    return tr("Without %1, “%2” goes from %3 to %4")
        .arg(regionName(*frame().trace, region), qText(word.text), percent(word.probability),
             percent(std::max(0.0F, word.probability - word.ablation.regions[region])));
}

void FaithfulnessView::pointAt(int part)
{
    playback().setHoveredRegion(part == noPart ? noRegion : listedRegions().at(part));
}

QStringList FaithfulnessView::verdicts() const
{
    Faithfulness word;
    Faithfulness caption;
    word.addWord(*frame().trace, frame().word, frame().layer);
    for (int index = 0; index < frame().wordCount(); ++index) {
        caption.addWord(*frame().trace, index, frame().layer);
    }
    QStringList lines;
    QStringList whole;
    if (word.regions.words() > 0) {
        lines << ofWord(word.regions, tr("The most attended region"));
    }
    if (caption.regions.words() > 0) {
        whole << ofCaption(caption.regions, tr("regions"));
    }
    if (word.modules.words() > 0) {
        lines << ofWord(word.modules, tr("The strongest module"));
        whole << ofCaption(caption.modules, tr("modules"));
    }
    if (!whole.isEmpty()) {
        lines << tr("In the whole caption, %1.").arg(whole.join(tr(", and ")));
    }
    return lines;
}

void FaithfulnessView::paintParts(QPainter& painter, const Theme& theme)
{
    const std::vector<int> regions = listedRegions();
    if (regions.empty()) {
        const bool isClassical = frame().trace && frame().trace->grid.cells() > 0;
        paintNote(painter, theme,
                  isClassical ? tr("A classical decoder has no regions to hide and no modules to mute.")
                              : tr("The check has not run for this trace."));
        return;
    }
    const Word& word = frame().wordAt(frame().word);
    const WordAttention attended = attentionAt(frame(), frame().word);
    const QString change = tr("Change in probability");
    int place = 0;
    paintTitles(painter, theme, place++,
                {tr("Hide"), attended.weights.empty() ? tr("No attention") : tr("Attention"), change});
    for (const int region : regions) {
        paintRow(painter, theme, place++,
                 {regionName(*frame().trace, region),
                  attended.weights.empty() ? std::nullopt : std::optional(attended.on(region)),
                  word.ablation.regions[region], theme.of(attended.module)});
    }
    const auto& weights = frame().layerAt(frame().word).modules;
    if (!word.ablation.modules.empty()) {
        paintTitles(painter, theme, place++, {tr("Mute"), tr("Weight"), change});
    }
    for (const auto& [module, drop] : word.ablation.modules) {
        paintRow(painter, theme, place++,
                 {moduleTitle(module), weights.contains(module) ? std::optional(weights.at(module)) : std::nullopt,
                  drop, theme.of(module)});
    }
    setInk(painter, theme.text, 12);
    painter.drawText(QRectF(0, rowRect(place).top() + 10, room().width(), verdictsHeight), Qt::TextWordWrap,
                     verdicts().join('\n'));
}

void FaithfulnessView::paintTitles(QPainter& painter, const Theme& theme, int row, const QStringList& titles) const
{
    const double column = (room().width() - nameWidth) / 2;
    setInk(painter, theme.faintText, 11, QFont::DemiBold);
    for (int index = 0; const double left : {4.0, nameWidth, nameWidth + column}) {
        painter.drawText(rowRect(row).adjusted(left, 0, 0, -2), Qt::AlignBottom,
                         painter.fontMetrics().elidedText(titles[index++], Qt::ElideRight, qRound(column)));
    }
}

void FaithfulnessView::paintRow(QPainter& painter, const Theme& theme, int place, const Row& row) const
{
    const QRectF rect = rowRect(place);
    const double column = (room().width() - nameWidth) / 2;
    setInk(painter, theme.text, 12);
    painter.drawText(rect.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(row.name, Qt::ElideRight, qRound(nameWidth) - 8));
    const auto bar = [&](double left, float share, const QColor& colour, const QString& text) {
        const QRectF track(left, rect.center().y() - 4.5, column - numberWidth - 8, 9);
        painter.fillRect(track, withAlpha(theme.line, 0.5));
        painter.fillRect(QRectF(track.topLeft(), QSizeF(track.width() * std::abs(share), track.height())),
                         QBrush(colour, share < 0 ? Qt::Dense5Pattern : Qt::SolidPattern));
        painter.drawText(QRectF(track.right(), rect.top(), numberWidth - 4, rect.height()),
                         Qt::AlignVCenter | Qt::AlignRight, text);
    };
    if (row.weight) {
        bar(nameWidth, *row.weight, row.colour, percent(*row.weight));
    }
    // As on the photo, it is a share of the word's probability.
    const float drop = std::max(-9.99F, row.drop / std::max(frame().wordAt(frame().word).probability, 1e-9F));
    const int change = -qRound(100 * drop);
    bar(nameWidth + column, std::max(-1.0F, drop), theme.faintText,
        QString::asprintf(change == 0 ? "%d%%" : "%+d%%", change).replace('-', "−"));
}

} // namespace cnm::inline widgets_trace
