// Our side of compare.py: times the first photos by stage and as live frames, and all as a folder, and prints JSON.

#include "base/json/json.h"
#include "bench/photo_timing.h"
#include "engine/loader/engine_library.h"
#include "folder/batch.h"
#include "hub/weights_store.h"

#include <QCoreApplication>

namespace {

using namespace cnm;
using namespace cnm::bench;

double millisecondsEach(Engine& engine, const std::vector<Path>& photos)
{
    const auto start = Clock::now();
    captionFiles({photos,
                  {.files = findModelFiles({})},
                  [size = engine.groupSize()] { return size; },
                  [&](const auto& requests) { return engine.captionGroup(requests); },
                  [](size_t /*index*/, const CaptionOutcome& outcome) {
                      if (!outcome.trace) {
                          throw Error(outcome.message);
                      }
                  }});
    return millisecondsSince(start) / static_cast<double>(photos.size());
}

/// As a camera's frames are captioned. Each photo stands for the frames that share one run of the detector and one
/// search, which also scores the caption on show.
void timeLiveFrames(Engine& engine, std::span<const Path> files, StageTimes& times)
{
    CaptionRequest request{.files = findModelFiles({}), .findWeights = weightsFinder({}), .isGlance = true};
    for (const Path& file : files) {
        const Photo photo = readPhoto(file);
        request.photoKey += "+";
        const auto start = Clock::now();
        for (int frame = 0; frame < framesPerFullLook; ++frame) {
            request.leadToReplace = frame == 0 ? 0 : std::numeric_limits<float>::infinity();
            request.heldCaption = engine.caption(withPhoto(request, file, photo)).wordTexts();
        }
        times.add("a live frame", millisecondsSince(start) / framesPerFullLook);
    }
}

void run(const std::string& precision, size_t singles, const std::vector<Path>& photos)
{
    const std::map<std::string, ComputeChoice> choices{{"auto", {DeviceChoice::Cpu, PrecisionChoice::Auto}},
                                                       {"float32", {DeviceChoice::Cpu, PrecisionChoice::Float32}},
                                                       {"bfloat16", {DeviceChoice::Cpu, PrecisionChoice::BFloat16}},
                                                       {"int8", {DeviceChoice::Cpu, PrecisionChoice::Int8}},
                                                       {"cuda", {DeviceChoice::Cuda}}};
    const auto engine = loadEngine({shippedTagger(), choices.at(precision)});
    engine->load(findModelFiles({}), weightsFinder({}));
    StageTimes cold;
    timePhoto(*engine, photos.front(), cold);
    StageTimes times;
    for (size_t photo = 0; photo < singles; ++photo) {
        timePhoto(*engine, photos.at(photo), times);
    }
    millisecondsEach(*engine, {photos.begin(), photos.begin() + std::min(engine->groupSize(), photos.size())});
    times.add("a photo of the folder", millisecondsEach(*engine, photos));
    timeLiveFrames(*engine, std::span(photos).first(singles), times);
    Json report{{"device", engine->device()}, {"mebibytes", peakMebibytes()}};
    for (const std::string& stage : times.stages()) {
        report["ms"][stage] = times.median(stage);
    }
    std::cout << report << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc < 4) {
            throw Error("Usage: cnm-bench-photos PRECISION|cuda SINGLES PHOTO...");
        }
        const QCoreApplication application(argc, argv);
        run(argv[1], std::stoul(argv[2]), {argv + 3, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << firstLine(error) << '\n';
        return 1;
    }
}
