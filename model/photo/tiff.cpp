#include "photo/tiff.h"

#include "base/error.h"
#include "photo/colour.h"

#include <QBuffer>

#include <tiffio.h>

#include <cstring>
#include <memory>

namespace cnm::inline photo {
namespace {

class Tiff {
public:
    explicit Tiff(QByteArrayView file)
    {
        m_bytes.setData(QByteArray::fromRawData(file.data(), file.size()));
        m_bytes.open(QIODevice::ReadOnly);
        const auto read = [](thandle_t own, void* to, tmsize_t size) -> tmsize_t {
            return static_cast<QBuffer*>(own)->read(static_cast<char*>(to), size);
        };
        const auto seek = [](thandle_t own, toff_t offset, int from) -> toff_t {
            auto& bytes = *static_cast<QBuffer*>(own);
            const toff_t place = offset + (from == SEEK_SET ? 0 : (from == SEEK_CUR ? bytes.pos() : bytes.size()));
            return place <= static_cast<toff_t>(bytes.size()) && bytes.seek(static_cast<qint64>(place)) ? place : -1;
        };
        const auto size = [](thandle_t own) -> toff_t { return static_cast<QBuffer*>(own)->size(); };
        m_tiff.reset(
            TIFFClientOpen("", "rm", &m_bytes, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
    }

    [[nodiscard]] TIFF* get() const { return m_tiff.get(); }

    template <typename Number = uint16_t>
    [[nodiscard]] Number field(uint32_t tag) const
    {
        Number value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    [[nodiscard]] QByteArray profile() const
    {
        uint32_t size = 0;
        const char* bytes = nullptr;
        TIFFGetField(get(), TIFFTAG_ICCPROFILE, &size, &bytes);
        return {bytes, size};
    }

private:
    QBuffer m_bytes;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_tiff{nullptr, TIFFClose};
};

/// The first `channels` of each pixel as bytes. Floating-point numbers run from 0 to 1.
void readSamples(const Tiff& tiff, int channels, QImage& image)
{
    const size_t bytes = tiff.field(TIFFTAG_BITSPERSAMPLE) / 8;
    const size_t samples = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    std::vector<uchar> line(TIFFScanlineSize(tiff.get()));
    for (int row = 0; row < image.height(); ++row) {
        if (line.size() < bytes * samples * image.width() || TIFFReadScanline(tiff.get(), line.data(), row) < 0) {
            throw Error("the picture is damaged or cut short");
        }
        uchar* to = image.scanLine(row);
        for (int place = 0; place < channels * image.width(); ++place) {
            const uchar* sample = &line[bytes * ((place / channels * samples) + (place % channels))];
            float number = 0;
            std::memcpy(&number, sample, bytes);
            to[place] =
                bytes < sizeof number ? sample[bytes - 1] : qRound(255 * (number > 0 ? std::min(number, 1.0F) : 0));
        }
    }
}

} // namespace

bool isTiff(QByteArrayView file)
{
    return std::ranges::any_of(std::array{"II*\0", "MM\0*", "II+\0", "MM\0+"},
                               [&](const char* mark) { return file.startsWith(QByteArrayView(mark, 4)); });
}

void silenceTiffLibrary()
{
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
}

QImage decodeUnusualTiff(QByteArrayView file, const std::function<void(QSize)>& checkSize)
{
    const Tiff tiff(file);
    if (tiff.get() == nullptr) {
        return {};
    }
    const int photometric = tiff.field(TIFFTAG_PHOTOMETRIC);
    const bool isCanons = file.size() > 10 && file.sliced(8).startsWith("CR");
    if (isCanons || tiff.field<const uint8_t*>(TIFFTAG_DNGVERSION) != nullptr || photometric == PHOTOMETRIC_CFA ||
        (tiff.field<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
        throw Error("it is a camera's RAW file, which is not read, so export it as a JPEG first");
    }
    const int bits = tiff.field(TIFFTAG_BITSPERSAMPLE);
    const int samples = tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    const bool hasInks = photometric == PHOTOMETRIC_SEPARATED && samples >= 4 && (bits == 8 || bits == 16);
    const bool isGreyFloat =
        photometric == PHOTOMETRIC_MINISBLACK && bits == 32 && tiff.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    const bool isByRows =
        TIFFIsTiled(tiff.get()) == 0 && (samples == 1 || tiff.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG);
    if ((!hasInks && !isGreyFloat) || !isByRows || samples > 8) {
        return {};
    }
    const QSize size(static_cast<int>(tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH)),
                     static_cast<int>(tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH)));
    checkSize(size);
    QImage image(size, hasInks ? QImage::Format_RGBA8888 : QImage::Format_Grayscale8);
    readSamples(tiff, hasInks ? 4 : 1, image);
    return hasInks && !image.isNull() ? srgbOfInks(image, false, tiff.profile()) : image;
}

std::string whyTiffIsNotRead(QByteArrayView file)
{
    const Tiff tiff(file);
    std::array<char, 1024> cause{};
    return tiff.get() == nullptr || TIFFRGBAImageOK(tiff.get(), cause.data()) != 0 ? "" : cause.data();
}

} // namespace cnm::inline photo
