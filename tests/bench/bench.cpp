// Times each stage from a photo's file to its trace, once warm, on a quiet and a busy computer, then edits, and then
// swaps among the cells that are downloaded.

#include "base/resources.h"
#include "bench/photo_timing.h"
#include "engine/loader/engine_library.h"
#include "hub/weights_store.h"
#include "spec/attention_types.h"

#include <QCoreApplication>
#include <QThread>

#include <thread>

namespace {

using namespace cnm;
using namespace cnm::bench;

constexpr int rounds = 4;

/// Each time includes finding and, the first time, reading the cell's files.
void timeSwaps(Engine& engine, const Path& file)
{
    const Photo photo = readPhoto(file);
    StageTimes times;
    std::map<std::string, int> runs;
    int cells = 0;
    for (const std::string& backbone : backboneNames()) {
        if (!isDownloaded(publishedWeights(backbone), HubSettings::fromEnvironment())) {
            continue;
        }
        std::string swap = "to " + backbone;
        for (const std::string& attention : attentionNames()) {
            const auto start = Clock::now();
            engine.caption({.pixels = pixelSource(photo),
                            .files = findModelFiles({defaultModelName, backbone, attention}),
                            .findWeights = weightsFinder({}),
                            .photoKey = "swapped",
                            .stageDone = [&](const char* stage) { ++runs[stage]; }});
            times.add(cells++ == 0 ? "a new photo" : swap, millisecondsSince(start));
            swap = "attention swap";
        }
    }
    times.print();
    std::cout << cells << " cells; runs of the detector: " << runs["detector"]
              << ", of a backbone: " << runs["backbone"] << '\n';
}

void timeEdits(Engine& engine, const std::vector<Path>& files)
{
    StageTimes times;
    int networkRuns = 0;
    for (const Path& file : files) {
        CaptionRequest request = withPhoto(
            {.files = findModelFiles({}), .findWeights = weightsFinder({}), .photoKey = file}, file, readPhoto(file));
        engine.caption(request);
        request.stageDone = [&](const char* stage) { networkRuns += stage == std::string_view("loading") ? 1 : 0; };
        for (const Edits& edits :
             {Edits{.muted = {Module::Attribute}}, Edits{.hiddenRegions = {1}}, Edits{.prefix = {"two"}},
              Edits{.layout = parseModules("F,A,O,R,F,A,O,R,F,O")}, Edits{.weights = {{Module::Attribute, 0.5F}}},
              Edits{.pointed = {{1}}}, Edits{.drawn = {{1, 1, 60, 60}}}}) {
            request.edits = edits;
            times.time("an edit", [&] { engine.caption(request); });
        }
        request.edits = {};
        request.measuresAblation = true;
        times.time("caption with its check", [&] { engine.caption(request); });
    }
    times.print();
    std::cout << "Runs of the detector or the backbone for these: " << networkRuns << '\n';
}

/// Beside one thread on each core that never rests, as during a video call.
void timeWhileBusy(Engine& engine, const std::vector<Path>& photos)
{
    std::vector<std::jthread> others;
    others.reserve(QThread::idealThreadCount());
    for (int core = 0; core < QThread::idealThreadCount(); ++core) {
        others.emplace_back([](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
            }
        });
    }
    StageTimes times;
    for (const Path& photo : photos) {
        timePhoto(engine, photo, times);
    }
    std::cout << "With every core busy:\n";
    times.print();
}

void run(std::vector<Path> photos)
{
    if (photos.empty()) {
        const std::filesystem::directory_iterator examples(resourceFolder() / "examples");
        std::copy_if(examples, {}, std::back_inserter(photos),
                     [](const Path& file) { return file.extension() == ".jpg"; });
    }
    const auto start = Clock::now();
    const auto engine = loadEngine({shippedTagger(), {}});
    engine->load(findModelFiles({}), weightsFinder({}));
    StageTimes cold;
    timePhoto(*engine, photos.at(0), cold);
    std::cout << std::fixed << std::setprecision(0) << engine->device() << ", " << photos.size() << " photos, "
              << rounds << " rounds\nCold start to the first caption: " << millisecondsSince(start) << " ms\n";

    StageTimes warm;
    for (int round = 0; round < rounds; ++round) {
        for (const Path& photo : photos) {
            timePhoto(*engine, photo, warm);
        }
    }
    warm.print();
    std::cout << "Peak memory: " << peakMebibytes() << " MiB\n";
    timeWhileBusy(*engine, photos);
    timeEdits(*engine, photos);
    timeSwaps(*engine, photos.at(0));
    std::cout << "Peak memory after all cells: " << peakMebibytes() << " MiB\n";
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const QCoreApplication application(argc, argv);
        run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << firstLine(error) << '\n';
        return 1;
    }
}
