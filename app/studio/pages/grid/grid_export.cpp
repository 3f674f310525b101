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
Figure sheetOf(const GridAnalysis& analysis, const std::string& label)
{
    std::vector<std::shared_ptr<GridChartView>> charts;
    for (const GridChart kind : allGridCharts) {
        charts.push_back(std::make_shared<GridChartView>(kind));
        charts.back()->setPalette(studioPalette(false));
        charts.back()->setAnalysis(analysis);
    }
    std::erase_if(charts, std::mem_fn(&GridChartView::isEmpty));
    const QSize cell = chartSize + QSize(pageMargin, pageMargin);
    const QSize size((2 * cell.width()) + pageMargin,
                     labelHeight + pageMargin + (static_cast<int>(charts.size() + 1) / 2 * cell.height()));
    const auto paint = [=, text = qText(label + "\n" + allVerdicts(analysis))](QPainter& painter) {
        painter.fillRect(QRect({}, size), Qt::white);
        setInk(painter, Qt::black, 11);
        painter.drawText(QRect(pageMargin, pageMargin, size.width() - (2 * pageMargin), labelHeight), Qt::TextWordWrap,
                         text);
        for (int index = 0; index < std::ssize(charts); ++index) {
            painter.save();
            painter.translate(QPoint(index % 2 * cell.width(), labelHeight + (index / 2 * cell.height())) +
                              QPoint(pageMargin, pageMargin));
            charts[index]->paintOn(painter, chartSize);
            painter.restore();
        }
    };
    return {size, paint};
}

} // namespace

void exportGrid(const Path& file, const GridAnalysis& analysis, const std::string& label)
{
    const std::string suffix = suffixOf(file);
    if (suffix == ".svg" || suffix == ".pdf") {
        const Figure figure = sheetOf(analysis, label);
        writeFileAtomically(file,
                            (suffix == ".svg" ? figureToSvg : figureToPdf)(figure, "Backbones by attention types"));
    } else if (suffix == ".csv" || suffix == ".tex") {
        writeFileAtomically(file, suffix == ".csv" ? analysisToCsv(analysis, label) : analysisToLatex(analysis, label));
    } else {
        throw FileError(file, "the name must end in .svg, .pdf, .csv or .tex");
    }
}

} // namespace cnm::inline studio_pages
