#include "base/progress_printer.h"
#include "cli/commands/platform.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

namespace {

using namespace cnm;

/// The first SIGINT or SIGTERM fires the token, and the second ends the program. Call before any thread starts.
std::stop_token stopOnInterrupt()
{
    sigset_t interrupts;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    // Whoever reads our progress may be gone, and the checkpoint must still be saved.
    (void)std::signal(SIGPIPE, SIG_IGN);
    const std::stop_source source;
    std::thread([source, interrupts] {
        int received = 0;
        sigwait(&interrupts, &received);
        source.request_stop();
        sigwait(&interrupts, &received);
        _exit(128 + received);
    }).detach();
    return source.get_token();
}

int run(int argc, char** argv, ProgressPrinter& printer)
{
    CLI::App program("Captions photos with CNM, and trains it.", "cnm");
    program.set_version_flag("--version", CNM_VERSION);
    program.require_subcommand(1);
    program.footer("Examples:\n  cnm caption dog.jpg\n  cnm caption --recursive --sidecar holiday\n  cnm figure "
                   "dog.jpg -o dog.gif\n  cnm caption --help");
    const std::vector<cli::Command> commands = cli::platformCommands(program);
    for (const cli::Command& command : commands) {
        if (command.savesOnInterrupt || command.isWatched) {
            command.parser->add_flag_callback(
                "--progress-json", [&] { printer.useJson(); },
                "Write progress and messages to standard error as lines of JSON");
        }
    }
    try {
        program.parse(argc, argv);
        const auto& command = *std::ranges::find_if(commands, [](const auto& one) { return one.parser->parsed(); });
        const Monitor monitor{[&](const Progress& progress) { printer.progress(progress); },
                              [&](const std::string& text) { printer.message(text); },
                              command.savesOnInterrupt ? stopOnInterrupt() : std::stop_token()};
        const int status = cli::runOnPlatform(command, monitor, argv);
        if (!std::cout.flush()) {
            throw Error("the results cannot be written to standard output");
        }
        return status;
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? cli::Done : cli::WrongUsage;
    }
}

} // namespace

int main(int argc, char** argv)
{
    // At a limit on file size, a write should fail as on a full disk, and not end the program.
    (void)std::signal(SIGXFSZ, SIG_IGN);
    ProgressPrinter printer(std::cerr, isatty(STDERR_FILENO) != 0);
    try {
        return run(argc, argv, printer);
    } catch (const Cancelled&) {
        printer.message("Stopped. The same command continues from here.");
    } catch (const std::exception& error) {
        printer.message(firstLine(error));
    }
    return cli::InputFailed;
}
