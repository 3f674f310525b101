#include "cli/desktop/caption_run.h"

#include "base/files.h"
#include "base/json/json.h"
#include "cli/desktop/caption_video.h"
#include "cli/desktop/review_output.h"
#include "folder/caption_list.h"
#include "folder/scan.h"
#include "trace/trace_json.h"
#include "video/sources.h"

#include <unistd.h>

#include <iostream>

namespace cnm::cli {
namespace {

/// Each shard has its own, since it removes the file when it ends.
Path progressFileOf(const CaptionRun& run)
{
    const std::string shard = "." + std::to_string(run.shard + 1) + "-of-" + std::to_string(run.shards);
    return withAffixes(run.output, "", (run.shards > 1 ? shard : "") + ".progress");
}

class Captioning {
public:
    Captioning(const CaptionRun& arguments, const Monitor& monitor)
        : m_arguments(arguments), m_monitor(monitor), m_journal(progressFileOf(arguments))
    {
        if (!arguments.output.empty() && !isWebPageName(arguments.output)) {
            m_list.emplace(arguments.output, arguments.overwrites);
        }
    }

    ExitStatus run()
    {
        gatherPhotos();
        std::optional<ReviewOutput> page;
        if (isWebPageName(m_arguments.output)) {
            page.emplace(m_arguments.output, m_arguments.overwrites, m_records.size());
            ReviewOutput::recallReviews(m_records, m_arguments.paths, m_arguments.isRecursive);
        }
        const bool hasOutput = !m_arguments.output.empty();
        const ChosenCaptioner captioner(m_arguments.choices, m_monitor);
        m_captioner = &captioner;
        const auto earlier = hasOutput ? readJournal(m_journal) : std::map<std::string, PhotoRecord>();
        std::vector<Path> files;
        std::vector<size_t> places;
        for (size_t index = 0; index < m_records.size(); ++index) {
            if (needsCaption(m_records[index], earlier)) {
                files.emplace_back(m_records[index].name);
                places.push_back(index);
            }
        }
        captioner.captionFiles(files, [&](size_t index, const CaptionOutcome& outcome) {
            printKnown(places[index]);
            take(m_records[m_printed++], outcome);
            if (m_hasFolder || (files.size() > 1 && isatty(STDERR_FILENO) != 0)) {
                m_monitor.progress({"Captioning", static_cast<int64_t>(index) + 1, std::ssize(files)});
            }
        });
        printKnown(m_records.size());
        for (const Path& video : m_videos) {
            const bool printsName = m_hasFolder || m_arguments.paths.size() > 1;
            ++(captionVideo(video, printsName, m_arguments, captioner, m_monitor).isWhole ? m_captioned : m_failed);
        }
        if (m_list) {
            m_list->add(m_records);
        } else if (page) {
            page->write(m_records, m_monitor);
        }
        if (hasOutput) {
            std::filesystem::remove(m_journal);
        }
        summarise();
        return m_failed > 0 ? InputFailed : Done;
    }

private:
    void gatherPhotos()
    {
        std::vector<Path> photos;
        std::set<Path> otherFolders;
        const bool takesVideos = m_arguments.every > 0;
        for (const std::string& path : m_arguments.paths) {
            if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
                (takesVideos && hasVideoSuffix(path) ? m_videos : photos).emplace_back(path);
                otherFolders.insert(Path(path).has_parent_path() ? Path(path).parent_path() : ".");
                continue;
            }
            m_hasFolder = true;
            const FolderScan scan =
                scanFolder(path, m_arguments.isRecursive, takesVideos ? Videos::Listed : Videos::Skipped);
            m_videos.insert(m_videos.end(), scan.videos.begin(), scan.videos.end());
            photos.insert(photos.end(), scan.photos.begin(), scan.photos.end());
            // Only the first shard says so, or each line would come once for every shard.
            m_skipped += m_arguments.shard == 0 ? scan.skipped.size() : 0;
            std::ranges::for_each(m_arguments.shard == 0 ? scan.skipped : std::vector<std::string>(),
                                  m_monitor.message);
        }
        for (size_t index = m_arguments.shard; index < photos.size(); index += m_arguments.shards) {
            m_records.push_back({photos[index]});
        }
        if (m_arguments.writesSidecars) {
            for (std::error_code ignored; const Path& folder : otherFolders) {
                if (std::filesystem::is_directory(folder, ignored)) {
                    std::ranges::move(scanFolder(folder, false).photos, std::back_inserter(photos));
                }
            }
            m_sidecars = Sidecars(photos);
            for (const PhotoRecord& record : m_records) {
                m_sidecars.removeLeftovers(record.name);
            }
            std::ranges::for_each(m_sidecars.clashes(), m_monitor.message);
        }
    }

    void summarise() const
    {
        if (m_keptInList > 0) {
            m_monitor.message(m_arguments.output + ": a person has written or may have changed the captions of " +
                              std::to_string(m_keptInList) +
                              " of these photos there. They stay, unless you add --overwrite.");
        }
        if (m_hasFolder) {
            m_monitor.message(std::to_string(m_captioned) + " captioned, " + std::to_string(m_kept) +
                              " had a caption already, " + std::to_string(m_failed) + " failed, " +
                              std::to_string(m_skipped) + " skipped");
        }
        if (m_hasFolder && m_doubtful > 0) {
            m_monitor.message("Check the captions of the photos without a recognised object: " +
                              std::to_string(m_doubtful) + " of the " + std::to_string(m_captioned) + ".");
        }
    }

    [[nodiscard]] std::string stampOf(const PhotoRecord& record) const
    {
        return PhotoVersion::stampOf(record.name) + m_captioner->terms();
    }

