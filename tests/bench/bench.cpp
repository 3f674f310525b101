// Times each stage from a photo's file to its trace, once warm, and reports the peak memory.

#include "base/resources.h"
#include "engine/engine_library.h"
#include "hub/weights_store.h"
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
    const auto start = Clock::now();
    auto stageStart = start;
    const auto stageDone = [&](const char* stage) {
        times.add(stage, millisecondsSince(std::exchange(stageStart, Clock::now())));
    };
    const Photo photo = readPhoto(file);
    stageDone("decode");
    engine.caption({.image = file,
                    .width = photo.originalSize.width(),
                    .height = photo.originalSize.height(),
                    .pixels = pixelSource(photo),
                    .stageDone = stageDone});
    times.add("whole photo", millisecondsSince(start));
}

void run(std::vector<Path> photos)
{
    if (photos.empty()) {
        const std::filesystem::directory_iterator examples(resourceFolder() / "examples");
        std::copy_if(examples, {}, std::back_inserter(photos),
                     [](const Path& file) { return file.extension() == ".jpg"; });
    }
    const auto start = Clock::now();
    const auto engine = loadEngine({findModel(defaultModelName), shippedTagger(), {}});
    engine->loadVision(weightsFinder({}));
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
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << "Peak memory: " << usage.ru_maxrss / 1024 << " MiB\n";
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
