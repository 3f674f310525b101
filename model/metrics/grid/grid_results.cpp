#include "metrics/grid/grid_results.h"

#include "base/files.h"

#include <set>

namespace cnm {
namespace {

constexpr int resultFormat = 1;
constexpr const char* resultFileName = "cell.json";

template <typename Function>
auto withResult(const Path& file, const Function& use)
{
    const Json json = readJsonFile(file);
    return interpreting(file, "result of a grid", [&] {
        requireKnownFormat(file, json.at("format"), resultFormat);
        return use(json);
    });
}

} // namespace

void writeGridResult(const Path& jobFolder, const Json& terms, const GridTable& rows)
{
    Json json = {{"format", resultFormat}, {"terms", terms}, {"rows", Json::array()}};
    for (const GridRow& row : rows) {
        json["rows"].push_back({{"backbone", row.backbone},
                                {"attention", row.attention},
                                {"seed", row.seed},
                                {"beam", row.beam},
                                {"numbers", row.numbers}});
    }
    writeFileAtomically(jobFolder / resultFileName, toText(json, 2) + "\n");
}

Json termsOfGridResult(const Path& jobFolder)
{
    const Path file = jobFolder / resultFileName;
    return std::filesystem::exists(file) ? withResult(file, [](const Json& json) { return json.at("terms"); }) : Json();
}

GridTable readGridResults(const Path& folder)
{
    std::set<Path> files;
    for (std::error_code ignored; const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (std::filesystem::exists(entry.path() / resultFileName, ignored)) {
            files.insert(entry.path() / resultFileName);
        }
    }
    GridTable table;
    for (const Path& file : files) {
        withResult(file, [&](const Json& json) {
            for (const Json& row : json.at("rows")) {
                table.push_back({row.at("backbone"), row.at("attention"), row.at("seed"), row.at("beam"),
                                 row.at("numbers").get<std::map<std::string, double>>()});
            }
        });
    }
    if (table.empty()) {
        throw FileError(folder, "no job of cnm grid run has finished here");
    }
    return table;
}

} // namespace cnm
