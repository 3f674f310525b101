#include "widgets/painters/heat_map_painter.h"

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

/// Smoothed to this many samples for each cell before it is coloured, so that no muddy colours come between cells.
constexpr int samplesPerCell = 12;

QColor colourOf(double heat)
{
    static constexpr std::array<std::array<double, 4>, 5> stops{
        {{10, 10, 30, 165}, {70, 25, 110, 130}, {215, 60, 70, 115}, {255, 160, 30, 115}, {255, 245, 170, 125}}};
    const double place = std::clamp(heat, 0.0, 0.999) * (stops.size() - 1);
    const auto below = static_cast<size_t>(place);
    const auto channel = [&](size_t index) {
        return qRound(std::lerp(stops.at(below).at(index), stops.at(below + 1).at(index), place - std::floor(place)));
    };
    return {channel(0), channel(1), channel(2), channel(3)};
}

} // namespace

void paintHeatMap(QPainter& painter, const TraceFrame& frame, const QRectF& photo)
{
    const auto [rows, columns] = frame.trace->grid;
    RegionWeights heat = attentionAt(frame, frame.word).cells;
    heat.resize(frame.trace->grid.cells());
    const double scale = std::reduce(heat.begin(), heat.end()) / std::max(std::ranges::max(heat), 1e-9F);

    QImage levels(columns, rows, QImage::Format_Grayscale8);
    for (int cell = 0; cell < rows * columns; ++cell) {
        levels.scanLine(cell / columns)[cell % columns] =
            static_cast<uchar>(255 * std::clamp(scale * heat[cell], 0.0, 1.0));
    }
    levels = levels
                 .scaled((levels.size() * samplesPerCell).boundedTo({512, 512}), Qt::IgnoreAspectRatio,
                         Qt::SmoothTransformation)
                 .convertToFormat(QImage::Format_Grayscale8);
    QImage map(levels.constBits(), levels.width(), levels.height(), levels.bytesPerLine(), QImage::Format_Indexed8);
    QList<QRgb> colours(256);
    std::ranges::generate(colours, [level = 0]() mutable { return colourOf(level++ / 255.0).rgba(); });
    map.setColorTable(colours);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(photo, map.convertToFormat(QImage::Format_ARGB32_Premultiplied));
}

} // namespace cnm::inline widgets_painters
