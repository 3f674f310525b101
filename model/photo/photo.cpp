#include "photo/photo.h"

#include "base/files.h"
#include "base/limits.h"
#include "data/photo_metadata.h"
#include "photo/colour.h"
#include "photo/heif.h"
#include "photo/jpeg.h"
#include "photo/other_formats.h"
#include "photo/resizing.h"
#include "photo/tiff.h"

#include <QBuffer>
#include <QColorSpace>
#include <QFile>
#include <QImageReader>
#include <QLoggingCategory>

#include <cstdio>
#include <memory>

namespace cnm::inline photo {
namespace {

/// The detector's input, under which a reduced JPEG would lose what the networks can see.
constexpr int narrowestReduced = 512;

QImage turnedUpright(QImage image, int orientation)
{
    if (orientation >= 5) {
        image = image.transformed(QTransform().rotate(90));
    }
    constexpr std::array mirrorsAcross{false, true, true, false, true, false, false, true};
    constexpr std::array mirrorsDown{false, false, true, true, false, false, true, true};
    image.mirror(mirrorsAcross.at(orientation - 1), mirrorsDown.at(orientation - 1));
    return image;
}

int orientationOf(const QImageReader& reader, QByteArrayView bytes)
{
    constexpr std::array exifOfTransformation{1, 2, 4, 3, 6, 7, 5, 8};
    const int orientation = exifOfTransformation.at(reader.transformation().toInt());
    const bool isUnknownToQt = reader.format() == "png" || reader.format() == "webp";
    return isUnknownToQt ? exifOrientation({bytes.data(), static_cast<size_t>(bytes.size())}) : orientation;
}

void requireAllowedSize(QSize size)
{
    if (int64_t{size.width()} * size.height() > int64_t{limits::photoMegapixels.most} * 1'000'000) {
        throw Error("at " + std::to_string(size.width()) + " x " + std::to_string(size.height()) +
                    " pixels it is past the limit of " + limits::photoMegapixels.text());
    }
}

int reductionOf(QSize size, int side)
{
    const int shorter = std::min(size.width(), size.height());
    const int longer = std::max(size.width(), size.height());
    int reduction = 1;
    while (reduction < 8 && longer / reduction > side &&
           shorter / (2 * reduction) >= std::min(narrowestReduced, side / 4)) {
        reduction *= 2;
    }
    return reduction;
}

Photo finished(const QImage& decoded, const QColorSpace& colourSpace, int side)
{
    QImage image = shrunkOnWhite(decoded, side);
    // Qt keeps the bytes of a profile that it cannot apply itself.
    if (!colourSpace.isValid() || colourSpace != QColorSpace::SRgb) {
        convertToSrgb(image, colourSpace.iccProfile());
    }
    image.setColorSpace({});
    image.setDevicePixelRatio(1);
    return {image, decoded.size(), {}};
}

/// `reader` also knows the orientation of what it does not decode.
Photo decodeUpright(QImageReader& reader, QByteArrayView bytes, int side)
{
    requireAllowedSize(reader.size());
    const int orientation = orientationOf(reader, bytes);
    Photo photo;
    if (isJpeg(bytes)) {
        const DecodedJpeg jpeg = decodeJpeg(bytes, [side](QSize size) {
            requireAllowedSize(size);
            return reductionOf(size, side);
        });
        photo = {finished(jpeg.image, jpeg.colourSpace, side).image, jpeg.size,
                 jpeg.lacksPart ? "the file is cut short, so part of the picture is missing" : ""};
    } else {
        QImage decoded = isTiff(bytes) ? decodeUnusualTiff(bytes, requireAllowedSize) : QImage();
        if (decoded.isNull() && !reader.read(&decoded)) {
            const std::string cause = isTiff(bytes) ? whyTiffIsNotRead(bytes) : "";
            throw Error(cause.empty() ? "the picture is damaged or cut short"
                                      : "this kind of TIFF is not read (" + cause + "), so save it with 8 or 16 bits");
        }
        photo = finished(decoded, decoded.colorSpace(), side);
    }
    photo.image = turnedUpright(std::move(photo.image), orientation);
    if (orientation >= 5) {
        photo.originalSize.transpose();
    }
    return photo;
}

} // namespace

Photo decodePhoto(const QByteArray& bytes, const Path& file, int side)
{
    [[maybe_unused]] static const bool isPrepared = [] {
        // Qt's default refuses anything over 33 megapixels. A 16-bit picture takes 8 bytes a pixel.
        QImageReader::setAllocationLimit(8 * limits::photoMegapixels);
        // These complaints name no file, and ours do.
        QLoggingCategory::setFilterRules("qt.gui.icc=false\nqt.gui.imageio*=false");
        silenceTiffLibrary();
        return true;
    }();
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(false); // Turning the shrunk picture spares a full-size copy.
    const bool isForHeif = isHeif(bytes);
    if (!isForHeif && (!reader.canRead() || reader.format().startsWith("svg"))) {
        if (const std::string why = whyPictureIsNotRead(file, bytes); !why.empty()) {
            throw FileError(file, why);
        }
        throw NotAPhoto(file,
                        "this is not a picture in a known format (JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF)");
    }
    try {
        if (!isForHeif) {
            return decodeUpright(reader, bytes, side);
        }
        const DecodedHeif heif = decodeHeif(bytes, requireAllowedSize);
        return finished(heif.image, heif.colourSpace, side);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

Photo readPhoto(const Path& file, int side)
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
    if (std::cmp_greater(device.size(), limits::photoBytes.most)) {
        throw FileError(file, "the file is larger than the limit of " + limits::photoBytes.text());
    }
    // Mapped, so that a video costs no more than its first page.
    const uchar* mapped = device.map(0, device.size());
    return decodePhoto(mapped != nullptr ? QByteArray::fromRawData(reinterpret_cast<const char*>(mapped), device.size())
                                         : device.readAll(),
                       file, side);
}

Photo photoFromImage(const QImage& image)
{
    return finished(image, image.colorSpace(), maxWorkingSide);
}

PixelSource pixelSource(const Photo& photo)
{
    return [image = photo.image](int side) { return squashed(image, side); };
}

} // namespace cnm::inline photo
