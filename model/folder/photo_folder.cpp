#include "folder/photo_folder.h"

#include "base/hash.h"
#include "base/resources.h"
#include "folder/scan.h"

#include <algorithm>
#include <utility>

namespace cnm {
namespace {

constexpr size_t savesPerAppend = 64;

void adoptSidecar(PhotoRecord& record, SidecarKind kind, const std::string& found)
{
    const auto index = static_cast<size_t>(kind);
    if (found != record.sidecars.at(index)) {
        record.sidecars[index] = found;
        // It may also be ours, from a save that was killed before the journal heard of it.
        record.wroteSidecar[index] = !found.empty() && found == record.caption();
        if (!found.empty() && !record.wroteSidecar[index]) {
            record.corrected = found;
        }
    }
}

} // namespace

Path PhotoFolder::journal() const
{
    return userDataFolder() / "folders" / (std::to_string(checksum(folder.native())) + ".jsonl");
}

PhotoFolder PhotoFolder::open(const Path& folder, bool isRecursive)
{
    std::error_code error;
    const Path real = std::filesystem::canonical(folder, error);
    const FolderScan scan = scanFolder(error ? folder : real, isRecursive);
    PhotoFolder opened{real, {}, scan.skipped, Sidecars(scan.photos)};
    std::ranges::move(opened.sidecars.clashes(), std::back_inserter(opened.notes));
    auto known = readJournal(opened.journal());
    for (const Path& photo : scan.photos) {
        const std::string name = photo.lexically_relative(real);
        PhotoRecord& record = opened.records.emplace_back(std::move(known[name]));
        record.name = name;
        if (!record.version.empty() && record.version != versionOfPhoto(photo)) {
            record.model = {};
        }
        for (const SidecarKind kind : {SidecarKind::Xmp, SidecarKind::Text}) {
            try {
                if (!scan.sidecars.empty()) {
                    adoptSidecar(record, kind, readSidecar(opened.sidecars.of(photo, kind)));
                }
            } catch (const Error& failure) {
                opened.notes.emplace_back(failure.what());
            }
        }
    }
    return opened;
}

SidecarOutcome saveSidecars(PhotoFolder& folder, SidecarKind kind, bool overwritesPeople, const Monitor& monitor)
{
    const auto slot = static_cast<size_t>(kind);
    SidecarOutcome outcome;
    std::vector<PhotoRecord> unnoted;
    for (size_t index = 0; index < folder.records.size() && !monitor.stop.stop_requested(); ++index) {
        PhotoRecord& record = folder.records[index];
        try {
            const Path file = folder.sidecars.of(folder.fileOf(index), kind);
            const std::string found = record.caption().empty() ? "" : readSidecar(file);
            if (found == record.caption()) {
                continue;
            }
            if (!found.empty() && !overwritesPeople &&
                !(record.wroteSidecar.at(slot) && found == record.sidecars.at(slot))) {
                outcome.kept.push_back(index);
                continue;
            }
            writeSidecar(file, record.caption());
        } catch (const Error& error) {
            outcome.failures.emplace_back(error.what());
            continue;
        }
        record.sidecars.at(slot) = record.caption();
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

} // namespace cnm