    /// Puts the caption that the photo is to keep into its record: a person's wherever it is, or a model's in the kind
    /// of file that this run writes.
    bool keepsSidecar(PhotoRecord& record)
    {
        if (!m_arguments.writesSidecars || m_arguments.overwrites) {
            return false;
        }
        m_sidecars.lookAgain(record.name);
        FoundCaption found = m_sidecars.captionOf(record.name);
        if (found.isPersons() || m_sidecars.wasDeleted(record.name)) {
            record.corrected = found.isPersons() ? found.text : "";
            return true;
        }
        if (found.byModel) {
            found = m_sidecars.captionOf(record.name, m_arguments.sidecarKind);
        }
        if (found.byModel && found.text != record.model.text) {
            record.model = {found.text, *found.byModel};
        }
        return found.byModel.has_value();
    }

    bool needsCaption(PhotoRecord& record, const std::map<std::string, PhotoRecord>& earlier)
    {
        if (const auto found = earlier.find(record.name);
            found != earlier.end() && !record.corrected && found->second.version.stamp == stampOf(record)) {
            record = found->second;
        }
        try {
            const bool isSaved =
                m_arguments.overwrites && record.wroteSidecar.at(static_cast<size_t>(m_arguments.sidecarKind));
            if (!keepsSidecar(record) && m_arguments.writesSidecars && !isSaved) {
                record.model = {};
                requireWritable(m_sidecars.mainFileOf(record.name, m_arguments.sidecarKind));
            }
        } catch (const Error& error) {
            record.failure = error.what();
        }
        if (const auto listed = m_list ? m_list->personsCaption(record.name) : std::nullopt) {
            m_keptInList += listed != record.corrected ? 1 : 0;
            record.corrected = record.corrected.value_or(*listed);
        }
        return record.lacksCaption() && record.failure.empty();
    }

    void take(PhotoRecord& record, const CaptionOutcome& outcome)
    {
        if (!outcome.trace) {
            std::error_code ignored;
            const bool isVideo = hasVideoSuffix(record.name) && std::filesystem::exists(record.name, ignored);
            fail(record, isVideo ? record.name + ": it is a video, so add --every SECONDS" : outcome.message);
            return;
        }
        if (!outcome.message.empty()) {
            m_monitor.message(outcome.message);
        }
        try {
            // Asked again, since someone may have written one during a long run.
            if (keepsSidecar(record)) {
                printKept(record);
                return;
            }
            record.model = ModelCaption::of(*outcome.trace);
            if (m_arguments.writesSidecars) {
                m_sidecars.write(record.name, m_arguments.sidecarKind, record.authored(m_arguments.sidecarKind));
                record.wroteSidecar.at(static_cast<size_t>(m_arguments.sidecarKind)) = true;
            }
        } catch (const Error& error) {
            record.model = {};
            fail(record, error.what());
            return;
        }
        if (const std::string& doubt = record.model.note.doubt; !doubt.empty()) {
            m_monitor.message(record.name + ": " + doubt);
            ++m_doubtful;
        }
        if (!m_arguments.output.empty()) {
            record.version.stamp = stampOf(record);
            appendToJournal(m_journal, {record});
        }
        ++m_captioned;
        print(record, m_arguments.json ? traceToJson(*outcome.trace) : outcome.trace->caption());
    }

    void fail(PhotoRecord& record, const std::string& message)
    {
        record.failure = message;
        ++m_failed;
        m_monitor.message(message);
        // Without --json the caption is empty, so that line N still belongs to photo N.
        print(record, m_arguments.json ? failureToJson(record.name, message) : "");
    }

    void printKept(const PhotoRecord& record)
    {
        ++m_kept;
        Json json{{"image", record.name},
                  {"caption", record.caption()},
                  {"kept", true},
                  {"author", record.corrected ? "person" : "model"}};
        if (!record.corrected && !record.model.note.doubt.empty()) {
            json["doubt"] = record.model.note.doubt;
        }
        print(record, m_arguments.json ? toText(json) : record.caption());
    }

    /// The photos before `end` that the model does not have to see.
    void printKnown(size_t end)
    {
        for (; m_printed < end; ++m_printed) {
            PhotoRecord& record = m_records[m_printed];
            record.failure.empty() ? printKept(record) : fail(record, record.failure);
        }
    }

    void print(const PhotoRecord& record, const std::string& text) const
    {
        printFields(m_hasFolder && !m_arguments.json ? std::vector{record.name, text} : std::vector{text});
    }

    const CaptionRun& m_arguments;
    const Monitor& m_monitor;
    const ChosenCaptioner* m_captioner = nullptr;
    Path m_journal;
    std::optional<SharedCaptionList> m_list;
    Sidecars m_sidecars;
    std::vector<PhotoRecord> m_records;
    std::vector<Path> m_videos;
    bool m_hasFolder = false;
    size_t m_printed = 0;
    size_t m_captioned = 0;
    size_t m_doubtful = 0;
    size_t m_kept = 0;
    size_t m_keptInList = 0;
    size_t m_failed = 0;
    size_t m_skipped = 0;
};

} // namespace

void printFields(const std::vector<std::string>& fields)
{
    if (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
        std::cerr << "\r\033[K"; // The progress bar is on this line.
    }
    std::string line;
    for (const char* separator = ""; std::string field : fields) {
        std::ranges::replace_if(field, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
        line += std::exchange(separator, "\t") + field;
    }
    if (!(std::cout << line << '\n' << std::flush)) {
        throw Error("the results cannot be written to standard output");
    }
}

ExitStatus runCaptioning(const CaptionRun& run, const Monitor& monitor)
{
    return Captioning(run, monitor).run();
}

} // namespace cnm::cli
