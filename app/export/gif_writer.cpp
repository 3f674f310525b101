#include "export/gif_writer.h"

#include "base/error.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <span>

namespace cnm {
namespace {

constexpr int paletteSize = 256;
constexpr int transparent = paletteSize - 1;
constexpr int keptBits = 6;

void require(int status)
{
    if (status != GIF_OK) {
        throw Error("the GIF could not be encoded");
    }
}

int binOf(QRgb colour)
{
    constexpr int dropped = 8 - keptBits;
    return (qRed(colour) >> dropped << (2 * keptBits)) | (qGreen(colour) >> dropped << keptBits) |
           (qBlue(colour) >> dropped);
}

struct Bin {
    int index = 0;
    double count = 0;
    std::array<double, 3> sums{};
};

/// Some bins that are to share a colour.
struct Cluster {
    explicit Cluster(std::span<Bin> members) : bins(members)
    {
        double count = 0;
        std::array<double, 3> squares{};
        for (const Bin& bin : bins) {
            count += bin.count;
            for (size_t channel = 0; channel < 3; ++channel) {
                mean[channel] += bin.sums[channel];
                squares[channel] += bin.sums[channel] * bin.sums[channel] / bin.count;
            }
        }
        for (size_t channel = 0; channel < 3; ++channel) {
            mean[channel] /= std::max(count, 1.0);
            squares[channel] -= count * mean[channel] * mean[channel];
        }
        widest = std::ranges::max_element(squares) - squares.begin();
        error = bins.size() > 1 ? squares[widest] : 0;
    }

    std::span<Bin> bins;
    std::array<double, 3> mean{};
    size_t widest = 0;
    double error = 0;
};

/// Splits the cluster with the greatest squared error at its mean, again and again. giflib 5.2 has no quantiser.
std::vector<Cluster> clustersOf(std::vector<Bin>& bins)
{
    std::vector clusters{Cluster(bins)};
    while (clusters.size() < transparent) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
        if (worst.error < 1) {
            break;
        }
        const auto upper = std::ranges::partition(
            worst.bins, [&](const Bin& bin) { return bin.sums[worst.widest] / bin.count < worst.mean[worst.widest]; });
        worst = Cluster({worst.bins.begin(), upper.begin()});
        clusters.emplace_back(std::span(upper.begin(), upper.end()));
    }
    return clusters;
}

std::span<const QRgb> pixelsOf(const QImage& image)
{
    return {reinterpret_cast<const QRgb*>(image.constBits()), static_cast<size_t>(image.width()) * image.height()};
}

int append(GifFileType* gif, const GifByteType* bytes, int count)
{
    static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
    return count;
}

} // namespace

GifWriter::GifWriter(QSize size)
    : m_gif(EGifOpen(&m_bytes, append, nullptr), [](GifFileType* gif) { EGifCloseFile(gif, nullptr); })
{
    require(m_gif ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(m_gif.get(), true);
    require(EGifPutScreenDesc(m_gif.get(), size.width(), size.height(), 8, 0, nullptr));
    constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
    require(EGifPutExtensionLeader(m_gif.get(), APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(m_gif.get(), 11, "NETSCAPE2.0"));
    require(EGifPutExtensionBlock(m_gif.get(), loopForever.size(), loopForever.data()));
    require(EGifPutExtensionTrailer(m_gif.get()));
}

void GifWriter::add(const QImage& frame, int milliseconds)
{
    const auto pixels = pixelsOf(frame);
    const auto before = pixelsOf(m_previous);
    const auto hasChanged = [&](size_t pixel) { return before.empty() || before[pixel] != pixels[pixel]; };
    std::vector<Bin> bins(1 << (3 * keptBits));
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        if (const QRgb colour = pixels[pixel]; hasChanged(pixel)) {
            Bin& bin = bins[binOf(colour)];
            bin = {binOf(colour),
                   bin.count + 1,
                   {bin.sums[0] + qRed(colour), bin.sums[1] + qGreen(colour), bin.sums[2] + qBlue(colour)}};
        }
    }
    std::vector<GifPixelType> entryOfBin(bins.size());
    std::erase_if(bins, [](const Bin& bin) { return bin.count == 0; });

    std::array<GifColorType, paletteSize> colours{};
    for (GifPixelType entry = 0; const Cluster& cluster : clustersOf(bins)) {
        const auto level = [&](size_t channel) { return static_cast<GifByteType>(qRound(cluster.mean[channel])); };
        colours.at(entry) = {level(0), level(1), level(2)};
        for (const Bin& bin : cluster.bins) {
            entryOfBin[bin.index] = entry;
        }
        ++entry;
    }
    std::vector<GifPixelType> entries(pixels.size());
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        entries[pixel] = hasChanged(pixel) ? entryOfBin[binOf(pixels[pixel])] : transparent;
    }

    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, milliseconds / 10, transparent};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    require(EGifPutExtension(m_gif.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    const ColorMapObject palette{paletteSize, 8, false, colours.data()};
    require(EGifPutImageDesc(m_gif.get(), 0, 0, frame.width(), frame.height(), false, &palette));
    require(EGifPutLine(m_gif.get(), entries.data(), static_cast<int>(entries.size())));
    m_previous = frame;
}

std::string GifWriter::finish()
{
    m_gif.reset();
    return std::move(m_bytes);
}

} // namespace cnm
