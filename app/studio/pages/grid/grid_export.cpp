#include "studio/pages/grid/grid_export.h"

#include "base/files.h"
#include "export/figure_files.h"
#include "text/photo_names.h"
#include "widgets/charts/grid_charts.h"
#include "widgets/painters/theme.h"

namespace cnm::inline studio_pages {
namespace {

constexpr QSize chartSize(440, 320);
constexpr int pageMargin = 16;
constexpr int labelHeight = 64;

/// The charts that have something to show, two to a row and on white, under the label.
class Sheet {
public:
    Sheet(const GridAnalysis& analysis, const std::string& label) : m_text(qText(label + "\n" + allVerdicts(analysis)))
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
        return {(2 * chartSize.width()) + (3 * pageMargin),
                labelHeight + pageMargin + (rows * (chartSize.height() + pageMargin))};
    }

    void paint(QPainter& painter) const
    {
        painter.fillRect(QRect({}, size()), Qt::white);
        painter.setFont(sizedFont(QFont(), 11));
        painter.drawText(QRect(pageMargin, pageMargin, size().width() - (2 * pageMargin), labelHeight),
                         Qt::TextWordWrap, m_text);
        for (int index = 0; const auto& chart : m_charts) {
            const QPoint place(index % 2, index / 2);
            painter.save();
            painter.translate(pageMargin + (place.x() * (chartSize.width() + pageMargin)),
                              pageMargin + labelHeight + (place.y() * (chartSize.height() + pageMargin)));
            chart->paintOn(painter, chartSize);
            painter.restore();
            ++index;
        }
    }

private:
    QString m_text;
    std::vector<std::unique_ptr<GridChartView>> m_charts;
};

} // namespace

void exportGrid(const Path& file, const GridAnalysis& analysis, const std::string& label)
{
    const std::string suffix = suffixOf(file);
    if (suffix == ".svg" || suffix == ".pdf") {
        const Sheet sheet(analysis, label);
        const Figure figure{sheet.size(), [&](QPainter& painter) { sheet.paint(painter); }};
        writeFileAtomically(file,
                            (suffix == ".svg" ? figureToSvg : figureToPdf)(figure, "Backbones by attention types"));
    } else if (suffix == ".csv" || suffix == ".tex") {
        writeFileAtomically(file, suffix == ".csv" ? analysisToCsv(analysis, label) : analysisToLatex(analysis, label));
    } else {
        throw FileError(file, "the name must end in .svg, .pdf, .csv or .tex");
    }
}

} // namespace cnm::inline studio_pages
