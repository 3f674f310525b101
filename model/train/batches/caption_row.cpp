#include "train/batches/caption_row.h"

#include "text/english.h"
#include "text/object_classes.h"

namespace cnm::inline train {
namespace {

/// From the set's spellings. Sets `noun` to where that token has gone.
std::vector<Token> inVocabulary(std::span<const Token> tokens, const PhotoVocabulary& vocabulary,
                                const TrainingSet& set, size_t& noun)
{
    Words words;
    std::ranges::transform(tokens, std::back_inserter(words),
                           [&](const Token& token) { return set.spellings.text(token.word); });
    const size_t oldNoun = noun;
    std::vector<Token> result;
    for (size_t index = 0; index < tokens.size();) {
        noun = index <= oldNoun ? result.size() : noun;
        const auto name = vocabulary.nameAtStartOf(std::span(words).subspan(index));
        if (name && index > 0 && words[index - 1] == "an") {
            result.back().word = static_cast<int32_t>(set.vocabulary.id("a"));
        }
        index += name ? vocabulary.wordsOf(*name).size() : 1;
        Token& token = result.emplace_back(tokens[index - 1]);
        token.word =
            static_cast<int32_t>(name.value_or(token.word < set.vocabulary.size() ? token.word : Vocabulary::unknown));
    }
    return result;
}

/// Such as "a fire hydrant", without an end.
std::vector<Token> beginningWith(const std::string& label, const Vocabulary& spellings)
{
    std::vector<Token> tokens{{static_cast<int32_t>(spellings.id(articleFor(label)))}};
    for (const WordId word : spellings.ids(tokenise(label))) {
        tokens.push_back({static_cast<int32_t>(word), Module::Object, static_cast<uint8_t>(objectClassId(label))});
    }
    return tokens;
}

} // namespace

CaptionRow rowOf(const TrainingCaption& caption, const Sample& sample, const PhotoTruth& truth,
                 const PhotoVocabulary& vocabulary, const TrainingSet& set)
{
    if (caption.advantage) {
        return {.tokens = caption.tokens, .advantage = caption.advantage};
    }
    const DescribedObject focus = truth.subject >= 0 ? sample.focus.value_or(DescribedObject()) : DescribedObject();
    const std::vector<Token> tokens =
        focus.isOnAnyBox
            ? beginningWith(truth.regions[truth.subject].label, set.spellings)
            : std::vector(caption.tokens.begin() + static_cast<ptrdiff_t>(focus.firstToken), caption.tokens.end());
    size_t noun = focus.isOnAnyBox ? tokens.size() - 1 : focus.noun - focus.firstToken;
    CaptionRow row{.tokens = inVocabulary(tokens, vocabulary, set, noun), .subject = truth.subject};
    row.pointedTokens = focus.isPointed ? noun + 1 : 0;
    const auto denied = std::ranges::find_if(row.tokens, [&](const Token& token) {
        return truth.absentClass != 0 && token.module == Module::Object && token.thing == truth.absentClass;
    });
    if (denied != row.tokens.end()) {
        row.tokens.erase(denied + 1, row.tokens.end());
        row.endsOnDenied = true;
    }
    return row;
}

} // namespace cnm::inline train
