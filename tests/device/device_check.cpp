// Checks a CUDA GPU against the CPU, and times it. With --simulated, the tests' stand-in takes its place.

#include "base/subprocess.h"
#include "bench/timing.h"
#include "device/checks.h"
#include "device/simulated_gpu.h"

namespace {

using namespace cnm;
using namespace cnm::bench;

int countFailures(const checks::Bench& bench)
{
    int failures = 0;
    for (const auto& [name, check] : checks::all()) {
        try {
            check(bench);
            std::cout << "agrees  " << name << '\n';
        } catch (const std::exception& error) {
            std::cout << "FAILS   " << name << ": " << firstLine(error) << '\n';
            ++failures;
        }
    }
    return failures;
}

void benchmark(Engine& engine, const checks::Bench& bench, int rounds, size_t groupSize)
{
    std::vector<CaptionRequest> requests;
    while (requests.size() < groupSize) {
        requests.push_back(bench.request(static_cast<int>(requests.size())));
    }
    engine.caption(requests.front());
    engine.captionGroup(requests);
    StageTimes times;
    for (int round = 0; round < rounds; ++round) {
        CaptionRequest request = requests.front();
        request.stageDone = times.stageClock();
        times.time("whole photo", [&] { engine.caption(request); });
        times.time("a batch", [&] { engine.captionGroup(requests); });
    }
    std::cout << std::fixed << std::setprecision(1)
              << "\nFrom pixels to traces, with seeded weights in the detector and the backbone:\n";
    times.print();
    std::cout << 1000 * static_cast<double>(groupSize) / times.median("a batch") << " photos a second in batches of "
              << groupSize << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const bool isSimulated = argc == 2 && argv[1] == std::string_view("--simulated");
        checks::require(argc == 1 || isSimulated, "Usage: cnm-device-check [--simulated]");
        if (isSimulated) {
            simulated::plugIn();
        }
        const auto engine =
            createEngine({shippedTagger(), isSimulated ? checks::exactGpu : ComputeChoice{DeviceChoice::Cuda}});
        std::cout << std::unitbuf << "Running on the " << engine->device() << '\n';
        const TemporaryFolder folder;
        const checks::Bench bench(folder / "bench");
        const int failures = countFailures(bench);
        benchmark(*engine, bench, isSimulated ? 1 : 15, isSimulated ? 2 : engine->groupSize());
        return failures == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << firstLine(error) << '\n';
        return 1;
    }
}
