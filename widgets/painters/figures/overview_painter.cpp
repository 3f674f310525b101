#include "widgets/painters/figures/overview_painter.h"

#include "widgets/painters/candidates_painter.h"
#include "widgets/painters/region_painter.h"

#include <QObject>
#include <QPainterPath>

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

constexpr double flowTop = 44;
constexpr double flowHeight = 334;
constexpr double flowMiddle = flowTop + (flowHeight / 2);
constexpr QRectF photoRoom(1, flowTop, 150, flowHeight);
constexpr QRectF detectorBox(180, flowMiddle - 88, 112, 76);
constexpr QRectF backboneBox(180, flowMiddle + 12, 112, 76);
constexpr QRectF regionsBox(322, flowTop, 160, flowHeight);
constexpr QRectF moduleRoom(566, flowTop, 130, flowHeight);
constexpr QRectF controllerBox(754, flowMiddle - 48, 104, 96);
constexpr QRectF decoderBox(884, flowMiddle - 48, 108, 96);
constexpr QRectF wordBox(1018, flowMiddle - 78, 101, 156);
constexpr size_t mostRegionRows = 7;
constexpr double widestFlow = 40;

/// Those that the caption looks at most, in their own order. They stay the same from word to word.
std::vector<int> listedRegions(const TraceFrame& frame)
{
    std::vector<float> use(frame.trace->regions.size());
    std::vector<int> regions(use.size());
    std::iota(regions.begin(), regions.end(), 0);
    for (int word = 0; word < frame.wordCount(); ++word) {
        const WordAttention attended = attentionAt(frame, word);
        std::ranges::for_each(regions, [&](int region) { use[region] = std::max(use[region], attended.on(region)); });
    }
    std::ranges::stable_sort(regions, std::greater(), [&](int region) { return use[region]; });
    regions.resize(std::min(regions.size(), mostRegionRows));
    std::ranges::sort(regions);
    return regions;
}

QRectF slotIn(const QRectF& room, size_t index, size_t count, double tallest, double gap)
{
    const double step = std::min(tallest + gap, (room.height() + gap) / static_cast<double>(count));
    const double top = room.center().y() - (((step * static_cast<double>(count)) - gap) / 2);
    return {room.left(), top + (step * static_cast<double>(index)), room.width(), step - gap};
}

QRectF regionRow(size_t index, size_t count)
{
    return slotIn(regionsBox.adjusted(6, 42, -6, -6), index, count, 52, 4);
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
    QPainterPath band({from.x(), from.y() - (width / 2)});
    band.cubicTo(middle, from.y() - (width / 2), middle, to.y() - (width / 2), to.x(), to.y() - (width / 2));
    band.lineTo(to.x(), to.y() + (width / 2));
    band.cubicTo(middle, to.y() + (width / 2), middle, from.y() + (width / 2), from.x(), from.y() + (width / 2));
    painter.setPen(QPen(colour, 0.8));
    painter.setBrush(colour);
    painter.drawPath(band);
    if (travelled > 0 && travelled < 1 && width > 4) {
        QPainterPath line(from);
        line.cubicTo({middle, from.y()}, {middle, to.y()}, to);
        painter.setBrush(Qt::white);
        painter.drawEllipse(line.pointAtPercent(travelled), 4, 4);
    }
}

void paintArrow(QPainter& painter, QPointF from, QPointF to, const QColor& colour)
{
    paintStream(painter, from, to - QPointF(7, 0), colour, 1.4);
    painter.drawPolygon(QPolygonF({to - QPointF(1, 0), to + QPointF(-8, -4), to + QPointF(-8, 4)}));
}

float easedAttention(const TraceFrame& frame, Module module, int region)
{
    const auto at = [&](int word) {
        return WordAttention{module, frame.layerAt(word).attentionOf(module).weights}.on(region);
    };
    return std::lerp(at(frame.previousWord >= 0 ? frame.previousWord : frame.word), at(frame.word),
                     static_cast<float>(frame.blend));
}

