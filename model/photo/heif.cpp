#include "photo/heif.h"

#include "base/error.h"
#include "photo/colour.h"

#include <QtEndian>
#include <libheif/heif.h>

#include <memory>

namespace cnm::inline photo {
namespace {

using Context = std::unique_ptr<heif_context, decltype(&heif_context_free)>;

void require(const heif_error& error)
{
    if (error.subcode == heif_suberror_End_of_data) {
        throw Error("the picture is damaged or cut short");
    }
    if (error.code != heif_error_Ok) {
        throw Error(std::string("libheif ") + heif_get_version() + " cannot read it (" +
                    QByteArray(error.message).simplified().toStdString() +
                    "), so it is of a newer kind, or else damaged");
    }
}

/// Newer distributions package the decoders apart.
void requireDecoder(QByteArrayView file)
{
    const bool isAvif = file.first(std::min<qsizetype>(file.size(), 64)).toByteArray().contains("avif");
    if (heif_have_decoder_for_format(isAvif ? heif_compression_AV1 : heif_compression_HEVC) == 0) {
        throw Error(std::string("its decoder is not installed, so install the package libheif-plugin-") +
                    (isAvif ? "dav1d" : "libde265"));
    }
}

/// The whole boxes that follow each other in `bytes`. Each starts with its size and its type.
std::vector<QByteArrayView> boxesIn(QByteArrayView bytes)
{
    std::vector<QByteArrayView> boxes;
    while (bytes.size() >= 8) {
        const qsizetype size = qFromBigEndian<quint32>(bytes.data());
        if (size < 8 || size > bytes.size()) {
            break;
        }
        boxes.push_back(bytes.first(size));
        bytes = bytes.sliced(size);
    }
    return boxes;
}

/// What follows the size, the type and the version of the first such box.
QByteArrayView contentOf(QByteArrayView bytes, const char* type)
{
    for (const QByteArrayView box : boxesIn(bytes)) {
        if (box.size() >= 12 && box.sliced(4).startsWith(type)) {
            return box.sliced(12);
        }
    }
    return {};
}

/// From iOS 18, gain maps, depth maps and metadata belong both to the picture and to its HDR rendering, and libheif
/// before 1.18 refuses the whole file for that. Only the links to a picture's tiles are needed, so the others get a
/// type that means nothing.
QByteArray withoutLinksToExtras(QByteArrayView file)
{
    QByteArray copy = file.toByteArray();
    for (const QByteArrayView link : boxesIn(contentOf(contentOf(file, "meta"), "iref"))) {
        if (!link.sliced(4).startsWith("dimg")) {
            copy.replace(link.data() + 4 - file.data(), 4, "skip");
        }
    }
    return copy;
}

Context contextOf(QByteArrayView file)
{
    Context context(heif_context_alloc(), heif_context_free);
    if (heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr).code !=
        heif_error_Ok) {
        const QByteArray plain = withoutLinksToExtras(file);
        context.reset(heif_context_alloc());
        require(heif_context_read_from_memory(context.get(), plain.data(), plain.size(), nullptr));
    }
    return context;
}

QColorSpace colourSpaceOf(const heif_image_handle* handle)
{
    if (QByteArray icc(static_cast<qsizetype>(heif_image_handle_get_raw_color_profile_size(handle)), 0);
        !icc.isEmpty()) {
        require(heif_image_handle_get_raw_color_profile(handle, icc.data()));
        return QColorSpace::fromIccProfile(icc);
    }
    heif_color_profile_nclx* codes = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &codes).code != heif_error_Ok) {
        return {};
    }
    const bool isP3 = codes->color_primaries == heif_color_primaries_SMPTE_EG_432_1;
    const bool isPq = codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ;
    const bool isHlg = codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG;
    heif_nclx_color_profile_free(codes);
    if (isPq || isHlg) {
        return QColorSpace::fromIccProfile(profileOfHdr(isPq ? HdrTransfer::Pq : HdrTransfer::Hlg, isP3));
    }
    return isP3 ? QColorSpace(QColorSpace::DisplayP3) : QColorSpace();
}

} // namespace

bool isHeif(QByteArrayView file)
{
    if (file.size() < 12 || !file.sliced(4).startsWith("ftyp")) {
        return false;
    }
    // Videos share the container, under other brands.
    return std::ranges::any_of(std::array{"heic", "heix", "heim", "heis", "hevc", "mif1", "msf1", "avif", "avis"},
                               [&](const char* brand) { return file.sliced(8).startsWith(brand); });
}

DecodedHeif decodeHeif(QByteArrayView file, const std::function<void(QSize)>& checkSize)
{
    static const heif_error started = heif_init(nullptr);
    require(started);
    requireDecoder(file);
    const Context context = contextOf(file);
    heif_image_handle* primary = nullptr;
    require(heif_context_get_primary_image_handle(context.get(), &primary));
    const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(primary,
                                                                                          heif_image_handle_release);
    checkSize({heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)});

    const QColorSpace colourSpace = colourSpaceOf(primary);
    const bool hasAlpha = heif_image_handle_has_alpha_channel(primary) != 0;
    const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
        heif_decoding_options_alloc(), heif_decoding_options_free);
    options->convert_hdr_to_8bit = 1;
    heif_image* decoded = nullptr;
    require(heif_decode_image(primary, &decoded, heif_colorspace_RGB,
                              hasAlpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, options.get()));
    int stride = 0;
    uint8_t* pixels = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
    const QImage image(
        pixels, heif_image_get_width(decoded, heif_channel_interleaved),
        heif_image_get_height(decoded, heif_channel_interleaved), stride,
        hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888,
        [](void* owner) { heif_image_release(static_cast<heif_image*>(owner)); }, decoded);
    return {image, colourSpace};
}

} // namespace cnm::inline photo
