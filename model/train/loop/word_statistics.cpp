#include "train/loop/word_statistics.h"

#include "text/english.h"
#include "text/synonyms.h"

#include <ATen/ops/linalg_eigh.h>

namespace cnm::inline train {
namespace {

Tensor allMeaningsOf(const Lexicon& lexicon)
{
    return lexicon.meaningsOf(at::arange(std::ssize(lexicon.entries())));
}

/// [words, modules]: how often each module should speak each word.
Tensor moduleCountsOf(const TrainingSet& set)
{
    const std::vector<Module> order = set.architecture.moduleOrder();
    const Tensor counts = at::full({set.vocabulary.size(), std::ssize(order)}, 0.01F);
    auto count = counts.accessor<float, 2>();
    for (const TrainingImage& image : set.images) {
        for (const TrainingCaption& caption : image.captions) {
            for (const Token& token : caption.tokens) {
                const WordId word = token.word < set.vocabulary.size() ? token.word : Vocabulary::unknown;
                ++count[word][std::ranges::find(order, token.module) - order.begin()];
            }
        }
    }
    return counts;
}

struct DescribedWord {
    Tensor meaning; ///< [1, channels], or zeros.
    WordKind kind = WordKind::Other;
};

DescribedWord describe(const std::string& word, const Lexicon& names, const Lexicon& common)
{
    // A common word goes first, since "orange" is a colour more often than a fruit.
    const bool isCommon = common.find(word) || !names.findNoun(word);
    const Lexicon& lexicon = isCommon ? common : names;
    const auto place = lexicon.findNoun(word);
    if (!place) {
        return {at::zeros({1, names.vectors().size(1)})};
    }
    const LexiconEntry& entry = lexicon.entries()[*place];
    DescribedWord described{lexicon.meaningsOf(toTensor(std::vector{*place})), WordKind::Noun};
    if (entry.use == LexiconEntry::Use::Verb || isFramingNoun(word)) {
        described.kind = WordKind::Other;
    } else if (entry.use == LexiconEntry::Use::Adjective) {
        described.kind = entry.isColour() ? WordKind::Colour : WordKind::Adjective;
    }
    return described;
}

} // namespace

void measureAxes(const Model& model, const TrainingSet& set)
{
    const WordMeanings& meanings = model.captioner.reader()->meanings();
    const Tensor texts =
        at::cat({allMeaningsOf(*Lexicon::shipped(model.input.backbone)), allMeaningsOf(Lexicon::commonWords())});
    const Tensor principal = std::get<1>(at::linalg_eigh(texts.t().mm(texts))).slice(1, -meanings.width());
    const Tensor regions = ofLengthOne(at::cat(sampleOfFeatures(set)));
    const Tensor along = (regions - regions.mean(0)).mm(principal);
    const auto [variances, turn] = at::linalg_eigh(along.t().mm(along) / along.size(0));
    meanings.meanRegion.copy_(regions.mean(0));
    meanings.axes.copy_(principal.mm(turn).t());
    // The floor is for a few photos, which do not vary along every axis.
    meanings.deviations.copy_((variances.relu() + 1e-5).sqrt());
}

void describeWords(const Model& model, const TrainingSet& set, WordId first)
{
    const WordMeanings& meanings = model.captioner.reader()->meanings();
    const auto names = Lexicon::shipped(model.input.backbone);
    const Lexicon common = Lexicon::commonWords();
    std::vector<Tensor> texts;
    std::vector<float> kinds;
    std::vector<float> things;
    std::map<std::string, WordId> firstWithMeaning;
    for (WordId word = 0; word < set.vocabulary.size(); ++word) {
        const std::string& text = set.vocabulary.text(word);
        const DescribedWord described = describe(word > Vocabulary::unknown ? text : "", *names, common);
        texts.push_back(described.meaning);
        kinds.push_back(static_cast<float>(described.kind));
        const bool isNoun = described.kind == WordKind::Noun;
        things.push_back(
            isNoun ? static_cast<float>(firstWithMeaning.try_emplace(meaningOfNoun(text), word).first->second) : 0);
    }
    const auto fill = [first](const Tensor& byWord, const Tensor& values) {
        byWord.slice(0, first).copy_(values.slice(0, first));
    };
    const at::Device device = model.captioner.device();
    fill(meanings.directions, meanings.ofTexts(at::cat(texts).to(device)));
    fill(meanings.kinds, toTensor(kinds));
    fill(meanings.things, toTensor(things));
    // A rare noun such as "latte" names the same thing as a common one that means nearly the same.
    const Tensor alike = meanings.thingsLike(meanings.directions);
    fill(meanings.things, alike.where(meanings.things.ge(WordMeanings::commonWords) * alike.gt(0), meanings.things));

    const Tensor counts = moduleCountsOf(set);
    fill(meanings.modules, counts / counts.sum(1, true));
    // The controller's term says how likely each module is, so the bias says how likely the word is within its own.
    fill(model.captioner.parameters().at(WordReader::biasName), (counts / counts.sum(0)).sum(1).log());
}

} // namespace cnm::inline train
