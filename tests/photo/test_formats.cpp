#include "base/files.h"
#include "base/limits.h"
#include "photo/photo.h"
#include "support/testing.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageWriter>
#include <QPainter>
#include <lcms2.h>
#include <libheif/heif.h>
#include <tiffio.h>

#include <cstdio>

#include <jpeglib.h>

using namespace cnm;
using namespace cnm::testing;

namespace {

constexpr QColor orange(230, 120, 30);

/// Orange on the left, and grey on the right.
QImage halves(QSize size = {128, 64})
{
    QImage image(size, QImage::Format_RGB888);
    image.fill(Qt::darkGray);
    QPainter(&image).fillRect(0, 0, size.width() / 2, size.height(), orange);
    return image;
}

QByteArray
written(const QImage& image, const char* format, const std::function<void(QImageWriter&)>& set = [](auto&) {})
{
    QBuffer buffer;
    QImageWriter writer(&buffer, format);
    writer.setQuality(95);
    set(writer);
    writer.write(image);
    return buffer.data();
}

/// Empty if libheif has no such encoder here.
QByteArray asHeif(const QImage& image, heif_compression_format format)
{
    const Scratch scratch;
    heif_init(nullptr);
    heif_context* context = heif_context_alloc();
    heif_encoder* encoder = nullptr;
    heif_image* picture = nullptr;
    if (heif_context_get_encoder_for_format(context, format, &encoder).code != heif_error_Ok) {
        return {};
    }
    heif_encoder_set_lossy_quality(encoder, 90);
    heif_image_create(image.width(), image.height(), heif_colorspace_RGB, heif_chroma_interleaved_RGB, &picture);
    heif_image_add_plane(picture, heif_channel_interleaved, image.width(), image.height(), 8);
    int stride = 0;
    uint8_t* rows = heif_image_get_plane(picture, heif_channel_interleaved, &stride);
    for (ptrdiff_t row = 0; row < image.height(); ++row) {
        std::copy_n(image.constScanLine(static_cast<int>(row)), 3 * image.width(), rows + (row * stride));
    }
    if (const QByteArray icc = image.colorSpace().iccProfile(); !icc.isEmpty()) {
        heif_image_set_raw_color_profile(picture, "prof", icc.data(), icc.size());
    }
    heif_context_encode_image(context, picture, encoder, nullptr, nullptr);
    heif_context_write_to_file(context, (scratch / "a").c_str());
    heif_image_release(picture);
    heif_encoder_release(encoder);
    heif_context_free(context);
    return QByteArray::fromStdString(readFile(scratch / "a", 1 << 20));
}

/// As Photoshop writes it, with the inks inverted.
QByteArray jpegOfInks(std::array<JSAMPLE, 4> inks, const QByteArray& profile = {})
{
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    std::array<unsigned char, 4096> bytes{};
    unsigned char* start = bytes.data();
    unsigned long size = bytes.size();
    jpeg_mem_dest(&jpeg, &start, &size);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (!profile.isEmpty()) {
        jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
    }
    JSAMPROW row = inks.data();
    jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return {reinterpret_cast<const char*>(start), static_cast<qsizetype>(size)};
}

/// Of a press on which cyan comes out orange, unless there is black on it.
QByteArray oddPress()
{
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(profile, 2.1);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    const auto sample = [](const cmsUInt16Number* inks, cmsUInt16Number* lab, void* /*unused*/) {
        const cmsCIELab colour = inks[0] > 0 && inks[3] == 0 ? cmsCIELab{62.9, 39.5, 64.0} : cmsCIELab{};
        cmsFloat2LabEncodedV2(lab, &colour);
        return 1;
    };
    cmsPipeline* steps = cmsPipelineAlloc(nullptr, 4, 3);
    cmsStage* table = cmsStageAllocCLut16bit(nullptr, 2, 4, 3, nullptr);
    cmsStageSampleCLut16bit(table, sample, nullptr, 0);
    cmsPipelineInsertStage(steps, cmsAT_END, table);
    cmsWriteTag(profile, cmsSigAToB0Tag, steps);
    QByteArray bytes(2048, 0);
    cmsUInt32Number size = bytes.size();
    cmsSaveProfileToMem(profile, bytes.data(), &size);
    cmsPipelineFree(steps);
    cmsCloseProfile(profile);
    return bytes.left(size);
}

/// Of one pixel.
template <typename Sample>
QByteArray
tiffOf(int photometric, std::vector<Sample> samples, const std::function<void(TIFF*)>& addFields = [](TIFF*) {})
{
    const Scratch scratch;
    TIFF* tiff = TIFFOpen((scratch / "a").c_str(), "w");
    for (const auto& [tag, value] : std::map<int, int>{
             {TIFFTAG_IMAGEWIDTH, 1},
             {TIFFTAG_IMAGELENGTH, 1},
             {TIFFTAG_PHOTOMETRIC, photometric},
             {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Sample)},
             {TIFFTAG_SAMPLESPERPIXEL, samples.size()},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_SAMPLEFORMAT, std::is_floating_point_v<Sample> ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT}}) {
        TIFFSetField(tiff, tag, value);
    }
    addFields(tiff);
    TIFFWriteScanline(tiff, samples.data(), 0, 0);
    TIFFClose(tiff);
    return QByteArray::fromStdString(readFile(scratch / "a", 1 << 20));
}