/// Into each module as wide as its attention, and out of it as wide as its weight.
void paintModuleFlows(QPainter& painter, const Theme& theme, const TraceFrame& frame,
                      const std::vector<OverviewBox>& boxes)
{
    const ModuleWeights weights = frame.easedModules();
    const std::vector<int> regions = listedRegions(frame);
    double inlet = flowMiddle - (widestFlow / 2);
    for (const OverviewBox& box : boxes) {
        if (box.part != ModelPart::Module) {
            continue;
        }
        const QColor colour = theme.of(box.module);
        if (box.module == Module::Grid) {
            paintArrow(painter, rightOf(regionsBox), leftOf(box.rect), theme.faintText);
        }
        const bool isMuted = frame.trace->edits.muted.contains(box.module);
        const double weight = weights.contains(box.module) ? weights.at(box.module) : 1;
        for (size_t row = 0; row < regions.size() && box.module != Module::Grid && !isMuted; ++row) {
            if (const float share = easedAttention(frame, box.module, regions[row]); share >= 0.03F) {
                paintStream(painter, {regionsBox.right(), regionRow(row, regions.size()).center().y()},
                            leftOf(box.rect), withAlpha(colour, 0.1 + (0.6 * weight)), share * (3 + (15 * weight)),
                            weight > 0.5 ? 2 * frame.blend : 1);
            }
        }
        if (isMuted) {
            continue;
        }
        if (weights.empty()) {
            paintArrow(painter, rightOf(box.rect), leftOf(decoderBox), colour);
        } else {
            paintStream(painter, rightOf(box.rect), {controllerBox.left(), inlet + (widestFlow * weight / 2)},
                        withAlpha(colour, 0.6), widestFlow * weight, (2 * frame.blend) - 1);
            inlet += widestFlow * weight;
        }
    }
}

void paintBox(QPainter& painter, const Theme& theme, const OverviewBox& box, const QColor& colour, double strength)
{
    painter.setPen(QPen(withAlpha(colour, 0.45 + strength), 1 + strength));
    painter.setBrush(withAlpha(colour, 0.03 + (0.15 * strength)));
    painter.drawRoundedRect(box.rect, 8, 8);
    const bool isAtTop = box.part == ModelPart::Regions || box.part == ModelPart::Word;
    constexpr int flags = static_cast<int>(Qt::AlignHCenter) | Qt::TextWordWrap;
    const QRectF inside = box.rect.adjusted(4, 0, -4, 0);
    painter.setFont(sizedFont(QFont(), 12));
    const double height = std::min(painter.boundingRect(inside, flags, box.text).height(), box.rect.height() - 26);
    const double top = isAtTop ? box.rect.top() + 4 : box.rect.center().y() - ((height + 20) / 2);
    painter.setPen(theme.faintText);
    painter.drawText(QRectF(inside.left(), top + 20, inside.width(), height), flags, box.text);
    int pixels = box.part == ModelPart::Word ? 18 : 13;
    while (pixels > 9 &&
           QFontMetricsF(sizedFont(QFont(), pixels, QFont::DemiBold)).horizontalAdvance(box.title) > inside.width()) {
        --pixels;
    }
    painter.setFont(sizedFont(QFont(), pixels, QFont::DemiBold));
    painter.setPen(box.part == ModelPart::Module || box.part == ModelPart::Word ? colour : theme.text);
    drawElided(painter, {inside.left(), top - 1, inside.width(), 22}, Qt::AlignHCenter, box.title);
}

void paintOtherWords(QPainter& painter, const Theme& theme, const TraceFrame& frame)
{
    QRectF row(wordBox.left() + 6, wordBox.top() + 52, wordBox.width() - 12, 20);
    painter.setPen(theme.faintText);
    painter.setFont(sizedFont(QFont(), 11, QFont::DemiBold));
    painter.drawText(row, Qt::AlignCenter, QObject::tr("or else"));
    painter.setFont(sizedFont(QFont(), 11));
    for (const Candidate& other : candidatesAt(frame)) {
        if (other.text != frame.wordAt(frame.word).text) {
            row.translate(0, 19);
            drawElided(painter, row.adjusted(0, 0, -28, 0), Qt::AlignLeft,
                       other.text == endOfCaptionText ? QObject::tr("(stop)") : qText(other.text));
            painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, percent(other.probability));
        }
    }
}

