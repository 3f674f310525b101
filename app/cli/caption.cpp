#include "cli/captioning.h"

#include "base/json.h"
#include "folder/caption_list.h"
#include "folder/scan.h"
#include "folder/sidecars.h"
#include "trace/trace_json.h"

#include <unistd.h>

#include <iostream>

namespace cnm::cli {
namespace {

struct Arguments {
    std::vector<std::string> paths;
    bool json = false;
    bool isRecursive = false;
    bool writesSidecars = false;
    bool overwrites = false;
    SidecarKind sidecarKind = SidecarKind::Text;
    std::string output;
    size_t shard = 0;
    size_t shards = 1;
    CaptionChoices choices;
};

class Captioning {
public:
    Captioning(const Arguments& arguments, const Monitor& monitor)
        : m_arguments(arguments), m_monitor(monitor), m_journal(arguments.output + ".progress")
    {
    }

    ExitStatus run()
    {
        const ChosenCaptioner captioner(m_arguments.choices, m_monitor);
        m_terms = captioner.terms();
        gatherPhotos();
        const auto earlier = m_arguments.output.empty() ? std::map<std::string, PhotoRecord>() : readJournal(m_journal);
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
        if (!m_arguments.output.empty()) {
            writeCaptionList(m_arguments.output, ".", m_records);
            std::filesystem::remove(m_journal);
        }
        if (m_hasFolder) {
            m_monitor.message(std::to_string(m_captioned) + " captioned, " + std::to_string(m_kept) +
                              " had a caption already, " + std::to_string(m_failed) + " failed, " +
                              std::to_string(m_skipped) + " skipped");
        }
        return m_failed > 0 ? InputFailed : Done;
    }

private:
    void gatherPhotos()
    {
        std::vector<Path> photos;
        std::set<Path> otherFolders;
        for (const std::string& path : m_arguments.paths) {
            if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
                photos.emplace_back(path);
                otherFolders.insert(Path(path).has_parent_path() ? Path(path).parent_path() : ".");
                continue;
            }
            m_hasFolder = true;
            const FolderScan scan = scanFolder(path, m_arguments.isRecursive);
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
            std::ranges::for_each(m_sidecars.clashes(), m_monitor.message);
        }
    }

    [[nodiscard]] Path sidecarOf(const PhotoRecord& record) const
    {
        return m_sidecars.of(record.name, m_arguments.sidecarKind);
    }

    [[nodiscard]] std::string keptCaption(const PhotoRecord& record) const
    {
        return m_arguments.writesSidecars && !m_arguments.overwrites ? readSidecar(sidecarOf(record)) : "";
    }

    bool needsCaption(PhotoRecord& record, const std::map<std::string, PhotoRecord>& earlier) const
    {
        if (const auto found = earlier.find(record.name);
            found != earlier.end() && found->second.version == versionOfPhoto(record.name) + m_terms) {
            record = found->second;
        }
        try {
            if (const std::string kept = keptCaption(record); !kept.empty() && kept != record.model.text) {
                record.corrected = kept;
            } else if (kept.empty() && m_arguments.writesSidecars &&
                       !record.wroteSidecar.at(static_cast<size_t>(m_arguments.sidecarKind))) {
                record.model = {};
            }
        } catch (const Error& error) {
            record.failure = error.what();
        }
        return record.caption().empty() && record.failure.empty();
    }

    void take(PhotoRecord& record, const CaptionOutcome& outcome)
    {
        if (!outcome.trace) {
            fail(record, outcome.message);
            return;
        }
        if (!outcome.message.empty()) {
            m_monitor.message(outcome.message);
        }
        if (outcome.trace->detectedCount() == 0 && outcome.trace->grid.cells() == 0 && !m_hasFolder) {
            m_monitor.message(record.name + ": the detector recognised no object, so the caption is mostly a guess");
        }
        try {
            // Asked again, since someone may have written one during a long run.
            if (m_arguments.writesSidecars && keptCaption(record).empty()) {
                writeSidecar(sidecarOf(record), outcome.trace->caption());
                record.wroteSidecar.at(static_cast<size_t>(m_arguments.sidecarKind)) = true;
            }
        } catch (const Error& error) {
            fail(record, error.what());
            return;
        }
        if (!m_arguments.output.empty()) {
            record.model = ModelCaption::of(*outcome.trace);
            record.version = versionOfPhoto(record.name) + m_terms;
            appendToJournal(m_journal, {record});
        }
        ++m_captioned;
        print(record, m_arguments.json ? traceToJson(*outcome.trace) : outcome.trace->caption());
    }

