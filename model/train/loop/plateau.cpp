#include "train/loop/plateau.h"

#include "base/json/json.h"

namespace cnm::inline train {

Plateau plateauAfter(const std::vector<std::string>& history, const std::string& stage,
                     const TrainingSettings& settings)
{
    if (!settings.watchesBleu()) {
        return {};
    }
    Plateau plateau;
    double best = -1;
    for (const std::string& line : history) {
        const Json record = Json::parse(line);
        const double bleu = record.at("dev").at("bleu4");
        if (bleu > best) {
            best = bleu;
            plateau.stalledEpochs = 0;
        } else if (record.at("stage") == stage) {
            ++plateau.stalledEpochs;
            plateau.decays += settings.decayAfter > 0 && plateau.stalledEpochs % settings.decayAfter == 0 ? 1 : 0;
        }
    }
    plateau.stops = settings.stopAfter > 0 && plateau.stalledEpochs >= settings.stopAfter;
    return plateau;
}

} // namespace cnm::inline train
