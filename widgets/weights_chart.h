#pragma once

#include "widgets/playback.h"

#include <QWidget>

class QCustomPlot;
class QCPItemStraightLine;
class QCPItemText;

namespace cnm {

/// The four module weights along the sentence. A click goes to a word.
class WeightsChart : public QWidget {
    Q_OBJECT

public:
    explicit WeightsChart(Playback* playback);

    /// The values drawn for a module.
    [[nodiscard]] QList<double> plotted(Module module) const;

protected:
    void changeEvent(QEvent* event) override;

private:
    void applyTheme();
    void replot();

    Playback* m_playback;
    QCustomPlot* m_plot;
    QCPItemStraightLine* m_cursor;
    QCPItemText* m_note;
};

} // namespace cnm
