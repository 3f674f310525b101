#include "widgets/painters/figures/overview_painter.h"

#include "widgets/painters/account_painter.h"
#include "widgets/painters/region_painter.h"

#include <QPainterPath>

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

constexpr double headingsHeight = 42;
constexpr size_t mostRegionRows = 6;
constexpr double widestFlow = 30;

/// By ModelPart, under the headings. The streams get what the boxes leave.
std::array<QRectF, 4> columnsIn(QSizeF size)
{
    constexpr std::array widths{132.0, 152.0, 86.0, 112.0};
    constexpr std::array gaps{0.46, 0.36, 0.18, 0.0};
    const double spare = size.width() - 2 - std::reduce(widths.begin(), widths.end());
    std::array<QRectF, 4> columns;
    double left = 1;
    for (size_t index = 0; QRectF& column : columns) {
        column = {left, headingsHeight, widths.at(index), size.height() - headingsHeight - 2};
        left = column.right() + (spare * gaps.at(index++));
    }
    return columns;
}

/// Or the headings would float far above their boxes.
QRectF notTooTall(const QRectF& room)
{
    const double spare = std::max(0.0, room.height() - (room.width() / 2)) / 2;
    return room.adjusted(0, spare, 0, -spare);
}

QRectF slotIn(const QRectF& room, size_t index, size_t count, double tallest, double gap = 0)
{
    const double step = std::min(tallest + gap, (room.height() + gap) / static_cast<double>(count));
    const double top = room.center().y() - (((step * static_cast<double>(count)) - gap) / 2);
    return {room.left(), top + (step * static_cast<double>(index)), room.width(), step - gap};
}

bool readsCells(const TraceFrame& frame)
{
    return frame.trace && frame.trace->grid.cells() > 0;
}

const LayerTrace& layerOnShow(const TraceFrame& frame)
{
    static const LayerTrace none;
    return frame.trace ? frame.layerAt(frame.word) : none;
}

bool lacksController(const TraceFrame& frame)
{
    return frame.trace && layerOnShow(frame).modules.empty();
}

/// Without a controller, each module is heard in full.
double weightOf(const TraceFrame& frame, Module module)
{
    const ModuleWeights& weights = layerOnShow(frame).modules;
    if (!frame.trace || frame.trace->edits.muted.contains(module)) {
        return 0;
    }
    return weights.contains(module) ? weights.at(module) : 1;
}

/// The hidden ones and those that the caption looks at most, in their own order. They stay from word to word.
std::vector<int> listedRegions(const TraceFrame& frame)
{
    std::vector<float> use(frame.trace ? frame.trace->regions.size() : 0);
    std::vector<int> regions(use.size());
    std::iota(regions.begin(), regions.end(), 0);
    for (int word = 0; word < frame.wordCount(); ++word) {
        const WordAttention attended = attentionAt(frame, word);
        for (const int region : regions) {
            const bool stays =
                region == attended.strongestRegion() || frame.trace->edits.hiddenRegions.contains(region);
            use[region] = std::max(use[region], attended.on(region) + (stays ? 1.0F : 0.0F));
        }
    }
    std::ranges::stable_sort(regions, std::greater(), [&](int region) { return use[region]; });
    regions.resize(std::min(regions.size(), mostRegionRows));
    std::ranges::sort(regions);
    return regions;
}

void addRegionBoxes(std::vector<OverviewBox>& boxes, const TraceFrame& frame, const QRectF& column)
{
    if (readsCells(frame)) {
        boxes.push_back({ModelPart::Regions, slotIn(column, 0, 1, 150), tr("Cells")});
        return;
    }
    const std::vector<int> regions = listedRegions(frame);
    for (size_t index = 0; const int region : regions) {
        const float share = attentionAt(frame, frame.word).on(region);
        const QString text = share >= 0.03F ? tr("%1 attention").arg(percent(share)) : QString();
        boxes.push_back({.rect = slotIn(column, index++, regions.size(), 46, regions.size() < mostRegionRows ? 5 : 3),
                         .title = regionName(*frame.trace, region),
                         .text = frame.trace->edits.hiddenRegions.contains(region) ? tr("hidden") : text,
                         .region = region});
    }
}

QString jobOf(const TraceFrame& frame, Module module)
{
    static const std::map<Module, const char*> jobs{{Module::Object, "names things"},
                                                    {Module::Attribute, "describes them"},
                                                    {Module::Relation, "connects them"},
                                                    {Module::Function, "adds small words"},
                                                    {Module::Grid, "weighs the cells"}};
    if (frame.trace && frame.trace->edits.muted.contains(module)) {
        return tr("muted");
    }
    if (module == Module::Relation && frame.head != allHeads) {
        return tr("head %1 on show").arg(frame.head + 1);
    }
    return jobs.contains(module) ? tr(jobs.at(module)) : QString();
}

