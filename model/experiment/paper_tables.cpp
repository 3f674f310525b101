#include "experiment/paper_tables.h"

#include "base/json/json.h"
#include "base/resources.h"

namespace cnm::inline experiment {

std::string PaperJob::name() const
{
    return captionsPerImage == 0 ? variant : variant + "&" + std::to_string(captionsPerImage);
}

std::vector<PaperTable> paperTables()
{
    const Path file = resourceFolder() / "paper" / "tables.json";
    const Json json = readJsonFile(file);
    return blamingFile(file, "list of tables", [&] {
        std::vector<PaperTable> tables;
        for (const Json& entry : json) {
            PaperTable table{entry.at("title"), entry.value("before_self_critical", false)};
            for (const auto& [title, pointer] : entry.at("columns").items()) {
                table.columns.push_back({title, pointer});
            }
            for (const Json& row : entry.at("rows")) {
                table.rows.push_back({{row.at("variant"), row.value("captions_per_image", 0)}, row.at("paper")});
            }
            tables.push_back(table);
        }
        return tables;
    });
}

std::vector<PaperJob> paperJobs()
{
    std::vector<PaperJob> jobs;
    for (const PaperTable& table : paperTables()) {
        for (const PaperRow& row : table.rows) {
            if (std::ranges::find(jobs, row.job) == jobs.end()) {
                jobs.push_back(row.job);
            }
        }
    }
    return jobs;
}

} // namespace cnm::inline experiment
