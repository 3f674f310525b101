#include "photo/resizing.h"

#include <QPainter>
#include <opencv2/imgproc.hpp>

namespace cnm::inline photo {
namespace {

constexpr int stripRows = 32;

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

QImage rgbOnWhite(const QImage& image)
{
    if (!image.hasAlphaChannel()) {
        return image.convertToFormat(QImage::Format_RGB888);
    }
    QImage opaque(image.size(), QImage::Format_RGB32);
    opaque.fill(Qt::white);
    QPainter(&opaque).drawImage(opaque.rect(), image);
    return opaque.convertToFormat(QImage::Format_RGB888);
}

} // namespace

QImage shrunkOnWhite(const QImage& image, int side)
{
    if (std::max(image.width(), image.height()) <= side) {
        return rgbOnWhite(image);
    }
    const QImage smaller(image.size().scaled(side, side, Qt::KeepAspectRatio).expandedTo({1, 1}),
                         QImage::Format_RGB888);
    const auto sourceRow = [&](int row) { return qRound(1.0 * row * image.height() / smaller.height()); };
    for (int top = 0; top < smaller.height(); top += stripRows) {
        const int bottom = std::min(top + stripRows, smaller.height());
        const QImage strip =
            rgbOnWhite(image.copy(0, sourceRow(top), image.width(), sourceRow(bottom) - sourceRow(top)));
        resizeInto(matrixOf(strip), matrixOf(smaller).rowRange(top, bottom));
    }
    return smaller;
}

SquarePixels squashed(const QImage& rgb, int side)
{
    SquarePixels pixels{side, std::vector<uint8_t>(size_t{3} * side * side)};
    resizeInto(matrixOf(rgb), cv::Mat(side, side, CV_8UC3, pixels.rgb.data()));
    return pixels;
}

} // namespace cnm::inline photo
