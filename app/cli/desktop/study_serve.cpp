#include "cli/commands/commands.h"

#include "base/plural.h"
#include "export/study_export.h"
#include "study/serving/desk.h"

#include <unistd.h>

#include <condition_variable>
#include <iostream>
#include <mutex>

namespace cnm::cli {
namespace {

struct ServingArguments {
    std::string study;
    ServerOptions options;
    int minutes = 30;
};

/// Two rows to a line, and black on white whatever the terminal's own colours.
void printQrCode(const std::string& link)
{
    const auto rows = qrCodeOf(link);
    for (size_t top = 0; top + 1 < rows.size(); top += 2) {
        std::cerr << "\033[30;107m";
        for (size_t column = 0; column < rows.size(); ++column) {
            std::cerr << std::array{" ", "▀", "▄", "█"}.at((rows[top][column] ? 1 : 0) +
                                                           (rows[top + 1][column] ? 2 : 0));
        }
        std::cerr << "\033[0m\n";
    }
}

ExitStatus serve(ServingArguments arguments, const Monitor& monitor)
{
    std::mutex mutex;
    arguments.options.abandonedAfter = std::chrono::minutes(arguments.minutes);
    arguments.options.report = [&](const std::string& text) {
        const std::scoped_lock lock(mutex);
        monitor.message(text);
    };
    const auto free = std::ssize(freeRaters(StudyStore(arguments.study)));
    const StudyServer server(arguments.study, withRatingPage(arguments.options));
    const bool isLocal = arguments.options.host == ServerOptions().host;
    std::unique_lock lock(mutex);
    std::cout << server.link() << '\n' << std::flush;
    if (!isLocal && isatty(STDERR_FILENO) != 0) {
        printQrCode(server.link());
    }
    monitor.message("There is room for " + counted(free, "more rater") +
                    ". Add ?pilot to the link to try it without using one up. Press Ctrl+C to stop.");
    monitor.message(isLocal ? "Only this computer can open the link. For phones on its network, use --host 0.0.0.0."
                            : "The link is plain HTTP. For the internet, put an HTTPS proxy in front of it.");
    std::condition_variable_any().wait(lock, monitor.stop, [] { return false; });
    lock.unlock(); // The server waits for its threads, which may have something to report.
    return Done;
}

} // namespace

Command studyServeCommand(CLI::App& study)
{
    const auto arguments = std::make_shared<ServingArguments>();
    CLI::App& parser = *study.add_subcommand("serve", "Let raters take part through one link");
    parser.add_option("STUDY", arguments->study)->required();
    parser.add_option("--host", arguments->options.host, "The address to listen on; 0.0.0.0 for every network")
        ->capture_default_str();
    parser.add_option("--port", arguments->options.port, "0 for any that is free")
        ->check(CLI::Range(0, 65535))
        ->capture_default_str();
    parser
        .add_option("--abandon-after", arguments->minutes,
                    "Minutes without an answer, after which a visitor's items go to another")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
    parser.add_flag("--new-link", arguments->options.changesLink,
                    "Make a new secret, so that the earlier link stops working");
    return {.parser = &parser,
            .run = [arguments](const Monitor& monitor) { return serve(*arguments, monitor); },
            .savesOnInterrupt = true};
}

} // namespace cnm::cli
