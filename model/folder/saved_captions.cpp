#include "folder/saved_captions.h"

#include "base/digest.h"
#include "base/files.h"
#include "folder/photo_folder.h"
#include "folder/scan.h"

namespace cnm::inline folder {

Path placeOf(const Path& photo)
{
    return std::filesystem::weakly_canonical(std::filesystem::absolute(photo).parent_path()) / photo.filename();
}

SavedCaptions::SavedCaptions(CaptionOutputs outputs, const Monitor& monitor)
    : m_outputs(std::move(outputs)), m_monitor(monitor)
{
    if (!m_outputs.list.empty()) {
        m_list.emplace(m_outputs.list, m_outputs.overwrites);
    }
}

void SavedCaptions::recall(std::vector<PhotoRecord>& records, const std::map<Path, bool>& folders,
                           const std::string& terms)
{
    m_terms = terms;
    m_progress = readJournal(m_outputs.progress);
    std::vector<Path> neighbours;
    std::ranges::transform(records, std::back_inserter(neighbours), &PhotoRecord::name);
    for (const auto& [folder, isRecursive] : folders) {
        std::ranges::move(scanFolder(folder, isRecursive).photos, std::back_inserter(neighbours));
    }
    m_sidecars = Sidecars(neighbours);
    if (m_outputs.sidecars) {
        std::ranges::for_each(m_sidecars.clashes(), m_monitor.message);
    }
    if (keepsEarlierCaptions()) {
        recallDecisions(records, folders);
    }
    for (PhotoRecord& record : records) {
        try {
            recallOne(record);
        } catch (const Error& error) {
            record = {.name = record.name, .failure = error.what()};
        }
    }
}

PhotoVersion SavedCaptions::versionOf(const Path& photo) const
{
    return {PhotoVersion::stampOf(photo) + m_terms, fingerprintOfPhoto(photo)};
}

void SavedCaptions::recallDecisions(std::vector<PhotoRecord>& records, const std::map<Path, bool>& folders) const
{
    std::multimap<Path, PhotoRecord*> byPlace;
    for (PhotoRecord& record : records) {
        byPlace.emplace(placeOf(record.name), &record);
    }
    const auto isWanted = [&](const Path& photo) { return byPlace.contains(placeOf(photo)); };
    for (const auto& [folder, isRecursive] : folders) {
        const PhotoFolder opened = PhotoFolder::open(folder, isRecursive, isWanted);
        for (const PhotoRecord& shown : opened.records) {
            for (auto [entry, end] = byPlace.equal_range(placeOf(opened.folder / shown.name)); entry != end; ++entry) {
                PhotoRecord& record = *entry->second;
                record.corrected = shown.corrected;
                record.verdict = shown.verdict;
                record.sidecars = shown.sidecars;
                record.wroteSidecar = shown.wroteSidecar;
            }
        }
    }
}

void SavedCaptions::recallOne(PhotoRecord& record)
{
    const Path photo = record.name;
    if (m_outputs.sidecars) {
        m_sidecars.tidyUp(photo);
    }
    record.version = versionOf(photo);
    if (m_list) {
        m_list->recall(record, m_terms);
    }
    if (const auto earlier = m_progress.find(record.name);
        record.lacksCaption() && earlier != m_progress.end() && earlier->second.version.stamp == record.version.stamp) {
        record.model = earlier->second.model;
    }
    if (record.corrected) {
        writeDecision(record);
    } else if (!keepsSidecar(record) && m_outputs.sidecars) {
        if (record.lacksCaption() || record.version.fingerprint.empty()) {
            record.model = {};
            requireWritable(m_sidecars.mainFileOf(photo, *m_outputs.sidecars));
        } else {
            writeSidecar(record);
        }
    }
}

/// Takes a person's caption from any file, or a model's from the kind of file that this run writes.
bool SavedCaptions::keepsSidecar(PhotoRecord& record)
{
    if (!keepsEarlierCaptions()) {
        return false;
    }
    m_sidecars.lookAgain(record.name);
    FoundCaption found = m_sidecars.captionOf(record.name);
    if (found.isPersons() || m_sidecars.wasDeleted(record.name)) {
        record.corrected = found.isPersons() ? found.text : "";
        return true;
    }
    if (!m_outputs.sidecars || !found.byModel) {
        return false;
    }
    found = m_sidecars.captionOf(record.name, *m_outputs.sidecars);
    if (!found.byModel || found.isOutdated) {
        return false;
    }
    if (found.text != record.sentence()) {
        record.model = {found.text, *found.byModel};
        record.version = {}; // The file does not say with which settings it was made.
    }
    return true;
}

/// A decision that is only in the window or the list goes beside the photo, and so does one that a model's file hides.
void SavedCaptions::writeDecision(const PhotoRecord& record)
{
    if (!m_outputs.sidecars ||
        (!record.isUnwritten() && !m_sidecars.captionOf(record.name, *m_outputs.sidecars).byModel)) {
        return;
    }
    if (saveSidecar(record, record.name, m_sidecars, *m_outputs.sidecars, false) == Saved::NotOverAPersons) {
        m_monitor.message(record.name + ": its caption file holds another caption that someone wrote, which stays");
    }
}

void SavedCaptions::writeSidecar(const PhotoRecord& record)
{
    if (m_outputs.sidecars) {
        m_sidecars.write(record.name, *m_outputs.sidecars, record.authored());
    }
}

bool SavedCaptions::save(PhotoRecord& record, const ModelCaption& caption)
{
    if (keepsSidecar(record)) {
        return false;
    }
    PhotoRecord captioned{record.name, versionOf(record.name), caption};
    writeSidecar(captioned);
    record = std::move(captioned);
    if (!m_outputs.progress.empty()) {
        appendToJournal(m_outputs.progress, {record});
    }
    return true;
}

void SavedCaptions::finish(const std::vector<PhotoRecord>& records) const
{
    if (const size_t kept = m_list ? m_list->add(records, m_terms) : 0; kept > 0) {
        m_monitor.message(m_outputs.list.string() + ": a person has written or may have changed the captions of " +
                          std::to_string(kept) + " of these photos there. They stay, unless you add --overwrite.");
    }
    // What a stopped run did for other photos waits for them, since their drive may only be unplugged.
    std::map<std::string, PhotoRecord> waiting = m_progress;
    for (const PhotoRecord& record : records) {
        if (!record.lacksCaption()) {
            waiting.erase(record.name);
        }
    }
    if (!m_outputs.progress.empty()) {
        replaceJournal(m_outputs.progress, waiting);
    }
}

} // namespace cnm::inline folder
