// Times each stage from a photo's file to its trace, once warm, and then swaps among the cells that are downloaded.

#include "base/resources.h"
#include "engine/engine_library.h"
#include "hub/weights_store.h"
#include "net/caption/attention/types.h"
#include "photo/photo.h"

#include <QCoreApplication>

#include <sys/resource.h>

#include <iomanip>
#include <iostream>

namespace {

using namespace cnm;
using Clock = std::chrono::steady_clock;

constexpr int rounds = 4;

double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class StageTimes {
public:
    void add(const std::string& stage, double milliseconds)
    {
        if (!m_times.contains(stage)) {
            m_order.push_back(stage);
        }
        m_times[stage].push_back(milliseconds);
    }

    void print()
    {
        std::cout << std::left << std::setw(20) << "Stage, ms" << std::right << std::setw(8) << "median" << std::setw(9)
                  << "slowest" << '\n';
        for (const std::string& stage : m_order) {
            auto& times = m_times[stage];
            std::ranges::sort(times);
            std::cout << std::left << std::setw(20) << stage << std::right << std::setw(8) << times[times.size() / 2]
                      << std::setw(9) << times.back() << '\n';
        }
    }

private:
    std::vector<std::string> m_order;
    std::map<std::string, std::vector<double>> m_times;
};

void timePhoto(Engine& engine, const Path& file, StageTimes& times)
{
    static const CellFiles cell = findCell({});
    const auto start = Clock::now();
    auto stageStart = start;
    const auto stageDone = [&](const char* stage) {
        if (stage != std::string_view("loading")) {
            times.add(stage, millisecondsSince(std::exchange(stageStart, Clock::now())));
        }
    };
    const Photo photo = readPhoto(file);
    stageDone("decode");
    engine.caption({.image = file,
                    .width = photo.originalSize.width(),
                    .height = photo.originalSize.height(),
                    .pixels = pixelSource(photo),
                    .cell = cell,
                    .stageDone = stageDone});
    times.add("whole photo", millisecondsSince(start));
}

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
                            .cell = findCell({defaultModelName, backbone, attention}),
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

void printPeakMemory(const char* title)
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << title << usage.ru_maxrss / 1024 << " MiB\n";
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
    engine->load(findCell({}), weightsFinder({}));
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
    printPeakMemory("Peak memory: ");
    timeSwaps(*engine, photos.at(0));
    printPeakMemory("Peak memory after all cells: ");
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
