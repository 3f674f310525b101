#include "studio/grid/grid_export.h"

#include "base/files.h"
#include "widgets/grid_charts.h"
#include "widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace cnm {
namespace {

constexpr QSize chartSize(440, 320);
constexpr int margin = 16;
constexpr int labelHeight = 64;

/// The charts that have something to show, two to a row and on white, under the label.
class Sheet {
public:
    Sheet(const GridAnalysis& analysis, const std::string& label)
        : m_text(QString::fromStdString(label + "\n" + (analysis.obstacle.empty() ? noiseVerdict(analysis) : "") + " " +
                                        rankingVerdict(analysis)))
    {
        for (const GridChart kind : allGridCharts) {
            auto chart = std::make_unique<GridChartView>(kind);
            chart->setPalette(studioPalette(false));
            chart->setAnalysis(analysis);
            if (!chart->isEmpty()) {
                m_charts.push_back(std::move(chart));
            }
        }
    }

    [[nodiscard]] QSize size() const
    {
        const int rows = static_cast<int>((m_charts.size() + 1) / 2);
        return {(2 * chartSize.width()) + (3 * margin), labelHeight + margin + (rows * (chartSize.height() + margin))};
    }

    void paintOn(QPaintDevice& device) const
    {
        QPainter painter(&device);
        painter.fillRect(QRect({}, size()), Qt::white);
        painter.setFont(sizedFont(QFont(), 11));
        painter.drawText(QRect(margin, margin, size().width() - (2 * margin), labelHeight), Qt::TextWordWrap, m_text);
        for (int index = 0; const auto& chart : m_charts) {
            const QPoint place(index % 2, index / 2);
            painter.save();
            painter.translate(margin + (place.x() * (chartSize.width() + margin)),
                              margin + labelHeight + (place.y() * (chartSize.height() + margin)));
            chart->paintOn(painter, chartSize);
            painter.restore();
            ++index;
        }
    }

private:
    QString m_text;
    std::vector<std::unique_ptr<GridChartView>> m_charts;
};

std::string picture(const Sheet& sheet, bool asSvg)
{
    // The charts are recorded at the screen's resolution, and would be scaled on a device with another.
    const int resolution = QWidget().logicalDpiX();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (asSvg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(resolution);
        svg.setSize(sheet.size());
        svg.setViewBox(QRect({}, sheet.size()));
        svg.setTitle("Backbones by attention types");
        sheet.paintOn(svg);
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(resolution);
        pdf.setPageSize(QPageSize(QSizeF(sheet.size()) / resolution, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        sheet.paintOn(pdf);
    }
    return buffer.data().toStdString();
}

} // namespace

void exportGrid(const Path& file, const GridAnalysis& analysis, const std::string& label)
{
    const QString suffix = QString::fromStdString(file.extension()).toLower();
    if (suffix == ".svg" || suffix == ".pdf") {
        writeFileAtomically(file, picture(Sheet(analysis, label), suffix == ".svg"));
    } else if (suffix == ".csv" || suffix == ".tex") {
        writeFileAtomically(file, suffix == ".csv" ? analysisToCsv(analysis, label) : analysisToLatex(analysis, label));
    } else {
        throw FileError(file, "the name must end in .svg, .pdf, .csv or .tex");
    }
}

} // namespace cnm
