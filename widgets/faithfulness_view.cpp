#include "widgets/faithfulness_view.h"

#include "metrics/faithfulness.h"

#include <numeric>

namespace cnm {
namespace {

constexpr size_t mostRegions = 7;
constexpr int rowCount = 1 + mostRegions + 1 + moduleCount;
constexpr double nameWidth = 112;
constexpr double numberWidth = 44;
constexpr double verdictsHeight = 112;

QString points(float fall)
{
    const int rounded = qRound(100 * fall);
    return rounded == 0 ? "0" : (rounded > 0 ? "−" : "+") + QString::number(std::abs(rounded));
}

QString ofWord(const Agreement& agreement, const QString& heaviest)
{
    return (agreement.hitRate() > 0 ? QObject::tr("%1 matters most.")
                                    : QObject::tr("%1 is not the one that matters most."))
        .arg(heaviest);
}

QString ofCaption(const Agreement& agreement, const QString& things)
{
    return QObject::tr("%1 agree for %2 of %3 words (chance: %4)")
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
    if (!frame().trace || frame().wordAt(frame().word).falls.regions.empty()) {
        return {};
    }
    const auto& falls = frame().wordAt(frame().word).falls.regions;
    const Gaze gaze = gazeAt(frame(), frame().word);
    std::vector<int> regions(falls.size());
    std::iota(regions.begin(), regions.end(), 0);
    std::erase_if(regions, [this](int region) { return frame().trace->edits.hiddenRegions.contains(region); });
    std::ranges::stable_sort(regions, std::greater(),
                             [&](int region) { return std::pair(gaze.on(region), falls[region]); });
    if (regions.size() > mostRegions) {
        std::iter_swap(regions.begin() + mostRegions - 1,
                       std::ranges::max_element(regions.begin() + mostRegions - 1, regions.end(), {},
                                                [&](int region) { return falls[region]; }));
        regions.resize(mostRegions);
    }
    return regions;
}

QRectF FaithfulnessView::rowRect(int row) const
{
    const double rowHeight = std::min(28.0, (height() - verdictsHeight) / rowCount);
    return {0, row * rowHeight, 1.0 * width(), rowHeight};
}

QString FaithfulnessView::partName(int part) const
{
    const int region = listedRegions().at(part);
    const Word& word = frame().wordAt(frame().word);
    return tr("Without %1, “%2” goes from %3 to %4")
        .arg(regionName(*frame().trace, region), qText(word.text), percent(word.probability),
             percent(std::max(0.0F, word.probability - word.falls.regions[region])));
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
    const Gaze gaze = gazeAt(frame(), frame().word);
    const QString change = tr("Points of P(%1)").arg(qText(word.text));
    int place = 0;
    paintTitles(painter, theme, place++,
                {tr("Hide"), gaze.weights.empty() ? tr("No attention") : tr("Attention"), change});
    for (const int region : regions) {
        paintRow(painter, theme, place++,
                 {regionName(*frame().trace, region),
                  gaze.weights.empty() ? std::nullopt : std::optional(gaze.on(region)), word.falls.regions[region],
                  theme.of(gaze.module)});
    }
    const auto& weights = frame().layerAt(frame().word).modules;
    for (size_t module = 0; module < word.falls.modules.size(); ++module) {
        if (module == 0) {
            paintTitles(painter, theme, place++, {tr("Mute"), tr("Weight"), change});
        }
        paintRow(painter, theme, place++,
                 {moduleTitle(allModules.at(module)), weights ? std::optional(weights->at(module)) : std::nullopt,
                  word.falls.modules[module], theme.of(allModules.at(module))});
    }
    painter.setFont(sizedFont(font(), 12));
    painter.setPen(theme.text);
    painter.drawText(QRectF(0, rowRect(place).top() + 10, width(), verdictsHeight), Qt::TextWordWrap,
                     verdicts().join('\n'));
}

void FaithfulnessView::paintTitles(QPainter& painter, const Theme& theme, int row, const QStringList& titles) const
{
    const double column = (width() - nameWidth) / 2;
    painter.setFont(sizedFont(font(), 11, QFont::DemiBold));
    painter.setPen(theme.faintText);
    for (int index = 0; const double left : {4.0, nameWidth, nameWidth + column}) {
        painter.drawText(rowRect(row).adjusted(left, 0, 0, -2), Qt::AlignBottom,
                         painter.fontMetrics().elidedText(titles[index++], Qt::ElideRight, qRound(column)));
    }
}

void FaithfulnessView::paintRow(QPainter& painter, const Theme& theme, int place, const Row& row) const
{
    const QRectF rect = rowRect(place);
    const double column = (width() - nameWidth) / 2;
    painter.setFont(sizedFont(font(), 12));
    painter.setPen(theme.text);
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
    bar(nameWidth + column, row.fall, theme.faintText, points(row.fall));
}

} // namespace cnm
