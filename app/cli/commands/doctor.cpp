#include "cli/commands/platform.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "base/table.h"
#include "engine/pipeline/device_trials.h"

#include <iomanip>
#include <iostream>

namespace cnm::cli {
namespace {

void printRow(const std::string& label, const std::string& text)
{
    std::cout << std::left << std::setw(15) << label << withoutHome(text) << '\n';
}

std::optional<CaptionRequest> exampleRequest(const Monitor& monitor)
{
    const PhotoAccess photos = photoAccess(monitor);
    if (!photos.open) {
        return std::nullopt;
    }
    return CaptionRequest{.image = "dog.jpg",
                          .width = 1,
                          .height = 1,
                          .pixels = photos.open(resourceFolder() / "examples" / "dog.jpg"),
                          .files = findModelFiles({}),
                          .findWeights = photos.findWeights,
                          .stop = monitor.stop};
}

std::string verdictOf(const DeviceTrial& cpu, const DeviceTrial& gpu)
{
    if (gpu.usable) {
        return "The GPU works, and is used unless you choose the CPU.";
    }
    return cpu.usable ? "The CPU works, and is used." : "No device could caption the example.";
}

void printTrials(const DeviceTrial& cpu, const DeviceTrial& gpu)
{
    for (const auto& [label, trial] : {std::pair("On the CPU", &cpu), std::pair("On the GPU", &gpu)}) {
        std::cout << '\n';
        printRow(label, trial->usable ? "works" : "does not work, since " + trial->reason);
        if (!trial->description.empty()) {
            printRow("  Runs as", trial->description);
        }
        if (trial->milliseconds) {
            printRow("  Example", '"' + trial->caption + '"');
            printRow("  Time", std::to_string(std::lround(*trial->milliseconds)) + " ms for a photo");
        }
        if (trial->difference) {
            printRow("  Agreement", std::string(cpu.caption == gpu.caption ? "the CPU's caption" : "another caption") +
                                        ", and each word's probability within " + decimal(100 * *trial->difference, 1) +
                                        " points");
        }
    }
    std::cout << '\n' << verdictOf(cpu, gpu) << (gpu.advice.empty() ? "" : "\n") << gpu.advice << '\n';
}

Json jsonOf(const std::vector<DoctorFact>& facts, const std::vector<DeviceTrial>& trials)
{
    Json json;
    for (const DoctorFact& fact : facts) {
        json[fact.key] = withoutHome(fact.text);
    }
    for (const DeviceTrial& trial : trials) {
        Json device{{"name", trial.name}, {"usable", trial.usable}, {"reason", withoutHome(trial.reason)}};
        for (const auto& [key, text] : {std::pair("advice", trial.advice), std::pair("precision", trial.precision),
                                        std::pair("caption", trial.caption)}) {
            if (!text.empty()) {
                device[key] = text;
            }
        }
        for (const auto& [key, number] :
             {std::pair("milliseconds", trial.milliseconds), std::pair("difference", trial.difference)}) {
            if (number) {
                device[key] = *number;
            }
        }
        json["devices"].push_back(device);
    }
    return json;
}

} // namespace

Command doctorCommand(CLI::App& program)
{
    const auto asJson = std::make_shared<bool>();
    CLI::App& parser =
        *program.add_subcommand("doctor", "Check the CPU, the GPU and the downloads, and say what to do about a fault");
    parser.add_flag("--json", *asJson, "Write the report as JSON");

    const auto run = [asJson](const Monitor& monitor) {
        std::vector<DoctorFact> facts = factsOfComputer();
        std::ranges::move(factsOfWeights(), std::back_inserter(facts));
        if (!*asJson) { // Before the trials, in case a driver takes the program down.
            std::ranges::for_each(facts, [](const DoctorFact& fact) { printRow(fact.label, fact.text); });
            std::cout.flush();
        }
        const std::vector<DeviceTrial> trials = tryDevices(exampleRequest(monitor));
        if (*asJson) {
            std::cout << toText(jsonOf(facts, trials), 2) << '\n';
        } else {
            printTrials(trials.front(), trials.back());
        }
        return std::ranges::any_of(trials, &DeviceTrial::usable) ? Done : InputFailed;
    };
    return {&parser, run, true};
}

} // namespace cnm::cli
