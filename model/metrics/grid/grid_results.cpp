#include "metrics/grid/grid_results.h"

#include "base/files.h"
#include "base/json/json.h"

#include <set>

namespace cnm::inline metrics {
namespace {

constexpr int resultFormat = 1;
constexpr const char* resultFileName = "cell.json";

template <typename Function>
auto withResult(const Path& file, const Function& use)
{
    const Json json = readJsonFile(file);
    return blamingFile(file, "result of a grid", [&] {
        requireKnownFormat(file, json.at("format"), resultFormat);
        return use(json);
    });
}

/// Whether two jobs differ in no more than their cells and seeds. What only one of them recorded is passed over.
bool areComparable(const Json& terms, const Json& others)
{
    const Json flat = others.flatten();
    const Json own = terms.flatten();
    const auto items = own.items();
    return std::all_of(items.begin(), items.end(), [&](const auto& item) {
        const std::string& key = item.key();
        const bool mayDiffer = key.ends_with("/seed") || key.ends_with("/attention") || key.ends_with("/name");
        return mayDiffer || !flat.contains(key) || flat[key] == item.value();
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
    const Json firstTerms = files.empty() ? Json() : termsOfGridResult(files.begin()->parent_path());
    for (const Path& file : files) {
        withResult(file, [&](const Json& json) {
            if (!areComparable(json.at("terms"), firstTerms)) {
                throw FileError(file.parent_path(),
                                "it was run with other data or settings than " +
                                    files.begin()->parent_path().filename().string() +
                                    ", so they cannot be compared; move one of them out of this folder");
            }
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

} // namespace cnm::inline metrics
