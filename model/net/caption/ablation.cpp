#include "net/caption/ablation.h"

#include "net/caption/edited_decoder.h"

namespace cnm {

void measureFalls(const Model& model, const CaptionTask& task, Trace& trace)
{
    const Architecture& architecture = model.settings.architecture;
    if (architecture.isClassical() || trace.words.empty()) {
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
    std::vector<Tensor> byWord;
    WordId previous = Vocabulary::boundary;
    for (const Word& word : trace.words) {
        const WordId id = model.vocabulary.id(word.text);
        const Tensor fed =
            at::full({std::ssize(rows)}, previous, at::TensorOptions(model.captioner.device()).dtype(at::kLong));
        byWord.push_back(decoder.stepWithinTasks({}, fed).logProbabilities.select(1, id).exp());
        previous = id;
    }
    const Tensor probabilities = at::stack(byWord);
    const std::vector<float> falls = toVector<float>(probabilities.slice(1, -1) - probabilities);
    for (auto first = falls.begin(); Word& word : trace.words) {
        const auto firstModule = first + static_cast<ptrdiff_t>(regions);
        word.falls = {{first, firstModule}, {firstModule, firstModule + static_cast<ptrdiff_t>(modules)}};
        first += std::ssize(rows);
    }
}

} // namespace cnm