void addModuleBoxes(std::vector<OverviewBox>& boxes, const TraceFrame& frame, const QRectF& column)
{
    const LayerTrace& layer = layerOnShow(frame);
    std::vector<Module> modules = frame.modules();
    if (lacksController(frame)) {
        modules.clear();
        std::ranges::for_each(layer.attention, [&](const auto& entry) { modules.push_back(entry.first); });
    }
    for (size_t index = 0; const Module module : modules) {
        const QString name = module == Module::Grid ? tr("Attention") : moduleTitle(module);
        boxes.push_back({ModelPart::Module, slotIn(column, index++, modules.size(), 56, 9),
                         layer.modules.contains(module) ? name + " " + percent(layer.modules.at(module)) : name,
                         jobOf(frame, module), module});
    }
}

std::vector<OverviewBox> boxesIn(const TraceFrame& frame, QSizeF size)
{
    const auto [regions, modules, controller, word] = columnsIn(size);
    std::vector<OverviewBox> all;
    addRegionBoxes(all, frame, regions);
    addModuleBoxes(all, frame, modules);
    const auto strongest = layerOnShow(frame).strongestModule();
    all.push_back({ModelPart::Controller, slotIn(controller, 0, 1, 64),
                   lacksController(frame) ? tr("Decoder") : tr("Controller"),
                   strongest ? tr("favours %1").arg(moduleTitle(*strongest)) : QString()});
    if (frame.trace) {
        const Word& spoken = frame.wordAt(frame.word);
        const QString likely = spoken.assumed ? tr("%1, assumed") : tr("%1 likely");
        all.push_back({ModelPart::Word, slotIn(word, 0, 1, 140), qText(spoken.text),
                       spoken.unknown ? tr("unknown") : likely.arg(percent(spoken.probability))});
    }
    return all;
}

QPointF leftOf(const QRectF& box)
{
    return {box.left(), box.center().y()};
}

QPointF rightOf(const QRectF& box)
{
    return {box.right(), box.center().y()};
}

/// While a new word comes in, a light travels along it.
void paintStream(QPainter& painter, QPointF from, QPointF to, const QColor& colour, double width, double travelled = 1)
{
    const double middle = (from.x() + to.x()) / 2;
    QPainterPath line(from);
    line.cubicTo({middle, from.y()}, {middle, to.y()}, to);
    if (width < 1.5) {
        painter.strokePath(line, QPen(colour, 1));
        return;
    }
    QPainterPath band = line.translated(0, -width / 2);
    band.connectPath(line.translated(0, width / 2).toReversed());
    painter.fillPath(band, colour);
    if (travelled > 0 && travelled < 1 && width > 6) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(Qt::white);
        painter.drawEllipse(line.pointAtPercent(travelled), 3.5, 3.5);
    }
}

/// Each is as wide as what reaches the word through it. A hairline is a way that is open, but hardly used.
void paintStreams(QPainter& painter, const Theme& theme, const TraceFrame& frame, const std::vector<OverviewBox>& boxes)
{
    const LayerTrace& layer = layerOnShow(frame);
    const QRectF controller = std::ranges::find(boxes, ModelPart::Controller, &OverviewBox::part)->rect;
    double inlet = controller.center().y() - (widestFlow / 2);
    for (const OverviewBox& box : boxes) {
        if (box.part != ModelPart::Module || (frame.trace && frame.trace->edits.muted.contains(box.module))) {
            continue;
        }
        const double weight = weightOf(frame, box.module);
        const QColor colour = withAlpha(theme.of(box.module), 0.45);
        const RegionWeights& shares = layer.attentionOf(box.module).weights;
        for (const OverviewBox& row : boxes) {
            if (row.part != ModelPart::Regions || shares.empty() ||
                frame.trace->edits.hiddenRegions.contains(row.region)) {
                continue;
            }
            const double share = weight * (row.region == noRegion ? 1 : shares[row.region]);
            const bool isLit = share >= 0.03 && layer.looksAtPhoto();
            paintStream(painter, rightOf(row.rect), leftOf(box.rect), isLit ? colour : withAlpha(theme.faintText, 0.16),
                        isLit ? 0.7 * widestFlow * share : 0, 2 * frame.blend);
        }
        paintStream(painter, rightOf(box.rect), {controller.left(), inlet + (widestFlow * weight / 2)}, colour,
                    widestFlow * weight, (2 * frame.blend) - 1);
        inlet += widestFlow * weight;
    }
}

/// In smaller type where it would not fit.
void paintLine(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text,
               const QColor& colour, int pixels, QFont::Weight weight = QFont::Normal)
{
    while (pixels > 10 && QFontMetricsF(sizedFont({}, pixels, weight)).horizontalAdvance(text) > room.width()) {
        --pixels;
    }
    setInk(painter, colour, pixels, weight);
    drawElided(painter, room, alignment, text);
}

