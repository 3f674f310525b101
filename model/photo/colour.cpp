#include "photo/colour.h"

#include <lcms2.h>

#include <cmath>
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

/// By tables 4 and 5 of ITU-R BT.2100. For HLG, it is the light of a grey on a screen of 1,000 nits.
double nitsOf(double signal, HdrTransfer transfer)
{
    if (transfer == HdrTransfer::Pq) {
        const double root = std::pow(signal, 1 / 78.84375);
        return 10'000 *
               std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - (18.6875 * root)), 1 / 0.1593017578125);
    }
    const double scene =
        signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * std::pow(scene, 1.2);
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

QByteArray profileOfHdr(HdrTransfer transfer, bool isP3)
{
    constexpr double nitsOfWhite = 203; // By ITU-R BT.2408.
    constexpr double knee = 0.75;
    std::array<cmsUInt16Number, 256> table{};
    for (int signal = 0; cmsUInt16Number& value : table) {
        const double light = nitsOf(signal++ / 255.0, transfer) / nitsOfWhite;
        const double over = std::max(light - knee, 0.0);
        value = qRound(65535 * (light - over + (over / (1 + (over / (1 - knee))))));
    }
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
        cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()), cmsFreeToneCurve);
    const std::array curves{curve.get(), curve.get(), curve.get()};
    constexpr cmsCIExyY daylight{0.3127, 0.3290, 1};
    constexpr cmsCIExyYTRIPLE p3{{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
    constexpr cmsCIExyYTRIPLE bt2020{{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}};
    const Profile profile(cmsCreateRGBProfile(&daylight, isP3 ? &p3 : &bt2020, curves.data()), cmsCloseProfile);
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    QByteArray bytes(size, 0);
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
}

} // namespace cnm::inline photo
