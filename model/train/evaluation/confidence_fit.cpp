#include "train/evaluation/confidence_fit.h"

#include "base/json/json.h"
#include "metrics/captions/word_scores.h"
#include "spec/catalogue.h"
#include "text/english.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_solve.h>

namespace cnm::inline train {
namespace {

constexpr size_t fewestPhotos = 100;

class LogisticRegression {
public:
    void add(const Evidence& evidence, bool isRight)
    {
        m_inputs.insert(m_inputs.end(), evidence.begin(), evidence.end());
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
        return !word.isNoun() || isFramingNoun(word.text) || isWordBorneOut(word, references);
    });
}

std::string fitConfidence(std::vector<JudgedTrace> traces, const FeatureCache& features, const RegionPolicy& policy)
{
    std::erase_if(traces, [](const JudgedTrace& one) { return one.image->captions.empty(); });
    if (features.origin().backbone != namingBackbone || traces.size() < fewestPhotos) {
        throw FileError(features.folder(), c10::str("fitting a confidence takes the ", namingBackbone,
                                                    " features of at least ", fewestPhotos, " photos with captions"));
    }
    std::ranges::sort(traces, {}, [](const JudgedTrace& one) { return one.image->id; });
    const auto lexicon = Lexicon::shipped();
    LogisticRegression caption;
    LogisticRegression withoutNames;
    LogisticRegression word;
    for (size_t index = 0; index < traces.size(); ++index) {
        const auto& [image, trace] = traces[index];
        const Tensor logShares = lexicon->logShares(features.read(image->id, policy).features.to(at::kFloat));
        std::vector<NameMatches> regions;
        while (std::ssize(regions) < logShares.size(0)) {
            regions.emplace_back(*lexicon, logShares, std::ssize(regions));
        }
        const CaptionEvidence own = evidenceOf(trace, regions, lexicon.get());
        caption.add(own.caption, isBorneOut(trace, *image));
        withoutNames.add(evidenceOf(trace, {}, nullptr).caption, isBorneOut(trace, *image));
        for (const auto& [place, evidence] : own.words) {
            word.add(evidence, isWordBorneOut(trace.words[place], tokeniseAll(image->captions)));
        }
        // On its own kind of photo the model seldom mistakes the subject. Another photo's caption is that mistake, and
        // as fluent.
        const Trace& other = traces[(index + 1) % traces.size()].trace;
        caption.add(evidenceOf(other, regions, lexicon.get()).caption, isBorneOut(other, *image));
    }
    return toText({{"caption", caption.weights()},
                   {"caption_without_names", withoutNames.weights()},
                   {"word", word.weights()}}) +
           "\n";
}

} // namespace cnm::inline train
