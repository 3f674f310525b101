#include "cli/commands/platform.h"

#include "gpu/obstacle.h"

namespace cnm::cli {
namespace {

ExitStatus install(bool force, const Monitor& monitor)
{
    const auto runtime = GpuRuntime::pinned();
    if (!runtime) {
        throw Error("This program was built on your own LibTorch, and uses the CUDA libraries that came with it.");
    }
    // Without a GPU this may be a login node, which installs for the others.
    const auto obstacle = findObstacle(findDriver(), runtime);
    if (obstacle && obstacle->kind == GpuObstacle::Kind::Unusable && !force) {
        throw Error("Nothing was downloaded, since " + obstacle->cause + ". " + obstacle->advice +
                    " To install for another computer, add --force.");
    }
    for (const Wheel& wheel : force ? runtime->wheels : std::vector<Wheel>()) {
        std::filesystem::remove(runtime->markerOf(wheel));
    }
    if (!runtime->missing().empty()) {
        monitor.message("Downloading " + runtime->downloadSize() + " into " + runtime->folder.string() +
                        ", where it takes " + runtime->sizeOnDisk() +
                        ". NVIDIA's libraries come under NVIDIA's licence, which is saved with them.");
        fetchGpuRuntime(*runtime, monitor);
    }
    monitor.message("The GPU runtime is installed. Run cnm doctor on a computer with a GPU to try it.");
    return Done;
}

} // namespace

Command gpuCommand(CLI::App& program)
{
    const auto force = std::make_shared<bool>();
    CLI::App& gpu = *program.add_subcommand("gpu", "Set up an NVIDIA GPU");
    CLI::App& parser = *gpu.require_subcommand(1)->add_subcommand(
        "install", "Download the GPU runtime into the cache. It needs neither root nor a driver");
    parser.add_flag("--force", *force, "Fetch all of it, also if it is there or this computer's GPU cannot use it");
    return {&parser, [force](const Monitor& monitor) { return install(*force, monitor); }, true};
}

} // namespace cnm::cli
