#include "search/search_rules.h"

#include "tensor/device.h"
#include "text/english.h"
#include "text/photo_vocabulary.h"

namespace cnm::inline search {
namespace {

Tensor danglingWords(const Vocabulary& vocabulary, const SearchOptions& options)
{
    Words words{"a",  "an", "the", "in", "for", "at", "of",  "with", "before", "after", "on",   "upon", "near",
                "to", "is", "are", "am", "and", "or", "its", "his",  "their",  "from",  "into", "that"};
    if (options.strictEndings) {
        words.insert(words.end(), {"it", "them"});
    }
    std::vector<float> dangles(vocabulary.size() + options.nameForms);
    for (const WordId word : vocabulary.ids(words)) {
        dangles[word] = word == Vocabulary::unknown ? 0 : 1;
    }
    return toTensor(dangles);
}

/// A name gets its article afterwards, so none is wrong for it.
Tensor wrongArticlesOf(const Tensor& words, const Vocabulary& vocabulary)
{
    std::vector<WordId> articles = toVector<WordId>(words);
    for (WordId& word : articles) {
        const bool isKnown = word > Vocabulary::unknown && word < vocabulary.size();
        word = isKnown ? vocabulary.id(articleFor(vocabulary.text(word)) == std::string_view("a") ? "an" : "a") : -1;
    }
    return toTensor(articles, words.sizes());
}

void penalise(const Tensor& scores, const Tensor& words, const Tensor& isBroken)
{
    scores.scatter_add_(2, words, isBroken * -rulePenalty);
}

void penaliseEnding(const Tensor& scores, const Tensor& brokenRules)
{
    scores.select(2, Vocabulary::boundary).add_(brokenRules, -rulePenalty);
}

} // namespace

SearchRules::SearchRules(const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests,
                         const SearchOptions& options)
    : m_options(options), m_vocabularySize(vocabulary.size()),
      m_dangles(toDevice(danglingWords(vocabulary, options), options.device))
{
    const Tensor biases = at::zeros({std::ssize(requests), 1, m_dangles.size(0)});
    size_t mostRequired = 0;
    for (int64_t index = 0; const SearchRequest& request : requests) {
        auto bias = biases.accessor<float, 3>()[index++][0];
        bias[Vocabulary::unknown] = options.samplingSeed ? 0 : -rulePenalty;
        for (const WordId word : request.banned) {
            bias[word] -= banPenalty;
        }
        for (const auto& [word, bonus] : request.bonuses) {
            bias[word] += bonus;
        }
        mostRequired = std::max(mostRequired, request.required.size());
    }
    const Tensor required =
        at::full({std::ssize(requests), static_cast<int64_t>(mostRequired)}, Vocabulary::boundary, at::kLong);
    for (int64_t index = 0; const SearchRequest& request : requests) {
        std::ranges::copy(request.required, required[index++].data_ptr<int64_t>());
    }
    m_biases = toDevice(biases, options.device);
    if (mostRequired > 0) {
        m_required = toDevice(required, options.device);
        m_wrongArticles = toDevice(wrongArticlesOf(required, vocabulary), options.device);
    }
}

void SearchRules::keep(const Tensor& requests)
{
    m_biases = m_biases.index_select(0, requests);
    if (m_required.defined()) {
        m_required = m_required.index_select(0, requests);
        m_wrongArticles = m_wrongArticles.index_select(0, requests);
    }
}

Tensor SearchRules::judged(const Tensor& scores, const Tensor& captions, const Tensor& isLastWord) const
{
    Tensor result = scores + m_biases;
    if (isLastWord.defined()) {
        result.sub_(isLastWord * m_dangles, rulePenalty);
    }
    if (m_required.defined()) {
        const Tensor has = captions.unsqueeze(3).eq(m_required.view({m_required.size(0), 1, 1, -1})).any(2);
        penaliseEnding(result, has.logical_not().sum(2));
        penalise(result, m_required.unsqueeze(1).expand_as(has),
                 captions.slice(2, -1).eq(m_wrongArticles.unsqueeze(1)));
    }
    if (m_options.samplingSeed) {
        return result;
    }
    const Tensor words = captions.slice(2, 1);
    if (words.size(2) == 0) {
        result.select(2, Vocabulary::boundary).sub_(rulePenalty);
        return result;
    }
    const Tensor last = words.select(2, -1);
    penaliseEnding(result, m_dangles.index_select(0, last.flatten()).view(last.sizes()));
    penaliseRepeats(result, words);
    return result;
}

/// A word that doubles the last or repeats three in a row, an ending that repeats two, and a name that was used.
void SearchRules::penaliseRepeats(const Tensor& scores, const Tensor& words) const
{
    const Tensor last = words.slice(2, -1);
    const Tensor isLast = words.eq(last);
    penalise(scores, last, isLast.slice(2, -1));
    if (m_options.strictEndings) {
        penaliseEnding(scores, isLast.sum(2).gt(1));
    }
    if (words.size(2) > 2) {
        const Tensor repeats = words.slice(2, 0, -2).eq(words.slice(2, -2, -1)).logical_and(isLast.slice(2, 1, -1));
        penalise(scores, words.slice(2, 2), repeats);
        penaliseEnding(scores, repeats.sum(2));
    }
    if (m_options.nameForms > 0) {
        const Tensor isName = words.ge(m_vocabularySize);
        static_assert(PhotoVocabulary::formsOfName == 2, "the other form differs in the last bit");
        penalise(scores, words, isName);
        penalise(scores, (words - m_vocabularySize).clamp_min(0).bitwise_xor(1) + m_vocabularySize, isName);
    }
}

} // namespace cnm::inline search
