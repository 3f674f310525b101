#include "engine/pipeline/device_trials.h"

#include "base/resources.h"
#include "engine/pipeline/create_engine.h"
#include "gpu/obstacle.h"

#include <chrono>

namespace cnm::inline engine_pipeline {
namespace {

/// Wide, since the two devices compute in different precisions.
constexpr double mostDifference = 0.3;

double medianMilliseconds(Engine& engine, const CaptionRequest& example)
{
    std::vector<double> times(engine.isOnGpu() ? 9 : 3);
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        engine.caption(example);
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

double differenceFrom(const Trace& expected, Engine& engine, CaptionRequest example)
{
    example.edits = {.prefix = expected.wordTexts(), .isExact = true};
    const Trace own = engine.caption(example);
    double most = 0;
    for (size_t word = 0; word < std::min(own.words.size(), expected.words.size()); ++word) {
        most = std::max<double>(most, std::abs(own.words[word].probability - expected.words[word].probability));
    }
    return most;
}

/// Runs `work` on a new engine, and writes down whatever goes wrong.
DeviceTrial trialOf(DeviceChoice device, const std::function<void(Engine&, DeviceTrial&)>& work)
{
    DeviceTrial trial{std::string(deviceNames.at(static_cast<size_t>(device)))};
    try {
        const auto engine = createEngine({shippedTagger(), {device}});
        const auto describe = [&] {
            trial.description = engine->device();
            trial.precision = engine->precision();
        };
        describe();
        trial.usable = true;
        work(*engine, trial);
        describe(); // A GPU may have gone over to float32.
    } catch (const Cancelled&) {
        throw;
    } catch (const GpuUnusable& error) {
        trial.reason = error.obstacle.cause;
        trial.advice = error.obstacle.advice;
    } catch (const std::exception& error) {
        trial.usable = false;
        trial.reason = firstLine(error);
    }
    return trial;
}

} // namespace

std::vector<DeviceTrial> tryDevices(const std::optional<CaptionRequest>& example)
{
    std::optional<Trace> onCpu;
    const auto caption = [&](Engine& engine, DeviceTrial& trial) {
        if (!example) {
            trial.reason = "it started, and this build reads no photo to try it on";
            return;
        }
        const Trace trace = engine.caption(*example);
        trial.reason = "it captioned the example";
        trial.caption = trace.caption();
        trial.milliseconds = medianMilliseconds(engine, *example);
        if (!engine.isOnGpu()) {
            onCpu = trace;
        } else if (onCpu) {
            trial.difference = differenceFrom(*onCpu, engine, *example);
        }
        if (trial.difference > mostDifference) {
            trial.usable = false;
            trial.reason = "its results are far from the CPU's";
            trial.advice = "Try --precision float32, or else choose the CPU with --device cpu or Settings > Run On.";
        }
    };
    return {trialOf(DeviceChoice::Cpu, caption), trialOf(DeviceChoice::Cuda, caption)};
}

} // namespace cnm::inline engine_pipeline
