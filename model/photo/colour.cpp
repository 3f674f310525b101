#include "photo/colour.h"

#include <lcms2.h>

#include <memory>

namespace cnm::inline photo {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

Profile openProfile(const QByteArray& bytes)
{
    return {cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile};
}

/// Returns whether the profile suits that format.
bool transform(const QImage& from, cmsUInt32Number format, const Profile& profile, QImage& to)
{
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> steps(
        profile ? cmsCreateTransform(profile.get(), format, srgb.get(), TYPE_RGB_8, INTENT_PERCEPTUAL, 0) : nullptr,
        cmsDeleteTransform);
    for (int row = 0; steps && row < from.height(); ++row) {
        uchar* target = to.scanLine(row);
        cmsDoTransform(steps.get(), from.constScanLine(row), target, from.width());
    }
    return steps != nullptr;
}

} // namespace

void convertToSrgb(QImage& rgb, const QByteArray& profile)
{
    constexpr cmsUInt32Number greyInFirstOfThree = TYPE_GRAY_8 | EXTRA_SH(2);
    const Profile opened = openProfile(profile);
    transform(rgb, opened && cmsGetColorSpace(opened.get()) == cmsSigGrayData ? greyInFirstOfThree : TYPE_RGB_8, opened,
              rgb);
}

QImage srgbOfInks(const QImage& inks, bool isInverted, const QByteArray& profile)
{
    QImage rgb(inks.size(), QImage::Format_RGB888);
    if (transform(inks, isInverted ? TYPE_CMYK_8_REV : TYPE_CMYK_8, openProfile(profile), rgb)) {
        return rgb;
    }
    const auto light = [isInverted](uchar ink) { return isInverted ? ink : 255 - ink; };
    for (int row = 0; row < inks.height(); ++row) {
        const uchar* from = inks.constScanLine(row);
        uchar* to = rgb.scanLine(row);
        for (int sample = 0; sample < 3 * inks.width(); ++sample) {
            const uchar* pixel = from + (4 * (sample / 3));
            to[sample] = light(pixel[sample % 3]) * light(pixel[3]) / 255;
        }
    }
    return rgb;
}

} // namespace cnm::inline photo