/// The one that speaks is filled.
void paintModule(QPainter& painter, const Theme& theme, const TraceFrame& frame, const OverviewBox& box)
{
    const bool speaks = frame.trace && layerOnShow(frame).speakingModule() == box.module;
    const bool isMuted = frame.trace && frame.trace->edits.muted.contains(box.module);
    const QColor colour = isMuted ? theme.faintText : theme.of(box.module);
    const QColor solid = colour == theme.text ? theme.faintText : colour;
    drawBox(painter, box.rect, QPen(withAlpha(solid, speaks ? 1 : 0.5), 1.2),
            withAlpha(solid, speaks ? 1 : 0.04 + (0.3 * weightOf(frame, box.module))), 7);
    const QRectF line(box.rect.left() + 10, box.rect.center().y() - 17, box.rect.width() - 19, 18);
    const QColor ink = speaks ? theme.surface : colour;
    paintLine(painter, line.adjusted(0, 0, -42, 0), Qt::AlignLeft, box.title.section(' ', 0, 0), ink, 13, QFont::Bold);
    paintLine(painter, line, Qt::AlignRight, box.title.section(' ', 1), ink, 13, QFont::Bold);
    paintLine(painter, line.translated(0, 17), Qt::AlignLeft, box.text, speaks ? theme.surface : theme.text, 12);
    if (isMuted) {
        painter.drawLine(leftOf(line), rightOf(line));
    }
}

void paintWord(QPainter& painter, const Theme& theme, const TraceFrame& frame, const OverviewBox& box,
               const QColor& colour)
{
    drawBox(painter, box.rect, QPen(colour, 1.2), withAlpha(colour, 0.07), 7);
    QRectF row(box.rect.left() + 8, box.rect.top() + 10, box.rect.width() - 16, 28);
    paintLine(painter, row, Qt::AlignHCenter, box.title, colour, 22, QFont::Bold);
    row = {row.left(), row.bottom(), row.width(), 18};
    paintLine(painter, row, Qt::AlignHCenter, box.text, theme.text, 12);
    row.translate(0, 13);
    painter.setPen(withAlpha(colour, 0.25));
    painter.drawLine(row.bottomLeft() - QPointF(0, 4), row.bottomRight() - QPointF(0, 4));
    const std::vector<Candidate>& others = frame.wordAt(frame.word).candidates;
    for (const Candidate& other : std::span(others).first(std::min<size_t>(others.size(), 3))) {
        row.translate(0, 20);
        paintLine(painter, row.adjusted(0, 0, -30, 0), Qt::AlignLeft, candidateText(other), theme.faintText, 12);
        paintLine(painter, row, Qt::AlignRight, percent(other.probability), theme.faintText, 11);
    }
}

void paintHeadings(QPainter& painter, const Theme& theme, const TraceFrame& frame, QSizeF size)
{
    using Heading = std::pair<QString, QString>;
    const size_t regions = frame.trace ? frame.trace->regions.size() : 0;
    const size_t layers = frame.trace ? frame.trace->layerCount() : 1;
    std::array headings{Heading(tr("Regions"), tr("parts of the photo")),
                        Heading(tr("Modules"), tr("each has one job")), Heading(tr("Controller"), tr("weighs them")),
                        Heading(tr("Word"), tr("and its rivals"))};
    if (readsCells(frame)) {
        headings[0] = {tr("Cells"), tr("a grid of %1 × %2").arg(frame.trace->grid.rows).arg(frame.trace->grid.columns)};
    } else if (regions > mostRegionRows) {
        headings[0].second = tr("%1 of %2 in the photo").arg(mostRegionRows).arg(regions);
    }
    if (lacksController(frame)) {
        headings[1] = {readsCells(frame) ? tr("No modules") : tr("Module"), {}};
        headings[2] = {tr("No controller"), {}};
    } else if (layers > 1) {
        headings[2].second = tr("layer %1 of %2").arg(frame.layer + 1).arg(layers);
    }
    for (size_t index = 0; const QRectF& column : columnsIn(size)) {
        const auto& [title, text] = headings.at(index++);
        const QRectF line(column.left() - 12, 0, column.width() + 24, 18);
        paintLine(painter, line, Qt::AlignHCenter, title, theme.text, 13, QFont::DemiBold);
        paintLine(painter, line.translated(0, 16), Qt::AlignHCenter, text, theme.faintText, 11);
    }
}

