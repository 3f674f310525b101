#include "folder/moved_photos.h"

#include "base/digest.h"
#include "base/local_memory.h"

#include <algorithm>
#include <unordered_map>

namespace cnm::inline folder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view foldersTopic = "folders";

std::string sizeIn(const std::string& stamp)
{
    return stamp.substr(0, stamp.find('@'));
}

bool hasNewerCorrection(const PhotoRecord& other, const PhotoRecord& own)
{
    return other.correctionTime > own.correctionTime || (other.corrected && !own.corrected && own.correctionTime == 0);
}

bool addsTo(const PhotoRecord& other, const PhotoRecord& own)
{
    return hasNewerCorrection(other, own) || (own.model.text.empty() && !other.model.text.empty());
}

/// `before` is where the other record's photo was, if that is known.
bool isSamePhoto(const PhotoRecord& other, const Path& before, const Path& photo, const std::string& stamp)
{
    const bool hasSameName = Path(other.name).filename() == photo.filename();
    const bool hasSameStamp = other.version.stamp == stamp;
    const std::string& fingerprint = other.version.fingerprint;
    if (fingerprint.empty() ? !hasSameName || !hasSameStamp : !hasSameName && !hasSameStamp) {
        return false;
    }
    if (std::error_code absent; fs::equivalent(before, photo, absent)) {
        return hasSameStamp || fingerprint == fingerprintOfPhoto(photo);
    }
    if (fingerprint.empty()) {
        return PhotoVersion::stampOf(before) != stamp;
    }
    return fingerprint != fingerprintOfPhoto(before) && fingerprint == fingerprintOfPhoto(photo);
}

/// Of identical photos, each gets the record with its own name.
auto rankFor(const PhotoRecord& other, const std::string& name)
{
    const bool agrees = ("/" + name).ends_with("/" + other.name) || other.name.ends_with("/" + name);
    return std::pair(agrees, other.correctionTime);
}

void takeOver(const PhotoRecord& other, PhotoRecord& own)
{
    if (hasNewerCorrection(other, own) || own.lacksCaption()) {
        own.corrected = other.corrected;
        own.correctionTime = other.correctionTime;
        own.verdict = other.verdict;
        own.typedNames = other.typedNames;
        own.sidecars = other.sidecars;
        own.wroteSidecar = other.wroteSidecar;
        std::ranges::copy_if(other.setAside, std::back_inserter(own.setAside),
                             [known = own.setAside](const auto& text) { return std::ranges::count(known, text) == 0; });
    }
    if (own.model.text.empty()) {
        own.model = other.model;
    }
}

} // namespace

std::vector<size_t> followMovedPhotos(PhotoFolder& folder)
{
    remember(foldersTopic, folder.journal().filename().native(), folder.folder.native());
    std::vector<std::string> stamps;
    std::unordered_multimap<std::string, size_t> bySize;
    for (size_t index = 0; index < folder.records.size(); ++index) {
        bySize.emplace(sizeIn(stamps.emplace_back(PhotoVersion::stampOf(folder.fileOf(index)))), index);
    }
    const bool lacksAny = std::ranges::any_of(folder.records, &PhotoRecord::lacksCaption);
    std::map<size_t, PhotoRecord> best;
    const auto consider = [&](const PhotoRecord& other, const Path& before) {
        for (auto [entry, end] = bySize.equal_range(sizeIn(other.version.stamp)); entry != end; ++entry) {
            const size_t index = entry->second;
            const PhotoRecord& own = folder.records[index];
            // Within one folder, that is a removed duplicate more likely than this photo's earlier name.
            const bool isOfDuplicate = own.corrected && before.parent_path() == folder.fileOf(index).parent_path();
            if (addsTo(other, own) && !isOfDuplicate &&
                (!best.contains(index) || rankFor(best[index], own.name) < rankFor(other, own.name)) &&
                isSamePhoto(other, before, folder.fileOf(index), stamps[index])) {
                best[index] = other;
            }
        }
    };
    for (std::error_code ignored; const auto& entry : fs::directory_iterator(folder.journal().parent_path(), ignored)) {
        // The folder's own journal knows only of photos that were renamed, which lack a caption.
        if (entry.path().extension() != ".jsonl" || (entry.path() == folder.journal() && !lacksAny)) {
            continue;
        }
        const auto place = recall(foldersTopic, entry.path().filename().native());
        try {
            for (const PhotoRecord& other :
                 readJournalBySize(entry.path(), [&](const std::string& size) { return bySize.contains(size); })) {
                consider(other, place ? Path(*place) / other.name : Path());
            }
        } catch (const Error& error) {
            folder.notes.emplace_back(error.what());
        }
    }
    std::vector<size_t> changed;
    for (const auto& [index, other] : best) {
        takeOver(other, folder.records[index]);
        changed.push_back(index);
    }
    return changed;
}

} // namespace cnm::inline folder
