#include "photo/jpeg.h"

#include "base/error.h"
#include "photo/colour.h"

#include <QScopeGuard>

#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace cnm::inline photo {
namespace {

struct JpegFaults : jpeg_error_mgr {
    bool lacksData = false;
};

[[noreturn]] void throwJpegError(j_common_ptr jpeg)
{
    if (const int code = jpeg->err->msg_code; code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED) {
        throw Error("it is a lossless or a 12-bit JPEG, which is not read, so save it as an ordinary one");
    }
    throw Error("the picture is damaged or cut short");
}

bool hasAllCoefficients(const jpeg_decompress_struct& jpeg)
{
    return std::all_of(jpeg.coef_bits, jpeg.coef_bits + jpeg.num_components,
                       [](const auto& missingBits) { return std::ranges::count(missingBits, 0) == DCTSIZE2; });
}

/// A progressive picture is read up to its end marker, so this supplies one once nothing is missing.
void endWhenWhole(j_common_ptr common)
{
    constexpr int mostScans = 1000; // As libjpeg-turbo advises, since each may take as long as a whole picture.
    auto& jpeg = *reinterpret_cast<j_decompress_ptr>(common);
    if (jpeg.progressive_mode != 0 && jpeg.input_iMCU_row == jpeg.total_iMCU_rows &&
        (hasAllCoefficients(jpeg) || jpeg.input_scan_number > mostScans)) {
        jpeg.unread_marker = JPEG_EOI;
    }
}

QByteArray profileOf(jpeg_decompress_struct& jpeg)
{
    JOCTET* bytes = nullptr;
    unsigned int size = 0;
    jpeg_read_icc_profile(&jpeg, &bytes, &size);
    const auto release = qScopeGuard([bytes] { std::free(bytes); });
    return {reinterpret_cast<const char*>(bytes), size};
}

} // namespace

bool isJpeg(QByteArrayView file)
{
    return file.startsWith("\xFF\xD8");
}

DecodedJpeg decodeJpeg(QByteArrayView file, const std::function<int(QSize)>& reductionOf)
{
    JpegFaults faults;
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&faults)};
    faults.error_exit = throwJpegError;
    faults.emit_message = [](j_common_ptr common, int /*level*/) {
        auto& own = *static_cast<JpegFaults*>(common->err);
        const bool lacksScans = own.msg_code == JWRN_JPEG_EOF &&
                                reinterpret_cast<j_decompress_ptr>(common)->coef_bits != nullptr &&
                                !hasAllCoefficients(*reinterpret_cast<j_decompress_ptr>(common));
        own.lacksData = own.lacksData || lacksScans || own.msg_code == JWRN_HIT_MARKER;
    };
    jpeg_create_decompress(&jpeg);
    const auto release = qScopeGuard([&] { jpeg_destroy_decompress(&jpeg); });
    jpeg_progress_mgr progress{endWhenWhole};
    jpeg.progress = &progress;
    jpeg_mem_src(&jpeg, reinterpret_cast<const uchar*>(file.data()), file.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);

    const QSize size(static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height));
    const int reduction = reductionOf(size);
    const QByteArray profile = profileOf(jpeg);
    const bool hasInks = jpeg.out_color_space == JCS_CMYK;
    jpeg.out_color_space = hasInks ? JCS_CMYK : JCS_RGB;
    jpeg.scale_denom = reduction;
    jpeg_start_decompress(&jpeg);
    QImage image(static_cast<int>(jpeg.output_width), static_cast<int>(jpeg.output_height),
                 hasInks ? QImage::Format_RGBA8888 : QImage::Format_RGB888);
    if (image.isNull()) {
        throw Error("there is not enough memory for it");
    }
    while (jpeg.output_scanline < jpeg.output_height) {
        JSAMPROW row = image.scanLine(static_cast<int>(jpeg.output_scanline));
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    if (hasInks) {
        return {srgbOfInks(image, jpeg.saw_Adobe_marker != 0, profile), {}, size, faults.lacksData};
    }
    return {image, profile.isEmpty() ? QColorSpace() : QColorSpace::fromIccProfile(profile), size, faults.lacksData};
}

} // namespace cnm::inline photo