int distance(const QColor& one, const QColor& other)
{
    return std::max({std::abs(one.red() - other.red()), std::abs(one.green() - other.green()),
                     std::abs(one.blue() - other.blue())});
}

QImage converted(QImage image, QColorSpace::NamedColorSpace space)
{
    image.setColorSpace(QColorSpace::SRgb);
    return image.convertedToColorSpace(space).convertToFormat(QImage::Format_RGB888);
}

} // namespace

class TestFormats : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void looksAsAViewerShowsIt_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QColor>("corner");
        QTest::newRow("grey") << written(halves().convertToFormat(QImage::Format_Grayscale8), "jpeg")
                              << halves().convertToFormat(QImage::Format_Grayscale8).pixelColor(0, 0);
        QTest::newRow("palette") << written(halves().convertToFormat(QImage::Format_Indexed8), "png") << orange;
        QTest::newRow("16-bit") << written(halves().convertToFormat(QImage::Format_RGBX64), "tiff") << orange;
        QTest::newRow("progressive") << written(halves(), "jpeg", [](QImageWriter& writer) {
            writer.setProgressiveScanWrite(true);
        }) << orange;
        QTest::newRow("CMYK") << jpegOfInks({230, 120, 30, 255}) << orange;
        QTest::newRow("CMYK with a profile") << jpegOfInks({0, 255, 255, 255}, oddPress()) << orange;
        QTest::newRow("CMYK TIFF with a profile")
            << tiffOf<uint8_t>(PHOTOMETRIC_SEPARATED, {255, 0, 0, 0},
                               [](TIFF* tiff) {
                                   const QByteArray profile = oddPress();
                                   TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<uint32_t>(profile.size()),
                                                profile.data());
                               })
            << orange;
        QTest::newRow("floating-point TIFF") << tiffOf<float>(PHOTOMETRIC_MINISBLACK, {0.5F}) << QColor(Qt::darkGray);
        QTest::newRow("BMP") << written(halves(), "bmp") << orange;
        QTest::newRow("Adobe RGB") << written(converted(halves(), QColorSpace::AdobeRgb), "jpeg") << orange;
        QTest::newRow("HEIC") << asHeif(halves(), heif_compression_HEVC) << orange;
        QTest::newRow("HEIC in Display P3")
            << asHeif(converted(halves(), QColorSpace::DisplayP3), heif_compression_HEVC) << orange;
        QTest::newRow("AVIF") << asHeif(halves(), heif_compression_AV1) << orange;
        QTest::newRow("animated GIF") << QByteArray::fromHex(
                                             "474946383961 0100 0100 800000 e6781e 0000ff 2c000000000100010000 "
                                             "0202440100 2c000000000100010000 02024c0100 3b")
                                      << orange;
        QTest::newRow("turned TIFF") << written(halves(), "tiff", [](QImageWriter& writer) {
            writer.setTransformation(QImageIOHandler::TransformationRotate180);
        }) << QColor(Qt::darkGray);
    }

    void looksAsAViewerShowsIt()
    {
        const QFETCH(QByteArray, file);
        const QFETCH(QColor, corner);
        if (file.isEmpty()) {
            QSKIP("libheif has no encoder to make this file with");
        }
        const QColor found = decodePhoto(file, "photo.jpg").image.pixelColor(0, 0);
        QVERIFY2(distance(found, corner) <= 5, qPrintable(found.name()));
        // Whatever is cut off, it opens or the error names it.
        const QString failure = failureOf([&] { decodePhoto(file.left(file.size() * 2 / 3), "photo.jpg"); });
        QVERIFY2(failure == "(none)" || failure.startsWith("photo.jpg: "), qPrintable(failure));
    }

    void oddSizesKeepTheirShapeAndTheirOwnPixels()
    {
        for (const char* format : {"jpeg", "png"}) {
            for (const QSize size : {QSize(16, 16), QSize(8000, 400), QSize(5301, 2403)}) {
                const Photo photo = decodePhoto(written(halves(size), format), "photo");
                QCOMPARE(photo.originalSize, size);
                QVERIFY(photo.image.width() <= maxWorkingSide &&
                        photo.image.width() >= std::min(size.width(), maxWorkingSide / 2));
                VERIFY_NEAR(1.0 * photo.image.width() / photo.image.height() * size.height() / size.width(), 1, 0.01);
                QVERIFY(distance(photo.image.pixelColor(0, photo.image.height() - 1), orange) <= 5);
            }
        }
    }

    void aHugeHeaderIsRefusedByName()
    {
        QByteArray jpeg = written(halves(), "jpeg");
        jpeg.replace(jpeg.indexOf("\xFF\xC0") + 5, 4, QByteArray::fromHex("ea60ea60"));
        VERIFY_FAILS_WITH(decodePhoto(jpeg, "a.jpg"),
                          "a.jpg: at 60000 x 60000 pixels it is past the limit of 250 megapixels");
        const Scratch scratch;
        writeFileAtomically(scratch / "a.jpg", jpeg.toStdString());
        std::filesystem::resize_file(scratch / "a.jpg", limits::photoBytes + 1);
        VERIFY_FAILS_WITH(readPhoto(scratch / "a.jpg"), "limit of 2 GiB");
    }

    void aMakersTrailerMayStandInPlaceOfTheEndMarker()
    {
        for (const bool isProgressive : {false, true}) {
            const QByteArray whole =
                written(halves(), "jpeg", [&](QImageWriter& writer) { writer.setProgressiveScanWrite(isProgressive); });
            const Photo photo = decodePhoto(
                whole.chopped(2) + QByteArray::fromHex("00000018 66747970 ffc4 0003 ffda ffc0 53454654"), "a.jpg");
            QVERIFY(photo.warning.empty() && photo.image == decodePhoto(whole, "a.jpg").image);
            QVERIFY(!decodePhoto(whole.chopped(12), "a.jpg").warning.empty());
        }
    }

    void whatIsNotReadIsRefusedWithTheTrueReason()
    {
        const QByteArray preview = tiffOf<uint8_t>(
            PHOTOMETRIC_RGB, {1, 2, 3}, [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0"); });
        VERIFY_FAILS_WITH(decodePhoto(preview, "a.dng"), "a.dng: it is a camera's RAW file");
        VERIFY_FAILS_WITH(decodePhoto(tiffOf<double>(PHOTOMETRIC_MINISBLACK, {0.5}), "a.tif"),
                          "a.tif: this kind of TIFF is not read");
    }
};

QTEST_GUILESS_MAIN(TestFormats)
#include "test_formats.moc"
