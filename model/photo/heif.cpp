#include "photo/heif.h"

#include "base/error.h"

#include <QColorSpace>
#include <libheif/heif.h>

#include <memory>

namespace cnm::inline photo {
namespace {

void require(const heif_error& error)
{
    if (error.code == heif_error_Unsupported_feature) {
        throw Error(std::string("libheif cannot decode it, perhaps for lack of a plugin (") + error.message + ")");
    }
    if (error.code != heif_error_Ok) {
        throw Error("the picture is damaged or cut short");
    }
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
    heif_nclx_color_profile_free(codes);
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

QImage decodeHeif(QByteArrayView file, const std::function<void(QSize)>& checkSize)
{
    static const heif_error started = heif_init(nullptr);
    require(started);
    const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(), heif_context_free);
    require(heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));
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
    QImage image(
        pixels, heif_image_get_width(decoded, heif_channel_interleaved),
        heif_image_get_height(decoded, heif_channel_interleaved), stride,
        hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888,
        [](void* owner) { heif_image_release(static_cast<heif_image*>(owner)); }, decoded);
    image.setColorSpace(colourSpace);
    return image;
}

} // namespace cnm::inline photo
