#include "train/loop/epoch_report.h"

#include "base/json/json.h"
#include "base/table.h"

namespace cnm::inline train {

std::string describeEpoch(const Json& record, size_t epochs)
{
    std::string text = "Epoch " + std::to_string(record.at("epoch").get<size_t>()) + " of " + std::to_string(epochs) +
                       " ended with a language loss of " + decimal(record.at("language_loss"), 2);
    if (record.contains("reward")) {
        text += " and a reward of " + decimal(record.at("reward"), 2);
    }
    text += ".";
    if (const auto dev = record.find("dev"); dev != record.end()) {
        const Json& cider = dev->at("cider_d");
        text += " The held-out photos score " +
                (cider.is_null() ? "" : decimal(100 * cider.get<double>(), 1) + " in CIDEr-D and ") +
                decimal(100 * dev->at("bleu4").get<double>(), 1) + " in BLEU-4, and the first is \"" +
                dev->at("example").get<std::string>() + "\".";
    }
    return text;
}

} // namespace cnm::inline train
