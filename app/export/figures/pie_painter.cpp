#include "export/figures/pie_painter.h"

namespace cnm::inline exports {
namespace {

constexpr int narrowestCell = 150;
constexpr double diameter = 100;
constexpr int fullCircle = 360 * 16;

void paintPie(QPainter& painter, const Theme& theme, const Pie& pair, const QRectF& cell)
{
    struct Slice {
        QString name;
        int votes = 0;
        QColor colour;
    };
    std::vector<Slice> slices{{pair.one, pair.wins, pair.oneColour}, {tr("same"), pair.ties, QColor(0xA9AFB8)}};
    if (pair.identical > 0) {
        slices.push_back({tr("identical"), pair.identical, QColor(0xDADDE2)});
    }
    slices.push_back({pair.other, pair.losses, pair.otherColour});

    const QRectF circle(cell.topLeft() + QPointF(10, 0), QSizeF(diameter, diameter));
    QRectF line(cell.left(), circle.bottom() + 5, cell.width() - 6, 15);
    painter.setFont(sizedFont(QFont(), 11));
    int counted = 0;
    const auto angle = [&] { return (fullCircle / 4) - qRound(1.0 * fullCircle * counted / pair.votes()); };
    for (const Slice& slice : slices) {
        const int start = angle();
        counted += slice.votes;
        painter.setPen(Qt::NoPen);
        painter.setBrush(slice.colour);
        if (slice.votes == pair.votes()) {
            painter.drawEllipse(circle);
        } else {
            painter.drawPie(circle, start, angle() - start);
        }
        painter.drawRect(QRectF(line.left(), line.center().y() - 4.5, 9, 9));
        painter.setPen(theme.text);
        painter.drawText(
            line.adjusted(13, 0, 0, 0), Qt::AlignVCenter,
            painter.fontMetrics().elidedText(percent(1.0 * slice.votes / pair.votes()) + " " + slice.name.simplified(),
                                             Qt::ElideMiddle, qRound(line.width()) - 13));
        line.translate(0, line.height());
    }
    painter.setPen(theme.faintText);
    painter.drawText(line, Qt::AlignVCenter, pair.hasClearLead ? tr("a clear lead") : tr("no clear lead"));
}

} // namespace

PieSheet::PieSheet(const std::vector<PieGroup>& criteria, int width)
{
    size_t most = 1;
    for (const PieGroup& criterion : criteria) {
        most = std::max(most, criterion.pairs.size());
    }
    const size_t columns = std::clamp<size_t>(width / narrowestCell, 1, most);
    m_cellWidth = width / static_cast<double>(columns);
    for (const PieGroup& criterion : criteria) {
        for (size_t index = 0; index < criterion.pairs.size(); ++index) {
            if (index % columns == 0) {
                m_rows.push_back({index == 0 ? criterion.title.simplified() : QString(), {}});
            }
            m_rows.back().pairs.push_back(criterion.pairs[index]);
        }
    }
}

void PieSheet::paintRow(QPainter& painter, const Theme& theme, int row) const
{
    setInk(painter, theme.text, 13, QFont::DemiBold);
    painter.drawText(QPointF(0, 20), m_rows[row].title);
    for (int column = 0; const Pie& pair : m_rows[row].pairs) {
        paintPie(painter, theme, pair, {m_cellWidth * column++, 30, m_cellWidth, diameter});
    }
}

} // namespace cnm::inline exports
