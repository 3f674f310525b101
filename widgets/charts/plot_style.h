#pragma once

#include "widgets/painters/theme.h"

#include <qcustomplot.h>

namespace cnm::inline widgets_charts {

/// Quiet axes and grid lines in the theme's colours.
inline void stylePlot(QCustomPlot& plot, const Theme& theme)
{
    plot.setBackground(theme.surface);
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(theme.faintText);
        axis->setTickLabelFont(sizedFont(plot.font(), 10));
        axis->setLabelColor(theme.faintText);
        axis->setLabelFont(sizedFont(plot.font(), 10));
        axis->grid()->setPen(QPen(theme.line, 1));
        axis->grid()->setZeroLinePen(QPen(theme.line, 1));
    }
    for (int index = 0; index < plot.itemCount(); ++index) {
        if (auto* note = qobject_cast<QCPItemText*>(plot.item(index))) {
            note->setColor(theme.faintText);
            note->setBrush(theme.surface);
        }
    }
}

/// For a legend that has a row of the plot's layout to itself.
inline void styleLegendAsRow(QCustomPlot& plot)
{
    plot.legend->setFillOrder(QCPLegend::foColumnsFirst);
    plot.legend->setVisible(true);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setBrush(Qt::NoBrush);
    plot.legend->setMargins({});
    plot.legend->setIconSize(14, 12);
    plot.legend->setIconTextPadding(3);
    plot.legend->setFont(sizedFont(plot.font(), 9));
}

/// A line in the middle of the plot that says why it is empty.
inline QCPItemText* addNote(QCustomPlot& plot)
{
    auto* note = new QCPItemText(&plot);
    note->position->setType(QCPItemPosition::ptAxisRectRatio);
    note->position->setCoords(0.5, 0.5);
    note->setFont(sizedFont(plot.font(), 12));
    note->setPadding({6, 2, 6, 2});
    return note;
}

} // namespace cnm::inline widgets_charts
