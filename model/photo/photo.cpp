#include "photo/photo.h"

#include "base/files.h"
#include "photo/container.h"

#include <QColorSpace>
#include <QFile>
#include <QImageReader>
#include <QPainter>

#include <opencv2/imgproc.hpp>

#include <cstdio>
#include <memory>

namespace cnm {
namespace {

cv::Mat matrixOf(const QImage& rgb)
{
    return {rgb.height(), rgb.width(), CV_8UC3, const_cast<uchar*>(rgb.constBits()),
            static_cast<size_t>(rgb.bytesPerLine())};
}

// Area averaging is the only OpenCV filter that does not alias when shrinking, but it is blocky when enlarging.
void resizeInto(const cv::Mat& source, cv::Mat target)
{
    cv::Mat shrunk;
    cv::resize(source, shrunk, {std::min(source.cols, target.cols), std::min(source.rows, target.rows)}, 0, 0,
               cv::INTER_AREA);
    cv::resize(shrunk, target, target.size(), 0, 0, cv::INTER_CUBIC);
}

QImage onWhite(const QImage& image)
{
    QImage opaque(image.size(), QImage::Format_RGB32);
    opaque.fill(Qt::white);
    QPainter(&opaque).drawImage(opaque.rect(), image);
    return opaque;
}

QImage turnedUpright(QImage image, int exifOrientation)
{
    if (exifOrientation >= 5) {
        image = image.transformed(QTransform().rotate(90));
    }
    constexpr std::array mirrorsAcross{false, true, true, false, true, false, false, true};
    constexpr std::array mirrorsDown{false, false, true, true, false, false, true, true};
    image.mirror(mirrorsAcross.at(exifOrientation - 1), mirrorsDown.at(exifOrientation - 1));
    return image;
}

void requireAllowedSize(const Path& file, QSize size)
{
    if (int64_t{size.width()} * size.height() > int64_t{maxMegapixels} * 1'000'000) {
        throw FileError(file, "at " + std::to_string(size.width()) + " x " + std::to_string(size.height()) +
                                  " pixels it is past the limit of " + std::to_string(maxMegapixels) + " megapixels");
    }
}

} // namespace

Photo readPhoto(const Path& file)
{
    requireReadableFile(file);
    // Opened by its bytes, since a name that is not UTF-8 does not survive QString.
    const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
    QFile device;
    if (!stream || !device.open(stream.get(), QIODevice::ReadOnly)) {
        throw FileError(file, "cannot be opened");
    }
    if (device.size() == 0) {
        throw FileError(file, "the file is empty");
    }
    // Qt's default refuses anything over 33 megapixels. A 16-bit picture takes 8 bytes a pixel.
    QImageReader::setAllocationLimit(8 * maxMegapixels);
    QImageReader reader(&device);
    reader.setAutoTransform(true);
    if (!reader.canRead()) {
        throw FileError(file, "this is not a picture in a known format (JPEG, PNG, WebP, TIFF, BMP or GIF)");
    }
    requireAllowedSize(file, reader.size());
    QImage image = reader.read();
    if (image.isNull()) {
        throw FileError(file, "the picture is damaged or cut short");
    }
    const uchar* mapped = device.map(0, device.size());
    const QByteArrayView bytes(mapped, mapped != nullptr ? device.size() : 0);
    Photo photo = photoFromImage(turnedUpright(std::move(image), unappliedOrientation(bytes)));
    if (isCutShortJpeg(bytes)) {
        photo.warning = "the file is cut short, so part of the picture is missing";
    }
    return photo;
}

Photo photoFromImage(QImage image)
{
    const QSize originalSize = image.size();
    const QColorSpace colourSpace = image.colorSpace();
    if (image.hasAlphaChannel()) {
        image = onWhite(image);
    }
    image.convertTo(QImage::Format_RGB888);
    if (std::max(image.width(), image.height()) > maxWorkingSide) {
        const QSize size = originalSize.scaled(maxWorkingSide, maxWorkingSide, Qt::KeepAspectRatio).expandedTo({1, 1});
        const QImage smaller(size, QImage::Format_RGB888);
        resizeInto(matrixOf(image), matrixOf(smaller));
        image = smaller;
    }
    if (colourSpace.isValid() && colourSpace != QColorSpace::SRgb) {
        image.setColorSpace(colourSpace);
        image.convertToColorSpace(QColorSpace::SRgb);
        image.convertTo(QImage::Format_RGB888);
    }
    image.setDevicePixelRatio(1);
    return {image, originalSize, {}};
}

PixelSource pixelSource(const Photo& photo)
{
    return [image = photo.image](int side) {
        SquarePixels pixels{side, std::vector<uint8_t>(size_t{3} * side * side)};
        resizeInto(matrixOf(image), cv::Mat(side, side, CV_8UC3, pixels.rgb.data()));
        return pixels;
    };
}

} // namespace cnm