void paintStageTitles(QPainter& painter, const Theme& theme)
{
    const auto title = [&](double left, double right, const QString& text) {
        painter.setFont(sizedFont(QFont(), 14, QFont::DemiBold));
        painter.setPen(theme.faintText);
        painter.drawText(QRectF(left, 2, right - left, 24), Qt::AlignCenter, text);
        painter.setPen(QPen(theme.line, 2));
        painter.drawLine(QLineF(left, 29, right, 29));
    };
    title(photoRoom.left(), regionsBox.right(), QObject::tr("Once for the photo"));
    title(regionsBox.right() + 16, wordBox.right(), QObject::tr("Again for each word"));
}

QString jobOf(Module module)
{
    static const std::map<Module, const char*> jobs{{Module::Object, "names things"},
                                                    {Module::Attribute, "describes them"},
                                                    {Module::Relation, "links them"},
                                                    {Module::Function, "adds small words, without looking"},
                                                    {Module::Grid, "weighs the cells"}};
    return jobs.contains(module) ? QObject::tr(jobs.at(module)) : QString();
}

void addModuleBoxes(std::vector<OverviewBox>& boxes, const TraceFrame& frame)
{
    const ModuleWeights weights = frame.easedModules();
    std::set<Module> modules;
    std::ranges::for_each(weights, [&](const auto& entry) { modules.insert(entry.first); });
    std::ranges::for_each(frame.layerAt(frame.word).attention, [&](const auto& entry) { modules.insert(entry.first); });
    for (size_t index = 0; const Module module : modules) {
        const QString name = module == Module::Grid ? QObject::tr("Attention") : moduleTitle(module);
        boxes.push_back({ModelPart::Module, slotIn(moduleRoom, index++, modules.size(), 72, 12),
                         weights.contains(module) ? name + " " + percent(weights.at(module)) : name,
                         frame.trace->edits.muted.contains(module) ? QObject::tr("muted") : jobOf(module), module});
    }
}

} // namespace

OverviewPainter::OverviewPainter(const QImage& photo, QString backbone)
    : m_photo(sampledFor(photo, fittedIn(photo.size(), {0, 0, 240, 240}).size())), m_backbone(std::move(backbone))
{
}

std::vector<OverviewBox> OverviewPainter::boxes(const TraceFrame& frame) const
{
    const Trace& trace = *frame.trace;
    const bool hasGrid = trace.grid.cells() > 0;
    std::vector<OverviewBox> all{{ModelPart::Photo, fittedIn(m_photo.size(), photoRoom), QObject::tr("Photo")}};
    if (!hasGrid) {
        all.push_back({ModelPart::Detector, detectorBox, QObject::tr("Detector"),
                       trace.detectedCount() == 1 ? QObject::tr("finds 1 object")
                                                  : QObject::tr("finds %1 objects").arg(trace.detectedCount())});
    }
    all.push_back({ModelPart::Backbone, backboneBox, QObject::tr("Backbone"),
                   QObject::tr("%1 turns pixels into numbers").arg(m_backbone)});
    const size_t listed = std::min(trace.regions.size(), mostRegionRows);
    const QString count = listed < trace.regions.size() ? QObject::tr("the %1 most used").arg(listed)
                                                        : QObject::tr("one vector for each");
    all.push_back({ModelPart::Regions, regionsBox,
                   hasGrid ? QObject::tr("%1 × %2 cells").arg(trace.grid.rows).arg(trace.grid.columns)
                           : QObject::tr("Regions: %1").arg(trace.regions.size()),
                   count});
    addModuleBoxes(all, frame);
    if (!frame.layerAt(frame.word).modules.empty()) {
        all.push_back({ModelPart::Controller, controllerBox, QObject::tr("Controller"),
                       QObject::tr("mixes the modules by weight")});
    }
    const Word& word = frame.wordAt(frame.word);
    all.push_back({ModelPart::Decoder, decoderBox, QObject::tr("Decoder"),
                   frame.word == 0 ? QObject::tr("begins the caption")
                                   : QObject::tr("goes on after “%1”").arg(qText(frame.wordAt(frame.word - 1).text))});
    all.push_back(
        {ModelPart::Word, wordBox, qText(word.text), QObject::tr("%1 likely").arg(percent(word.probability))});
    return all;
}