/// A square at the thing's spot, or for someone who stands above it, where the head is.
QRect squareOf(const Trace& trace, int region, const QRect& photo)
{
    const QRectF box = regionRect(trace, region, photo) & photo;
    const bool stands = hasFace(trace.regions[region]) && box.height() > box.width();
    const double side = std::min(box.width(), box.height()) * (stands ? 0.6 : 1);
    const QPointF corner = spotOf(trace, region, photo) - QPointF(side / 2, side / 2);
    const double top = stands ? box.top() : corner.y();
    return QRectF(std::max(box.left(), std::min(corner.x(), box.right() - side)),
                  std::max(box.top(), std::min(top, box.bottom() - side)), side, side)
               .toAlignedRect() &
           photo;
}

} // namespace

OverviewPainter::OverviewPainter(const QImage& photo)
    : m_photo(photo.isNull() ? photo : sampledFor(photo, fittedIn(photo.size(), {0, 0, 240, 240}).size()))
{
}

std::vector<OverviewBox> OverviewPainter::boxes(const TraceFrame& frame, const QRectF& room)
{
    const auto [placement, size] = zoomedInto(notTooTall(room), usualSize);
    std::vector<OverviewBox> all = boxesIn(frame, size);
    for (OverviewBox& box : all) {
        box.rect = placement.mapRect(box.rect);
    }
    return all;
}

void OverviewPainter::paint(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room) const
{
    const auto [placement, size] = zoomedInto(notTooTall(room), usualSize);
    const std::vector<OverviewBox> all = boxesIn(frame, size);
    const QColor spoken = frame.trace ? theme.of(layerOnShow(frame).speakingModule()) : theme.text;
    painter.save();
    painter.setTransform(placement, true);
    paintHeadings(painter, theme, frame, size);
    paintStreams(painter, theme, frame, all);
    for (const OverviewBox& box : all) {
        if (box.part == ModelPart::Regions) {
            paintRegion(painter, theme, frame, box);
        } else if (box.part == ModelPart::Module) {
            paintModule(painter, theme, frame, box);
        } else if (box.part == ModelPart::Controller) {
            drawBox(painter, box.rect, QPen(theme.faintText, 1.2), theme.surface, 7);
            const QRectF line(box.rect.left() + 3, box.rect.center().y() - 17, box.rect.width() - 6, 18);
            const bool isSilent = box.text.isEmpty();
            paintLine(painter, isSilent ? box.rect : line, Qt::AlignHCenter,
                      isSilent ? box.title : box.text.section(' ', 0, 0), theme.text, 12);
            paintLine(painter, line.translated(0, 17), Qt::AlignHCenter, box.text.section(' ', 1), spoken, 12,
                      QFont::Bold);
        } else {
            const QPointF tip = leftOf(box.rect) - QPointF(2, 0);
            paintStream(painter, rightOf(all[all.size() - 2].rect), tip - QPointF(8, 0), spoken, 2);
            painter.setPen(Qt::NoPen);
            painter.setBrush(spoken);
            painter.drawPolygon(QPolygonF({tip, tip + QPointF(-10, -6), tip + QPointF(-10, 6)}));
            paintWord(painter, theme, frame, box, spoken);
        }
    }
    painter.restore();
}

void OverviewPainter::paintRegion(QPainter& painter, const Theme& theme, const TraceFrame& frame,
                                  const OverviewBox& box) const
{
    if (box.region == noRegion) {
        const QRectF place = fittedIn(QSize(frame.trace->width, frame.trace->height), box.rect.adjusted(4, 4, -4, -4));
        drawBox(painter, box.rect, QPen(theme.line, 1.2), theme.surface, 7);
        drawPhoto(painter, place, m_photo);
        paintAttentionAlone(painter, frame, place);
        return;
    }
    const WordAttention attended = attentionAt(frame, frame.word);
    const QColor colour = theme.of(attended.module);
    drawBox(painter, box.rect, QPen(box.region == attended.strongestRegion() ? colour : theme.line, 1.2),
            withAlpha(colour, 0.12 * attended.on(box.region)), 7);
    const double side = std::min(box.rect.height() - 6, 34.0);
    painter.setOpacity(frame.trace->edits.hiddenRegions.contains(box.region) ? 0.25 : 1);
    drawPhoto(painter, {box.rect.left() + 4, box.rect.center().y() - (side / 2), side, side},
              m_photo.copy(squareOf(*frame.trace, box.region, m_photo.rect())));
    painter.setOpacity(1);
    const QRectF line(box.rect.left() + side + 9, box.rect.center().y() - (box.text.isEmpty() ? 8 : 15),
                      box.rect.width() - side - 11, 16);
    paintLine(painter, line, Qt::AlignLeft, box.title, theme.text, 12);
    paintLine(painter, line.translated(0, 14), Qt::AlignLeft, box.text, colour, 11);
}

} // namespace cnm::inline widgets_painters
