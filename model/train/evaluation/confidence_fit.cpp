#include "train/evaluation/confidence_fit.h"

#include "base/json/json.h"
#include "metrics/captions/word_scores.h"
#include "text/english.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_solve.h>

namespace cnm::inline train {
namespace {

constexpr size_t fewestPhotos = 100;

class LogisticRegression {
public:
    void add(const std::vector<double>& inputs, bool isRight)
    {
        m_inputs.insert(m_inputs.end(), inputs.begin(), inputs.end());
        m_outcomes.push_back(isRight ? 1 : 0);
    }

    /// By Newton's method. The slight ridge keeps an input that never varies at zero.
    [[nodiscard]] std::vector<double> weights() const
    {
        constexpr double ridge = 0.01;
        const Tensor inputs = toTensor(m_inputs, {std::ssize(m_outcomes), -1});
        Tensor weights = at::zeros({inputs.size(1)}, inputs.options());
        for (int step = 0; step < 25; ++step) {
            const Tensor chances = inputs.mv(weights).sigmoid();
            const Tensor curvature =
                (inputs.t() * chances * (1 - chances)).mm(inputs) + (ridge * at::eye(inputs.size(1), inputs.options()));
            weights += at::linalg_solve(curvature, inputs.t().mv(toTensor(m_outcomes) - chances) - (ridge * weights));
        }
        return toVector<double>(weights.round(3));
    }

private:
    std::vector<double> m_inputs;
    std::vector<double> m_outcomes;
};

bool isWordBorneOut(const Word& word, const std::vector<Words>& references)
{
    if (isDetail(word.text)) {
        return hasDetail(references, word.text);
    }
    return unsupportedNouns(headWords({word.text}), {"NN"}, references).hits == 0;
}

} // namespace

bool isBorneOut(const Trace& trace, const CaptionedImage& image)
{
    return std::ranges::all_of(trace.words, [references = tokeniseAll(image.captions)](const Word& word) {
        const bool isAboutPhoto = (word.isNoun() && !isFramingNoun(word.text)) || !colourOf(word.text).empty();
        return !isAboutPhoto || isWordBorneOut(word, references);
    });
}

std::string fitConfidence(std::vector<JudgedTrace> traces, const std::vector<JudgedWord>& planted)
{
    std::erase_if(traces, [](const JudgedTrace& one) { return one.image->captions.empty(); });
    if (traces.size() < fewestPhotos) {
        throw Error(c10::str("fitting a confidence takes at least ", fewestPhotos, " photos with captions"));
    }
    std::map<std::string, LogisticRegression> regressions;
    const auto add = [&](const std::optional<Evidence>& evidence, bool isRight) {
        if (evidence) {
            regressions[evidence->regression].add(evidence->inputs, isRight);
        }
    };
    for (const JudgedWord& word : planted) {
        add(word.evidence, word.isTrue);
    }
    for (auto& [image, trace] : traces) {
        add(evidenceOfCaption(trace), isBorneOut(trace, *image));
        // The same captions stand in for those of models that give no accounts.
        std::ranges::for_each(trace.words, [](Word& word) { word.account.reset(); });
        add(evidenceOfCaption(trace), isBorneOut(trace, *image));
        for (size_t place = 0; const Word& word : trace.words) {
            add(evidenceOfWord(trace, place++), isWordBorneOut(word, tokeniseAll(image->captions)));
        }
    }
    Json weights;
    for (const auto& [name, regression] : regressions) {
        weights[name] = regression.weights();
    }
    return toText(weights) + "\n";
}

} // namespace cnm::inline train
