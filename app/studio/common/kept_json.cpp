#include "studio/common/kept_json.h"

#include "base/hash.h"
#include "base/json/json.h"
#include "base/local_memory.h"
#include "export/saved_trace.h"
#include "trace/trace_json.h"

#include <QCache>

namespace cnm::inline studio_common {
namespace {

/// By QImage::cacheKey(). Only the window's thread uses it.
QCache<qint64, std::string>& knownJpegs()
{
    static QCache<qint64, std::string> jpegs(limits::savedLessonBytes.most);
    return jpegs;
}

std::string jpegOf(const QImage& photo)
{
    const std::string* known = knownJpegs().object(photo.cacheKey());
    const std::string jpeg = known != nullptr ? *known : jpegBase64(photo);
    knownJpegs().insert(photo.cacheKey(), new std::string(jpeg), std::ssize(jpeg));
    return jpeg;
}

QImage photoOf(const std::string& jpeg, const Path& file)
{
    const QImage photo = decodePhoto(QByteArray::fromBase64(QByteArray::fromStdString(jpeg)), file).image;
    knownJpegs().insert(photo.cacheKey(), new std::string(jpeg), std::ssize(jpeg));
    return photo;
}

std::shared_ptr<const Trace> spokenTrace(const Json& json, const Path& file)
{
    const auto trace = std::make_shared<const Trace>(traceFromJson(json, file));
    return trace->words.empty() ? throw DamagedFile(file, "a trace has no words") : trace;
}

} // namespace

Json modelChoiceToJson(const ModelChoice& modelChoice)
{
    const auto named = [](const std::string& name) {
        std::error_code ignored;
        const bool isPath = name.find('/') != std::string::npos; // Also while its drive is unplugged.
        return isPath || std::filesystem::exists(name, ignored) ? privateName(name) : name;
    };
    return {{"model", named(modelChoice.model)},
            {"backbone", modelChoice.backbone},
            {"attention", modelChoice.attention},
            {"adapter", named(modelChoice.adapter)}};
}

ModelChoice modelChoiceFromJson(const Json& json)
{
    return {pathOfPrivateName(json.at("model")), json.at("backbone"), json.at("attention"),
            pathOfPrivateName(json.at("adapter"))};
}

QImage asSaved(const QImage& photo)
{
    return photoOf(jpegOf(photo), "photo");
}

Json resultsToJson(const std::vector<KeptResult>& results, Json& photos)
{
    Json list = Json::array();
    for (const KeptResult& result : results) {
        const std::string jpeg = jpegOf(result.photo);
        const Json photo{{"fnv1a", std::to_string(checksum(jpeg))}, {"jpeg_base64", jpeg}};
        const auto place = std::find(photos.begin(), photos.end(), photo) - photos.begin();
        photos[place] = photo;
        Json entry{{"title", result.title.toStdString()}, {"photo", place}, {"trace", traceAsJson(*result.trace)}};
        if (result.modelChoice) {
            entry["model"] = modelChoiceToJson(*result.modelChoice);
        }
        if (result.unedited) {
            entry["unedited"] = traceAsJson(*result.unedited);
        }
        list.push_back(std::move(entry));
    }
    return list;
}

std::vector<QImage> photosFromJson(const Json& photos, const Path& file)
{
    std::vector<QImage> images;
    for (const Json& photo : photos) {
        const std::string jpeg = photo.at("jpeg_base64");
        if (photo.at("fnv1a") != std::to_string(checksum(jpeg))) {
            throw DamagedFile(file, "a photo does not match its checksum");
        }
        images.push_back(photoOf(jpeg, file));
    }
    return images;
}

std::vector<KeptResult> resultsFromJson(const Json& json, const std::vector<QImage>& photos, const Path& file)
{
    if (json.size() > mostResultsSideBySide) {
        throw DamagedFile(file, "more than four results stand side by side");
    }
    std::vector<KeptResult> results;
    for (const Json& entry : json) {
        const size_t photo = entry.at("photo");
        if (photo >= photos.size()) {
            throw DamagedFile(file, "a photo is missing");
        }
        results.push_back({qText(entry.at("title")), photos[photo], spokenTrace(entry.at("trace"), file),
                           entry.contains("model") ? std::optional(modelChoiceFromJson(entry["model"])) : std::nullopt,
                           entry.contains("unedited") ? spokenTrace(entry["unedited"], file) : nullptr});
    }
    return results;
}

} // namespace cnm::inline studio_common
