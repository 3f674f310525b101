#include "data/held_out.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/plural.h"
#include "data/splits.h"

#include <algorithm>
#include <set>

namespace cnm::inline data {
namespace {

constexpr int heldOutFormat = 1;
constexpr const char* heldOutFileName = "held-out.json";
constexpr int mostUsualHeldOutPercent = 20;
constexpr size_t wantedHeldOutPhotos = 100;

bool hasBegun(const Path& cache)
{
    return std::ranges::any_of(std::array{Split::Train, Split::Dev, Split::Val, Split::Test}, [&](Split split) {
        std::error_code ignored;
        return std::filesystem::exists(cache / splitName(split), ignored);
    });
}

std::vector<CaptionedImage> imagesIfAny(const DataSet& unsplit, const DataSource& data, Split split)
{
    try {
        return onlySplit(unsplit, data, split).images;
    } catch (const NoSuchSplit&) {
        return {};
    }
}

std::pair<Path, uintmax_t> nameAndSizeOf(const CaptionedImage& image)
{
    std::error_code ignored;
    return {image.photo.filename(), std::filesystem::file_size(image.photo, ignored)};
}

DataSet readForTraining(const DataSource& data)
{
    try {
        return readUnsplit(data, Split::Train, Boxes::Skip);
    } catch (const NoSuchSplit&) {
        return {};
    }
}

int usualHeldOutPercent(const DataSet& unsplit, DataSource whole)
{
    whole.heldOutPercent = 0;
    const size_t images = imagesIfAny(unsplit, whole, Split::Train).size();
    return images == 0 ? leastUsualHeldOutPercent
                       : std::clamp(static_cast<int>(100 * wantedHeldOutPhotos / images), leastUsualHeldOutPercent,
                                    mostUsualHeldOutPercent);
}

} // namespace

DataSource splitAsCache(DataSource data, const Path& cache)
{
    const Path file = cache / heldOutFileName;
    data.heldOutPercent = leastUsualHeldOutPercent;
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) {
        const Json json = readJsonFile(file);
        data.heldOutPercent = blamingFile(file, "record of held-out photos", [&] {
            requireKnownFormat(file, json.at("format"), heldOutFormat);
            if (const Json& percent = json.at("percent");
                !percent.is_number_integer() || percent < 0 || percent > 100) {
                throw FileError(file, "its percent must be a whole number from 0 to 100");
            }
            return json["percent"].get<int>();
        });
    }
    return data;
}

DataSource settleHeldOut(DataSource data, const Path& cache, std::optional<int> asked)
{
    if (!hasBegun(cache)) {
        data.heldOutPercent = asked ? *asked : usualHeldOutPercent(readForTraining(data), data);
        writeFileAtomically(cache / heldOutFileName,
                            toText({{"format", heldOutFormat}, {"percent", data.heldOutPercent}}) + "\n");
        return data;
    }
    data = splitAsCache(data, cache);
    if (asked && *asked != data.heldOutPercent) {
        throw FileError(cache, "it holds out " + std::to_string(data.heldOutPercent) +
                                   "% of the photos, and a model may have been trained on the rest, so choose another "
                                   "folder to hold out " +
                                   std::to_string(*asked) + "%");
    }
    return data;
}

DataSummary summariseData(DataSource data, bool takesUsualShare)
{
    DataSet unsplit = readUnsplit(data, Split::Train, Boxes::Skip);
    data.heldOutPercent = takesUsualShare ? usualHeldOutPercent(unsplit, data) : data.heldOutPercent;
    const size_t heldOutImages = imagesIfAny(unsplit, data, Split::Dev).size();
    const DataSet set = onlySplit(std::move(unsplit), data, Split::Train);
    DataSummary summary{.trainingImages = set.images.size(),
                        .heldOutImages = heldOutImages,
                        .heldOutPercent = data.heldOutPercent,
                        .notes = set.notes};
    for (const CaptionedImage& image : set.images) {
        summary.trainingCaptions += image.captions.size();
        summary.imagesWithoutPhoto += image.photo.empty() ? 1 : 0;
    }
    return summary;
}

void requireUnseenPhotos(const DataSource& other, const DataSource& trained)
{
    std::set<std::pair<Path, uintmax_t>> seen;
    std::ranges::transform(imagesIfAny(readForTraining(trained), trained, Split::Train),
                           std::inserter(seen, seen.end()), nameAndSizeOf);
    const auto repeated =
        std::ranges::count_if(readDataSet(other, Split::Dev, Boxes::Skip).images, [&](const CaptionedImage& image) {
            return !image.photo.empty() && seen.contains(nameAndSizeOf(image));
        });
    if (repeated > 0) {
        throw FileError(
            other.path,
            "it has " + counted(repeated, "photo") +
                " that the model was trained on, which would flatter it, so choose photos that it has not seen");
    }
}

} // namespace cnm::inline data
