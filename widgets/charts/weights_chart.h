#pragma once

#include "widgets/trace/playback.h"

#include <QWidget>

class QCustomPlot;
class QCPGraph;
class QCPItemStraightLine;
class QCPItemText;

namespace cnm::inline widgets_charts {

/// The module weights along the sentence. A click goes to a word.
class WeightsChart : public QWidget {
    Q_OBJECT

public:
    explicit WeightsChart(Playback* playback);

    /// The values drawn for a module.
    [[nodiscard]] QList<double> plotted(Module module) const;

protected:
    void changeEvent(QEvent* event) override;

private:
    void makeGraphs();
    void applyTheme();
    void replot();

    Playback* m_playback;
    QCustomPlot* m_plot;
    std::map<Module, QCPGraph*> m_graphs;
    QCPItemStraightLine* m_cursor;
    QCPItemText* m_note;
};

} // namespace cnm::inline widgets_charts
