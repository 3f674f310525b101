#include "trace/word_alignment.h"

#include <algorithm>

namespace cnm::inline trace {
namespace {

using Caption = std::vector<std::string>;

struct Pairing {
    std::vector<int> under;                 ///< By word of the baseline.
    std::vector<std::vector<int>> inserted; ///< Before each word of the baseline, and after its last.
};

/// Needleman and Wunsch's alignment. Long words weigh far more, or two articles would be matched in place of a noun.
Pairing pairWords(const Caption& caption, const Caption& baseline)
{
    const auto gain = [&](size_t i, size_t j) {
        return caption[i] == baseline[j] ? 100 * caption[i].size() * caption[i].size() : 1;
    };
    std::vector best(caption.size() + 1, std::vector<size_t>(baseline.size() + 1));
    for (size_t i = caption.size(); i-- > 0;) {
        for (size_t j = baseline.size(); j-- > 0;) {
            best[i][j] = std::max({best[i + 1][j + 1] + gain(i, j), best[i + 1][j], best[i][j + 1]});
        }
    }
    Pairing pairing{std::vector(baseline.size(), WordAlignment::gap),
                    std::vector<std::vector<int>>(baseline.size() + 1)};
    for (size_t i = 0, j = 0; i < caption.size();) {
        if (j < baseline.size() && best[i][j] == best[i + 1][j + 1] + gain(i, j)) {
            pairing.under[j++] = static_cast<int>(i++);
        } else if (best[i][j] == best[i + 1][j]) {
            pairing.inserted[j].push_back(static_cast<int>(i++));
        } else {
            ++j;
        }
    }
    return pairing;
}

} // namespace

WordAlignment::WordAlignment(const std::vector<Caption>& captions, size_t baseline) : words(captions.size())
{
    const Caption& base = captions.at(baseline);
    std::vector<Pairing> pairings;
    for (const Caption& caption : captions) {
        pairings.push_back(pairWords(caption, base));
        differs.emplace_back(caption.size(), true);
    }
    for (size_t place = 0; place <= base.size(); ++place) {
        size_t columns = 0;
        for (size_t row = 0; row < captions.size(); ++row) {
            std::ranges::copy(pairings[row].inserted[place], std::back_inserter(words[row]));
            columns = std::max(columns, words[row].size());
        }
        for (size_t row = 0; row < captions.size(); ++row) {
            words[row].resize(columns, gap);
            if (place < base.size()) {
                if (const int word = words[row].emplace_back(pairings[row].under[place]); word != gap) {
                    differs[row][word] = captions[row][word] != base[place];
                }
            }
        }
    }
}

std::vector<bool> differingWords(const Caption& caption, const Caption& baseline)
{
    return WordAlignment({caption, baseline}, 1).differs.front();
}

} // namespace cnm::inline trace