void OverviewPainter::paint(QPainter& painter, const Theme& theme, const TraceFrame& frame) const
{
    const std::vector<OverviewBox> all = boxes(frame);
    const ModuleWeights weights = frame.easedModules();
    const QColor spoken = theme.of(frame.layerAt(frame.word).speakingModule());
    const QRectF photo = all.front().rect;
    paintStageTitles(painter, theme);
    drawPhoto(painter, photo, m_photo);
    paintAttentionAlone(painter, frame, photo);
    paintModuleFlows(painter, theme, frame, all);
    for (const OverviewBox& box : all) {
        if (box.part == ModelPart::Detector || box.part == ModelPart::Backbone) {
            paintArrow(painter, rightOf(photo), leftOf(box.rect), theme.faintText);
            paintArrow(painter, rightOf(box.rect), {regionsBox.left(), box.rect.center().y()}, theme.faintText);
        } else if (box.part == ModelPart::Controller || box.part == ModelPart::Decoder) {
            paintArrow(painter, rightOf(box.rect), leftOf(box.part == ModelPart::Decoder ? wordBox : decoderBox),
                       spoken);
        }
        if (box.part == ModelPart::Module) {
            paintBox(painter, theme, box, theme.of(box.module),
                     weights.contains(box.module) ? weights.at(box.module) : 0.3);
        } else if (box.part != ModelPart::Photo) {
            paintBox(painter, theme, box, box.part == ModelPart::Word ? spoken : theme.faintText,
                     box.part == ModelPart::Word ? 0.6 : 0);
        }
    }
    paintRegionRows(painter, theme, frame);
    paintOtherWords(painter, theme, frame);
}

void OverviewPainter::paintRegionRows(QPainter& painter, const Theme& theme, const TraceFrame& frame) const
{
    if (frame.trace->grid.cells() > 0) {
        const QRectF place = fittedIn(m_photo.size(), regionsBox.adjusted(8, 44, -8, -8));
        drawPhoto(painter, place, m_photo);
        paintAttentionAlone(painter, frame, place);
        return;
    }
    const std::vector<int> regions = listedRegions(frame);
    const WordAttention attended = attentionAt(frame, frame.word);
    for (size_t index = 0; const int region : regions) {
        const QRectF row = regionRow(index++, regions.size());
        const QRectF crop = regionRect(*frame.trace, region, m_photo.rect()) & m_photo.rect();
        const bool isHidden = frame.trace->edits.hiddenRegions.contains(region);
        painter.fillRect(row, withAlpha(theme.of(attended.module), 0.22 * attended.on(region)));
        painter.setOpacity(isHidden ? 0.3 : 1);
        drawPhoto(painter, fittedIn(crop.size(), {row.left() + 1, row.top() + 1, 44, row.height() - 2}),
                  m_photo.copy(crop.toAlignedRect()));
        painter.setOpacity(1);
        QString share =
            attended.on(region) >= 0.03F ? QObject::tr("%1 attention").arg(percent(attended.on(region))) : QString();
        share = isHidden ? QObject::tr("hidden") : share;
        const QRectF line(row.left() + 50, row.center().y() - (share.isEmpty() ? 8 : 16), row.width() - 50, 16);
        painter.setFont(sizedFont(QFont(), 12));
        painter.setPen(theme.text);
        drawElided(painter, line, Qt::AlignLeft, regionName(*frame.trace, region));
        painter.setFont(sizedFont(QFont(), 11));
        painter.setPen(theme.of(attended.module));
        drawElided(painter, line.translated(0, 16), Qt::AlignLeft, share);
    }
}

} // namespace cnm::inline widgets_painters
