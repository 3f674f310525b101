#include "widgets/trace/photo/relation_views.h"

#include "widgets/painters/region_painter.h"

namespace cnm::inline widgets_trace {
namespace {

constexpr double namesWidth = 122;
constexpr double numbersHeight = 14;

} // namespace

HeadsView::HeadsView(Playback* playback, Kind kind) : ChoiceView(playback), m_kind(kind)
{
    setAccessibleName(kind == OfRelation ? tr("Relation heads") : tr("Attention heads"));
    if (kind == OfAttention) {
        setFixedHeight(66);
        hide();
        connect(playback, &Playback::traceChanged, this, [this] { setVisible(partCount() > 0); });
    }
}

void HeadsView::choose(int part)
{
    const int head = part == chosenHead() ? allHeads : part;
    m_kind == OfRelation ? playback().setHead(head) : playback().setAttentionHead(head);
}

void HeadsView::setPhoto(const QImage& photo)
{
    m_thumbnail = thumbnailOf(photo);
}

int HeadsView::partCount() const
{
    if (!frame().trace) {
        return 0;
    }
    return static_cast<int>(m_kind == OfRelation ? frame().trace->relations.size()
                                                 : frame().layerAt(frame().word).leadingAttention().heads.size());
}

QRectF HeadsView::placeOf(int part) const
{
    const auto zoomWith = [this](int rows) {
        return std::min(room().width() * rows / partCount() / m_thumbnail.width(),
                        room().height() / rows / m_thumbnail.height());
    };
    const int rows = zoomWith(1) > zoomWith(2) ? 1 : 2;
    const int headColumns = (partCount() + rows - 1) / rows;
    const int row = part / headColumns;
    const QSizeF cell(room().width() / headColumns, room().height() / rows);
    return fittedIn(
        m_thumbnail.size(),
        QRectF(QPointF((part % headColumns) * cell.width(), row * cell.height()), cell).adjusted(3, 3, -3, -3));
}

void HeadsView::paintParts(QPainter& painter, const Theme& theme)
{
    if (partCount() == 0) {
        paintNote(painter, theme, frame().trace ? tr("This model has no RELATION module.") : QString());
    }
    TraceFrame ofHead = frame();
    for (int head = 0; head < partCount(); ++head) {
        const QRectF place = placeOf(head);
        (m_kind == OfRelation ? ofHead.head : ofHead.attentionHead) = head;
        drawPhoto(painter, place, m_thumbnail);
        (m_kind == OfRelation ? paintLinksAlone : paintAttentionAlone)(painter, ofHead, place);
        const bool isChosen = head == chosenHead();
        const QRectF label(place.bottomRight() - QPointF(18, 16), QSizeF(18, 16));
        painter.fillRect(label, isChosen ? palette().highlight().color() : withAlpha(theme.surface, 0.9));
        setInk(painter, isChosen ? QColor(Qt::white) : theme.text, 11, QFont::DemiBold);
        painter.drawText(label, Qt::AlignCenter, QString::number(head + 1));
        if (isChosen) {
            painter.setPen(QPen(palette().highlight(), 4));
            painter.drawRect(place);
        }
    }
}

RelationMatrixView::RelationMatrixView(Playback* playback) : ChoiceView(playback)
{
    setAccessibleName(tr("Self-attention matrix"));
}

int RelationMatrixView::side() const
{
    return frame().trace && !frame().trace->relations.empty() ? static_cast<int>(frame().trace->regions.size()) : 0;
}

QRectF RelationMatrixView::placeOf(int part) const
{
    const QSizeF cell(std::min(96.0, (room().width() - namesWidth) / side()),
                      std::min(56.0, (room().height() - numbersHeight) / side()));
    const int row = part / side();
    return {QPointF(namesWidth + ((part % side()) * cell.width()), numbersHeight + (row * cell.height())), cell};
}

QString RelationMatrixView::partName(int part) const
{
    const auto [from, to] = std::div(part, side());
    return tr("From %1 to %2: %3")
        .arg(regionName(*frame().trace, from), regionName(*frame().trace, to), percent(linkWeight(frame(), from, to)));
}

void RelationMatrixView::pointAt(int part)
{
    playback().pickLink(part == noPart ? std::nullopt : std::optional(std::pair(part / side(), part % side())));
}

void RelationMatrixView::paintParts(QPainter& painter, const Theme& theme)
{
    if (side() == 0) {
        return;
    }
    const QColor colour = theme.of(Module::Relation);
    const int attended = relatedRegion(frame());
    for (int from = 0; from < side(); ++from) {
        const QRectF first = placeOf(from * side());
        setInk(painter, from == attended ? colour : theme.faintText, first.height() >= 22 ? 12 : 10,
               from == attended ? QFont::Bold : QFont::Normal);
        painter.drawText(QRectF(0, first.top(), namesWidth - 6, first.height()), Qt::AlignVCenter | Qt::AlignRight,
                         regionName(*frame().trace, from) + " · " + QString::number(from));
        painter.drawText(QRectF(placeOf(from).left(), 0, first.width(), numbersHeight), Qt::AlignCenter,
                         QString::number(from));
        painter.setFont(sizedFont(font(), first.height() >= 22 ? 12 : 9));
        for (int to = 0; to < side(); ++to) {
            const QRectF cell = placeOf((from * side()) + to).adjusted(0.5, 0.5, -0.5, -0.5);
            const float weight = linkWeight(frame(), from, to);
            painter.fillRect(cell, withAlpha(colour, 0.04 + weight));
            painter.setPen(weight > 0.5F ? theme.surface : theme.text);
            painter.drawText(cell, Qt::AlignCenter,
                             weight >= 0.05F && cell.height() >= 11 ? QString::number(qRound(100 * weight)) : "");
        }
    }
    const RelationLinks links = linksAt(frame(), frame().word);
    painter.setPen(QPen(theme.text, 1.5));
    for (const auto& [to, weight] : links.targets) {
        painter.drawRect(placeOf((links.from * side()) + to).adjusted(1, 1, -1, -1));
    }
}

} // namespace cnm::inline widgets_trace
