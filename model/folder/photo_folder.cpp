#include "folder/photo_folder.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/resources.h"
#include "folder/moved_photos.h"
#include "folder/scan.h"

#include <algorithm>
#include <utility>

namespace cnm::inline folder {
namespace {

constexpr size_t savesPerAppend = 64;

/// Keeps a correction that is saved nowhere else, for the person to take back.
void setCorrectionAside(PhotoRecord& record, const std::string& why, PhotoFolder& folder)
{
    record.verdict = Review::Unreviewed;
    const std::string text = std::exchange(record.corrected, std::nullopt).value_or("");
    if (!text.empty() && std::ranges::count(record.sidecars, text) == 0) {
        std::erase(record.setAside, text);
        record.setAside.push_back(text);
        folder.notes.push_back(record.name + ": " + why + ", so \"" + text +
                               "\" is set aside among its other captions");
    }
}

void forgetIfAnotherPhoto(PhotoRecord& record, PhotoFolder& folder)
{
    const Path photo = folder.folder / record.name;
    const PhotoVersion& known = record.version;
    if (known.stamp.empty() || known.stamp == PhotoVersion::stampOf(photo)) {
        return;
    }
    // One that cannot be read now has not changed for that.
    if (const std::string now = fingerprintOfPhoto(photo); now.empty() || now == known.fingerprint) {
        return;
    }
    record.model = {};
    if (!known.fingerprint.empty()) {
        setCorrectionAside(record, "the picture has changed", folder);
        record = {.name = record.name, .setAside = record.setAside};
    }
}

void adoptSidecar(PhotoRecord& record, SidecarKind kind, const FoundCaption& found, PhotoFolder& folder)
{
    const auto slot = static_cast<size_t>(kind);
    if (found.byModel && !found.isOutdated && record.model.text.empty()) {
        record.model = {found.text, *found.byModel};
    }
    if (found.text == record.sidecars.at(slot)) {
        return;
    }
    // It may also be ours, from a save that was killed before the journal heard of it.
    const bool isOurs =
        found.byModel || (!found.text.empty() && (found.text == record.caption() || found.text == record.sentence()));
    if (!isOurs && !found.text.empty()) {
        setCorrectionAside(record, "another program has changed its caption", folder);
        record.corrected = found.text;
    }
    record.sidecars[slot] = found.text;
    record.wroteSidecar[slot] = isOurs;
}

void adoptSidecars(PhotoRecord& record, const Sidecars& sidecars, PhotoFolder& folder)
{
    const Path photo = folder.folder / record.name;
    const bool hadCaption = !record.sidecars[0].empty() || !record.sidecars[1].empty() || record.lacksCaption();
    for (const SidecarKind kind : {SidecarKind::Xmp, SidecarKind::Text}) {
        try {
            adoptSidecar(record, kind, sidecars.captionOf(photo, kind), folder);
        } catch (const Error& failure) {
            folder.notes.emplace_back(failure.what());
        }
    }
    if (hadCaption && !record.corrected && record.sidecars[0].empty() && sidecars.wasDeleted(photo)) {
        record.corrected = "";
    }
}

} // namespace

Saved saveSidecar(const PhotoRecord& record, const Path& photo, Sidecars& sidecars, SidecarKind kind,
                  bool overwritesPeople)
{
    const auto slot = static_cast<size_t>(kind);
    const AuthoredCaption caption = record.authored();
    const std::vector<FoundCaption> found = sidecars.replacedByWriting(photo, kind);
    const auto isOurs = [&](const FoundCaption& one) {
        return one.byModel || (record.wroteSidecar.at(slot) && one.text == record.sidecars.at(slot));
    };
    const auto wouldBeLost = [&](const FoundCaption& one) {
        return !one.text.empty() && one.text != caption.text && !isOurs(one);
    };
    if (!overwritesPeople && std::ranges::any_of(found, wouldBeLost)) {
        return Saved::NotOverAPersons;
    }
    const auto isUpToDate = [&](const FoundCaption& one) {
        return one.text == caption.text && !one.isOutdated &&
               (one.text.empty() || one.byModel.has_value() == caption.byModel.has_value());
    };
    if (std::ranges::all_of(found, isUpToDate) && (record.isDeleted() ? sidecars.wasDeleted(photo) : !found.empty())) {
        return Saved::Already;
    }
    sidecars.write(photo, kind, caption);
    return Saved::Now;
}

Path PhotoFolder::journal() const
{
    return userDataFolder() / "folders" / (std::to_string(checksum(folder.native())) + ".jsonl");
}

PhotoFolder PhotoFolder::open(const Path& folder, bool isRecursive, const std::function<bool(const Path&)>& isWanted)
{
    std::error_code error;
    const Path real = std::filesystem::canonical(folder, error);
    const FolderScan scan = scanFolder(error ? folder : real, isRecursive);
    const Sidecars sidecars(scan.photos);
    PhotoFolder opened{real, {}, scan.skipped, scan.lists};
    std::ranges::move(sidecars.clashes(), std::back_inserter(opened.notes));
    auto known = readJournal(opened.journal());
    for (const Path& photo : scan.photos) {
        if (isWanted && !isWanted(photo)) {
            continue;
        }
        const std::string name = photo.lexically_relative(real);
        PhotoRecord& record = opened.records.emplace_back(std::move(known[name]));
        record.name = name;
        forgetIfAnotherPhoto(record, opened);
    }
    std::vector<size_t> changed = followMovedPhotos(opened);
    for (size_t index = 0; PhotoRecord& record : opened.records) {
        if (!record.lacksCaption() && record.version.fingerprint.empty()) { // Without one, it could not follow.
            changed.push_back(index);
        }
        try {
            adoptSidecars(record, sidecars, opened);
        } catch (const Error& failure) {
            opened.notes.emplace_back(failure.what());
        }
        ++index;
    }
    std::vector<PhotoRecord> toStore;
    for (const size_t index : std::set(changed.begin(), changed.end())) {
        opened.records[index].version = PhotoVersion::of(opened.fileOf(index));
        toStore.push_back(opened.records[index]);
    }
    try {
        appendToJournal(opened.journal(), toStore);
    } catch (const Error& failure) {
        opened.notes.emplace_back(failure.what());
    }
    return opened;
}

SidecarOutcome saveSidecars(PhotoFolder& folder, SidecarKind kind, bool overwritesPeople, const Monitor& monitor)
{
    const auto slot = static_cast<size_t>(kind);
    std::vector<Path> photos;
    while (photos.size() < folder.records.size()) {
        photos.push_back(folder.fileOf(photos.size()));
    }
    Sidecars sidecars(photos);
    SidecarOutcome outcome;
    std::vector<PhotoRecord> unnoted;
    for (size_t index = 0; index < folder.records.size() && !monitor.stop.stop_requested(); ++index) {
        PhotoRecord& record = folder.records[index];
        Saved saved = Saved::Already;
        try {
            if (!record.lacksCaption()) {
                requireReadableFile(photos[index]);
                sidecars.tidyUp(photos[index]);
                saved = saveSidecar(record, photos[index], sidecars, kind, overwritesPeople);
            }
        } catch (const Error& error) {
            outcome.failures.emplace_back(error.what());
        }
        if (saved == Saved::NotOverAPersons) {
            outcome.kept.push_back(index);
        }
        if (saved != Saved::Now) {
            continue;
        }
        record.version = record.version.fingerprint.empty() ? PhotoVersion::of(photos[index]) : record.version;
        record.sidecars.at(slot) = record.sentence();
        record.wroteSidecar.at(slot) = true;
        outcome.written.push_back(index);
        unnoted.push_back(record);
        if (unnoted.size() == savesPerAppend) {
            appendToJournal(folder.journal(), std::exchange(unnoted, {}));
            monitor.progress({"Saving", static_cast<int64_t>(index), std::ssize(folder.records)});
        }
    }
    appendToJournal(folder.journal(), unnoted);
    return outcome;
}

} // namespace cnm::inline folder
