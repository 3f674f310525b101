#include "export/shared_photos.h"

#include "export/figure_files.h"

#include <QPaintEngine>
#include <QRegularExpression>

namespace cnm::inline exports {
namespace {

/// Passes all drawing on to another painter, with one pixel in place of each picture. QSvgGenerator would encode every
/// picture as PNG, each time that it is drawn.
class PhotoCatcher : public QPaintEngine, public QPaintDevice {
public:
    PhotoCatcher(QPainter& target, std::function<void(const QImage&)> caught)
        : QPaintEngine(AllFeatures), m_target(target), m_caught(std::move(caught))
    {
    }

    [[nodiscard]] QPaintEngine* paintEngine() const override { return const_cast<PhotoCatcher*>(this); }
    [[nodiscard]] Type type() const override { return SVG; }
    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }

    void updateState(const QPaintEngineState& now) override
    {
        m_target.setPen(now.pen());
        m_target.setBrush(now.brush());
        m_target.setOpacity(now.opacity());
        m_target.setTransform(now.transform());
        m_target.setFont(now.font());
    }

    void drawPath(const QPainterPath& path) override { m_target.drawPath(path); }
    void drawEllipse(const QRectF& rect) override { m_target.drawEllipse(rect); }
    void drawRects(const QRectF* rects, int count) override { m_target.drawRects(rects, count); }
    void drawTextItem(const QPointF& start, const QTextItem& text) override { m_target.drawTextItem(start, text); }

    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override
    {
        mode == PolylineMode
            ? m_target.drawPolyline(points, count)
            : m_target.drawPolygon(points, count, mode == WindingMode ? Qt::WindingFill : Qt::OddEvenFill);
    }

    void drawPixmap(const QRectF& place, const QPixmap& picture, const QRectF& part) override
    {
        drawImage(place, picture.toImage(), part, {});
    }

    void drawImage(const QRectF& place, const QImage& picture, const QRectF& part,
                   Qt::ImageConversionFlags /*flags*/) override
    {
        if (!place.isEmpty()) {
            QImage pixel(1, 1, QImage::Format_RGB32);
            pixel.fill(Qt::black);
            m_target.drawImage(place, pixel);
            m_caught(part.toRect() == picture.rect() ? picture : picture.copy(part.toRect()));
        }
    }

    using QPaintEngine::drawEllipse;
    using QPaintEngine::drawPolygon;
    using QPaintEngine::drawRects;

protected:
    [[nodiscard]] int metric(PaintDeviceMetric which) const override
    {
        const QPaintDevice& device = *m_target.device();
        switch (which) {
        case PdmWidth:
            return device.width();
        case PdmHeight:
            return device.height();
        case PdmDepth:
            return device.depth();
        case PdmDevicePixelRatio:
            return 1;
        case PdmDevicePixelRatioScaled:
            return qRound(devicePixelRatioFScale());
        default:
            return device.logicalDpiX();
        }
    }

private:
    QPainter& m_target;
    std::function<void(const QImage&)> m_caught;
};

} // namespace

std::string SharedPhotos::svgOf(const Figure& figure)
{
    std::vector<size_t> numbers;
    const auto paint = [&](QPainter& target) {
        PhotoCatcher catcher(target, [&](const QImage& photo) { numbers.push_back(numberOf(photo)); });
        QPainter painter(&catcher);
        painter.setRenderHints(target.renderHints());
        figure.paint(painter);
    };
    static const QRegularExpression pixel(R"re(xlink:href="data:[^"]*")re");
    const QStringList between = QString::fromStdString(figureToSvg({figure.size, paint}, {})).split(pixel);
    QString svg = between.front();
    for (size_t index = 0; index < numbers.size(); ++index) {
        svg += QString(R"re(xlink:href="photo:%1")re").arg(numbers[index]) + between.value(static_cast<int>(index) + 1);
    }
    return svg.toStdString();
}

size_t SharedPhotos::numberOf(const QImage& photo)
{
    const size_t hash = qHashBits(photo.constBits(), photo.sizeInBytes(), photo.width());
    const auto [known, isNew] = m_numbers.emplace(hash, m_addresses.size());
    if (isNew) {
        const QByteArray bytes = photo.hasAlphaChannel() ? encoded(photo, "png") : encoded(photo, "jpg", 85);
        m_addresses.push_back(std::string("data:image/") + (photo.hasAlphaChannel() ? "png" : "jpeg") + ";base64," +
                              bytes.toBase64().toStdString());
    }
    return known->second;
}

} // namespace cnm::inline exports
