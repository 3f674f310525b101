#include "widgets/trace/words/layers_view.h"

#include "text/tag_modules.h"
#include "widgets/painters/caption_painter.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr double wordWidth = 96;
constexpr double tagWidth = 96;
constexpr double titleHeight = 20;

bool disagrees(const Word& word, const LayerTrace& layer)
{
    return layer.strongestModule() < Module::Grid && !layer.modules.empty() && !word.tag.empty() &&
           layer.strongestModule() != moduleForTag(word.tag);
}

} // namespace

LayersView::LayersView(Playback* playback) : ChoiceView(playback)
{
    setAccessibleName(tr("Decoder layers and parts of speech"));
}

void LayersView::setPhoto(const QImage& photo)
{
    m_thumbnail = thumbnailOf(photo);
}

int LayersView::columnCount() const
{
    return frame().trace ? static_cast<int>(frame().trace->layerCount()) : 1;
}

QRectF LayersView::placeOf(int part) const
{
    const auto [word, layer] = std::div(part, columnCount());
    const QSizeF cell((room().width() - wordWidth - tagWidth) / columnCount(),
                      std::min(28.0, (room().height() - tableTop()) / frame().wordCount()));
    return {QPointF(wordWidth + tagWidth + (layer * cell.width()), tableTop() + (word * cell.height())), cell};
}

QString LayersView::partName(int part) const
{
    TraceFrame moment = frame().at(part / columnCount());
    moment.layer = part % columnCount();
    const Word& word = moment.wordAt(moment.word);
    return narrate(moment) +
           (disagrees(word, moment.layerAt(moment.word))
                ? tr(".\nBut %1 is %2's.").arg(partOfSpeechName(word.tag), moduleTitle(moduleForTag(word.tag)))
                : "");
}

void LayersView::choose(int part)
{
    playback().setLayer(part % columnCount());
    playback().seek(part / columnCount());
}

void LayersView::paintParts(QPainter& painter, const Theme& theme)
{
    if (!frame().trace) {
        return;
    }
    setInk(painter, theme.faintText, 11, QFont::DemiBold);
    painter.drawText(QRectF(wordWidth, tableTop() - titleHeight, tagWidth, titleHeight), Qt::AlignVCenter,
                     tr("Tagged as"));
    TraceFrame ofLayer = frame();
    for (ofLayer.layer = 0; ofLayer.layer < columnCount(); ++ofLayer.layer) {
        const QRectF column = placeOf(ofLayer.layer);
        const QRectF place =
            fittedIn(m_thumbnail.size(), {column.left() + 3, 0, column.width() - 6, tableTop() - titleHeight});
        drawPhoto(painter, place, m_thumbnail);
        paintAttentionAlone(painter, ofLayer, place);
        painter.setPen(ofLayer.layer == frame().layer ? theme.text : theme.faintText);
        painter.drawText(QRectF(column.left(), tableTop() - titleHeight, column.width(), titleHeight), Qt::AlignCenter,
                         tr("Layer %1").arg(ofLayer.layer + 1));
    }
    for (int index = 0; index < frame().wordCount(); ++index) {
        const Word& word = frame().wordAt(index);
        const QRectF row(0, placeOf(index * columnCount()).top(), room().width(), placeOf(0).height());
        painter.fillRect(row, withAlpha(theme.line, index == frame().word ? 0.6 : 0));
        setInk(painter, theme.text, 12, QFont::DemiBold);
        painter.drawText(row.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(qText(word.text), Qt::ElideRight, qRound(wordWidth) - 8));
        setInk(painter, theme.of(moduleForTag(word.tag)), 11);
        painter.drawText(row.adjusted(wordWidth, 0, 0, 0), Qt::AlignVCenter, partOfSpeechName(word.tag));
    }
    for (int part = 0; part < partCount(); ++part) {
        paintCell(painter, theme, part);
    }
}

void LayersView::paintCell(QPainter& painter, const Theme& theme, int part) const
{
    const Word& word = frame().wordAt(part / columnCount());
    const LayerTrace& layer = word.layers[part % columnCount()];
    const QRectF cell = placeOf(part).adjusted(4, 1, -4, -1);
    const auto strongest = layer.strongestModule();
    setInk(painter, theme.of(layer.speakingModule()), 10, QFont::DemiBold);
    if (!strongest) {
        painter.drawText(cell, Qt::AlignCenter, tr("no controller"));
        return;
    }
    painter.fillRect(cell, withAlpha(QColor(0xFFC933), disagrees(word, layer) ? 0.3 : 0));
    painter.drawText(cell.adjusted(3, 0, 0, 0), Qt::AlignVCenter,
                     (disagrees(word, layer) ? "≠ " : "") + moduleTitle(*strongest));
    paintWeightsBar(painter, theme, layer.modules,
                    {cell.left() + 84, cell.center().y() - 3.5, std::max(0.0, cell.width() - 87), 7});
}

} // namespace cnm::inline widgets_trace