    void fail(const PhotoRecord& record, const std::string& message)
    {
        ++m_failed;
        m_monitor.message(message);
        // Without --json the caption is empty, so that line N still belongs to photo N.
        print(record, m_arguments.json ? failureToJson(record.name, message) : "");
    }

    /// The photos before `end` that the model does not have to see.
    void printKnown(size_t end)
    {
        for (; m_printed < end; ++m_printed) {
            if (const PhotoRecord& record = m_records[m_printed]; !record.failure.empty()) {
                fail(record, record.failure);
            } else {
                ++m_kept;
                print(record, m_arguments.json
                                  ? toText({{"image", record.name}, {"caption", record.caption()}, {"kept", true}})
                                  : record.caption());
            }
        }
    }

    void print(const PhotoRecord& record, const std::string& text) const
    {
        const auto flat = [](std::string line) {
            std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
            return line;
        };
        if (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
            std::cerr << "\r\033[K"; // The progress bar is on this line.
        }
        if (!(std::cout << (m_hasFolder && !m_arguments.json ? flat(record.name) + "\t" : "") << flat(text) << '\n'
                        << std::flush)) {
            throw Error("the results cannot be written to standard output");
        }
    }

    const Arguments& m_arguments;
    const Monitor& m_monitor;
    Path m_journal;
    std::string m_terms;
    Sidecars m_sidecars;
    std::vector<PhotoRecord> m_records;
    bool m_hasFolder = false;
    size_t m_printed = 0;
    size_t m_captioned = 0;
    size_t m_kept = 0;
    size_t m_failed = 0;
    size_t m_skipped = 0;
};

void addFolderOptions(CLI::App& parser, Arguments& arguments)
{
    parser.add_flag("-r,--recursive", arguments.isRecursive, "Also caption the photos in subfolders");
    CLI::Option* sidecar =
        parser.add_flag("--sidecar", arguments.writesSidecars,
                        "Save each caption as .txt beside its photo, and pass over photos that have one");
    parser
        .add_flag_callback(
            "--xmp", [&arguments] { arguments.sidecarKind = SidecarKind::Xmp; }, "Make the sidecars XMP")
        ->needs(sidecar);
    parser.add_flag("--overwrite", arguments.overwrites, "Replace the captions in existing sidecars")->needs(sidecar);
    const auto output = [&arguments](const std::string& file) {
        try {
            requireCaptionListName(arguments.output = file);
        } catch (const Error& error) {
            throw CLI::ValidationError("--output", error.what());
        }
    };
    parser.add_option_function<std::string>("-o,--output", output,
                                            "Save all captions as .csv, .jsonl or COCO .json; a stopped run continues");
    const auto shard = [&arguments](const std::string& text) {
        std::istringstream stream(text);
        int own = 0;
        int count = 0;
        char slash = 0;
        if (!(stream >> own >> slash >> count) || !stream.eof() || slash != '/' || own < 1 || own > count) {
            throw CLI::ValidationError("--shard", "write it like 2/8, counting from 1");
        }
        arguments.shard = own - 1;
        arguments.shards = count;
    };
    parser
        .add_option_function<std::string>("--shard", shard, "Take only every Nth photo, from the Ith, counting from 1")
        ->type_name("I/N");
}

} // namespace

Command captionCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("caption", "Caption photos or folders, one line for each photo");
    parser.add_option("PATH", arguments->paths, "Photos, or folders of them")->required();
    parser.add_flag("--json", arguments->json, "Print the whole trace");
    addFolderOptions(parser, *arguments);
    addCaptionChoices(parser, arguments->choices);
    parser.footer(
        "Examples:\n  cnm caption dog.jpg cat.png\n  cnm caption --recursive --sidecar holiday\n"
        "  seq 4 | parallel cnm caption --sidecar --shard {}/4 holiday\n  cnm caption --json --mute attribute dog.jpg\n"
        "  cnm caption --layout F,A,O,R,F,O dog.jpg\n  cnm caption --backbone resnet50 --attention aoa dog.jpg");
    const auto run = [arguments](const Monitor& monitor) {
        try {
            return Captioning(*arguments, monitor).run();
        } catch (const Cancelled&) {
            if (arguments->output.empty() && (!arguments->writesSidecars || arguments->overwrites)) {
                throw Error("Stopped. With --sidecar or --output, a second run would continue from here.");
            }
            throw;
        }
    };
    return {&parser, run, true};
}

} // namespace cnm::cli
