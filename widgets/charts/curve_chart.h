#pragma once

#include <QWidget>

#include <optional>

class QCustomPlot;
class QCPItemText;

namespace cnm::inline widgets_charts {

/// One figure along the steps of training runs. Pointing at it gives the values there.
class CurveChart : public QWidget {
    Q_OBJECT

public:
    struct Curve {
        QString name;
        int style = 0; ///< Chooses the colour and the marker.
        bool isCurrent = false;
        QList<QPointF> points; ///< Step and value.
        bool isDashed = false;
        std::optional<double> ringedStep; ///< Its point there stands out.
    };

    explicit CurveChart(const QString& name);

    /// `whyEmpty` is shown if no curve has a point.
    void setCurves(const QList<Curve>& curves, double lastStep, const QString& whyEmpty);
    [[nodiscard]] const QList<Curve>& curves() const { return m_curves; }

    /// A piece of a curve in this style, for a legend.
    static QPixmap swatch(int style, const QPalette& palette);

protected:
    void changeEvent(QEvent* event) override;

private:
    void redraw();
    [[nodiscard]] QString valuesAt(double step) const;

    QCustomPlot* m_plot;
    QCPItemText* m_note;
    QList<Curve> m_curves;
};

} // namespace cnm::inline widgets_charts
