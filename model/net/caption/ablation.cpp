#include "net/caption/ablation.h"

#include "net/caption/edited_decoder.h"

#include <numeric>

namespace cnm {

void measureFalls(const Model& model, const CaptionTask& task, Trace& trace)
{
    const Architecture& architecture = model.settings.architecture;
    if (architecture.isClassical()) {
        return;
    }
    const size_t regions = trace.regions.size();
    const size_t modules = architecture.hasFunctionModule() ? moduleCount : 0;
    // The last row is unchanged, and so is one whose region or module is the only one left.
    std::vector rows(regions + modules + 1, task);
    for (size_t region = 0; region < regions && task.edits.hiddenRegions.size() + 1 < regions; ++region) {
        rows[region].edits.hiddenRegions.insert(static_cast<int>(region));
    }
    for (size_t module = 0; module < modules && task.edits.muted.size() + 1 < modules; ++module) {
        rows[regions + module].edits.muted.insert(allModules.at(module));
    }

    const c10::InferenceMode inference;
    EditedDecoder decoder(model.captioner, rows);
    std::vector<int64_t> parents(rows.size());
    std::iota(parents.begin(), parents.end(), 0);
    WordId previous = Vocabulary::boundary;
    for (Word& word : trace.words) {
        const WordId id = model.vocabulary.id(word.text);
        const Tensor probabilities =
            decoder.step(parents, std::vector(rows.size(), previous)).logProbabilities.select(1, id).exp();
        const std::vector<float> falls = toVector<float>(probabilities[-1] - probabilities);
        const auto firstModule = falls.begin() + static_cast<ptrdiff_t>(regions);
        word.falls = {{falls.begin(), firstModule}, {firstModule, falls.end() - 1}};
        previous = id;
    }
}

} // namespace cnm
