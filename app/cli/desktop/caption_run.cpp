#include "cli/desktop/caption_run.h"

#include "base/files.h"
#include "base/json/json.h"
#include "cli/desktop/caption_video.h"
#include "cli/desktop/review_output.h"
#include "folder/saved_captions.h"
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

CaptionOutputs outputsOf(const CaptionRun& run)
{
    return {run.writesSidecars ? std::optional(run.sidecarKind) : std::nullopt,
            isWebPageName(run.output) ? "" : run.output, run.output.empty() ? Path() : progressFileOf(run),
            run.overwrites};
}

class Captioning {
public:
    Captioning(const CaptionRun& arguments, const Monitor& monitor) : m_arguments(arguments), m_monitor(monitor)
    {
        if (arguments.writesSidecars || !arguments.output.empty()) {
            m_saved.emplace(outputsOf(arguments), monitor);
        }
    }

    ExitStatus run()
    {
        gatherPhotos();
        std::optional<ReviewOutput> page;
        if (isWebPageName(m_arguments.output)) {
            page.emplace(m_arguments.output, m_arguments.overwrites, m_records.size());
        }
        const ChosenCaptioner captioner(m_arguments.choices, m_monitor);
        if (m_saved) {
            m_saved->recall(m_records, m_folders, captioner.terms());
        }
        std::vector<Path> files;
        std::vector<size_t> places;
        for (size_t index = 0; index < m_records.size(); ++index) {
            if (m_records[index].lacksCaption() && m_records[index].failure.empty()) {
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
        if (page) {
            page->write(m_records, m_monitor);
        }
        if (m_saved) {
            m_saved->finish(m_records);
        }
        summarise();
        return m_failed > 0 ? InputFailed : Done;
    }

private:
    void gatherPhotos()
    {
        std::vector<Path> photos;
        const bool takesVideos = m_arguments.every > 0;
        for (const std::string& path : m_arguments.paths) {
            if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
                (takesVideos && hasVideoSuffix(path) ? m_videos : photos).emplace_back(path);
                if (std::filesystem::exists(path, ignored)) {
                    m_folders.emplace(Path(path).has_parent_path() ? Path(path).parent_path() : ".", false);
                }
                continue;
            }
            m_hasFolder = true;
            m_folders[path] = m_arguments.isRecursive;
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
    }

    void summarise() const
    {
        if (m_arguments.sidecarKind == SidecarKind::Xmp && m_arguments.shard == 0 && m_captioned > 0) {
            m_monitor.message(xmpSettingsAdvice);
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
            if (!m_saved) {
                record.model = ModelCaption::of(*outcome.trace);
            } else if (!m_saved->save(record, ModelCaption::of(*outcome.trace))) {
                printKept(record);
                return;
            }
        } catch (const Error& error) {
            fail(record, error.what());
            return;
        }
        if (const std::string& doubt = record.model.note.doubt; !doubt.empty()) {
            m_monitor.message(record.name + ": " + doubt);
            ++m_doubtful;
        }
        ++m_captioned;
        print(record, m_arguments.json ? traceToJson(*outcome.trace) : shown(record));
    }

    void fail(PhotoRecord& record, const std::string& message)
    {
        record.failure = message;
        ++m_failed;
        m_monitor.message(message);
        // Without --json the caption is empty, so that line N still belongs to photo N.
        print(record, m_arguments.json ? failureToJson(record.name, message) : "");
    }

    /// A run that saves prints what it saves.
    [[nodiscard]] std::string shown(const PhotoRecord& record) const
    {
        return m_saved ? record.sentence() : record.caption();
    }

    void printKept(const PhotoRecord& record)
    {
        ++m_kept;
        Json json{{"image", record.name},
                  {"caption", shown(record)},
                  {"kept", true},
                  {"author", record.corrected ? "person" : "model"}};
        if (!record.corrected && !record.model.note.doubt.empty()) {
            json["doubt"] = record.model.note.doubt;
        }
        print(record, m_arguments.json ? toText(json) : shown(record));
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
    std::optional<SavedCaptions> m_saved;
    std::map<Path, bool> m_folders; ///< Of the photos, with whether each is entered recursively.
    std::vector<PhotoRecord> m_records;
    std::vector<Path> m_videos;
    bool m_hasFolder = false;
    size_t m_printed = 0;
    size_t m_captioned = 0;
    size_t m_doubtful = 0;
    size_t m_kept = 0;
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
