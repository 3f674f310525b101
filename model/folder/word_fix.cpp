#include "folder/word_fix.h"

#include "text/english.h"
#include "text/sentence.h"
#include "text/synonyms.h"
#include "trace/confidence_words.h"

#include <QRegularExpression>
#include <ranges>

namespace cnm::inline folder {
namespace {

constexpr size_t mostChoices = 9;

std::vector<TextSpan> spansOfWords(QString caption, const Words& entries)
{
    caption.replace(u'’', u'\'');
    std::vector<TextSpan> spans;
    qsizetype from = 0;
    for (const std::string& entry : entries) {
        TextSpan& span = spans.emplace_back(from, from);
        for (bool isFirst = true; const QString& part : QString::fromStdString(entry).split(' ')) {
            if (const qsizetype at = caption.indexOf(part, from, Qt::CaseInsensitive); at >= 0) {
                span.start = std::exchange(isFirst, false) ? at : span.start;
                span.end = from = at + part.size();
            }
        }
    }
    return spans;
}

const std::vector<std::string>& matchesOf(const Trace& trace, const Word& word)
{
    return trace.regions.at(word.region().value_or(0)).matches;
}

} // namespace

std::vector<TextSpan> spansIn(const QString& caption, const Trace& trace)
{
    return spansOfWords(caption, trace.wordTexts());
}

QString replacedIn(const QString& caption, TextSpan span, const QString& replacement)
{
    static const QRegularExpression article(R"((?<!\S)([Aa])n? $)");
    QString before = caption.left(span.start);
    QString after = replacement + caption.mid(span.end);
    if (replacement.isEmpty() && (before.isEmpty() || before.endsWith(' ')) &&
        (after.isEmpty() || !after.front().isLetterOrNumber())) {
        after.startsWith(' ') ? (void)after.remove(0, 1) : before.chop(1);
    }
    if (const auto found = article.match(before); found.hasMatch()) {
        before = before.left(found.capturedEnd(1)) + QString(articleFor(after.toStdString())).mid(1) + " ";
    }
    const QString firstWord = after.section(' ', 0, 0);
    if (before.isEmpty() && !caption.isEmpty() && caption.front().isUpper() && firstWord == firstWord.toLower()) {
        after = after.left(1).toUpper() + after.mid(1);
    }
    return before + after;
}

bool showSameThing(const std::vector<std::string>& matches, const std::vector<std::string>& otherMatches)
{
    const auto shared = std::ranges::count_if(
        matches, [&](const std::string& name) { return std::ranges::count(otherMatches, name) > 0; });
    return shared >= 3 || (shared > 0 && matches.front() == otherMatches.front());
}

std::vector<std::vector<std::string>> typedNamesFor(const Trace& trace, const std::vector<PhotoRecord>& records)
{
    std::vector<std::vector<std::string>> names(trace.words.size());
    const std::string caption = " " + joinWords(singleWords(trace.wordTexts())) + " ";
    std::set<std::string> placed;
    for (const PhotoRecord& record : records) {
        for (const TypedName& name : record.typedNames) {
            const auto noun = std::ranges::find_if(trace.words, [&](const Word& word) {
                return word.isNoun() && !isFramingNoun(word.text) &&
                       showSameThing(matchesOf(trace, word), name.matches);
            });
            if (noun != trace.words.end() &&
                caption.find(" " + joinWords(tokenise(name.text)) + " ") == std::string::npos &&
                placed.insert(name.text).second) {
                names[noun - trace.words.begin()].push_back(name.text);
            }
        }
    }
    return names;
}

std::optional<TypedName> typedNameOf(const Trace& trace, size_t word, const std::string& text)
{
    const Word& replaced = trace.words.at(word);
    return replaced.isNoun() && !matchesOf(trace, replaced).empty()
               ? std::optional(TypedName{text, matchesOf(trace, replaced)})
               : std::nullopt;
}

WordOrder wordsToCheck(const Trace& trace, const std::vector<std::vector<std::string>>& typedNames,
                       const PhotoRecord& record)
{
    Words byModel;
    if (record.review() != Review::Approved) {
        byModel = tokenise(record.model.text + " " + joinWords(record.model.alternatives));
    }
    std::multimap<std::pair<int, float>, int> byUrgency;
    WordOrder order;
    for (int index = 0; const Word& word : trace.words) {
        const bool hasOffer = !typedNames.at(index).empty();
        if (std::ranges::count(byModel, headWords({lowerCase(word.text)}).front()) > 0 &&
            (hasOffer || isDoubtful(word))) {
            byUrgency.emplace(std::pair(hasOffer ? 0 : 1, word.confidence.value_or(0) + (word.isNoun() ? 0.0F : 1.0F)),
                              index);
            ++order.marked;
        } else if (word.isNoun() || word.confidence || word.tag.starts_with("JJ") || word.tag.starts_with("VB")) {
            byUrgency.emplace(std::pair(word.isNoun() ? 2 : 3, 0), index);
        }
        ++index;
    }
    std::ranges::copy(std::views::values(byUrgency), std::back_inserter(order.words));
    return order;
}

std::vector<WordChoice> choicesFor(const Trace& trace, size_t word, const std::vector<std::string>& typedNames)
{
    using enum WordChoice::Source;
    const Word& own = trace.words.at(word);
    std::vector<WordChoice> choices;
    std::set<std::string> said{pluralOf(lowerCase(own.text)), pluralOf(std::string(endOfCaptionText))};
    std::set<std::string> meant{meaningOfNoun(own.text)};
    std::set<std::string>
        elsewhere; // Every region's names tell of the photo's subject, which is seldom what a second noun should be.
    for (size_t other = 0; other < word; ++other) {
        if (trace.words[other].isNoun() && !trace.words[other + 1].isNoun()) {
            elsewhere.insert(meaningOfNoun(trace.words[other].text));
        }
    }
    const auto add = [&](const std::string& text, WordChoice::Source source) {
        if (source == Name && elsewhere.contains(meaningOfNoun(text))) {
            return;
        }
        // A finer name, such as "polar bear" for "bear", says more though it is of the same class.
        const bool isNew = meant.insert(meaningOfNoun(text)).second || source != Candidate || !own.isNoun();
        if (isNew && said.insert(pluralOf(lowerCase(text))).second && choices.size() < mostChoices) {
            choices.push_back({source == Name && own.tag == "NNS" ? pluralOf(text) : text, source});
        }
    };
    std::ranges::for_each(typedNames, [&](const std::string& name) { add(name, Typed); });
    const auto addNames = [&](const std::vector<std::string>& names, size_t count) {
        for (size_t rank = 0; own.isNoun() && rank < std::min(count, names.size()); ++rank) {
            add(names[rank], Name);
        }
    };
    addNames(matchesOf(trace, own), 3);
    for (const auto& candidate : own.candidates) {
        add(candidate.text, Candidate);
    }
    addNames(trace.regions.front().matches, 2);
    addNames(matchesOf(trace, own), mostChoices);
    if (const auto last = nounToEndOn(trace, word)) {
        choices.resize(std::min(choices.size(), mostChoices - 1));
        choices.push_back({trace.words[*last].text, Ending});
    }
    return choices;
}

std::optional<size_t> nounToEndOn(const Trace& trace, size_t word)
{
    for (size_t place = word; place-- > 0;) {
        const Word& next = trace.words[place + 1];
        if (trace.words[place].isNoun() && !isFramingNoun(trace.words[place].text) && !next.isNoun() &&
            next.tag != "POS" && next.text != "of") {
            return place;
        }
    }
    return std::nullopt;
}

Edits editsToContinue(const QString& beginning)
{
    const Words words = tokenise(beginning.toStdString());
    return {.prefix = words,
            .isExact = !words.empty() && beginning.trimmed().endsWith('.') && !beginning.contains("..")};
}

std::string continued(const QString& beginning, const std::string& caption)
{
    const Words given = tokenise(beginning.toStdString());
    const Words words = tokenise(caption);
    if (given.empty() || words.size() < given.size()) {
        return caption;
    }
    const QString text = QString::fromStdString(caption);
    const QString rest = text.mid(spansOfWords(text, words).at(given.size() - 1).end);
    return (beginning.trimmed().remove(QRegularExpression(R"(\s*(\.\.+|…)$)")) + rest).toStdString();
}

std::string inSpellingOf(const QString& original, const Trace& trace)
{
    const Words theirs = tokenise(original.toStdString());
    const Words words = singleWords(trace.wordTexts());
    const auto shared = std::ranges::mismatch(theirs, words).in1 - theirs.begin();
    if (theirs == words) {
        return original.toStdString();
    }
    return asSentence(continued(
        shared == 0 ? QString() : original.left(spansOfWords(original, theirs).at(shared - 1).end), trace.caption()));
}

} // namespace cnm::inline folder
