#include "study/votes.h"

#include "base/table.h"
#include "study/design.h"

#include <QStringList>

#include <algorithm>

namespace cnm::inline study {
namespace {

/// The columns after a vote's or a score's own.
class RowWriter {
public:
    explicit RowWriter(const VoteSet& set) : m_set(set)
    {
        for (const ErrorCheck& check : set.errorChecks) {
            m_checks[{check.rater, check.image, check.system}] = &check;
        }
    }

    [[nodiscard]] std::string start(const auto& answer) const
    {
        return csvCell(m_set.raters[answer.rater]) + "," + csvCell(m_set.images[answer.image]) + "," +
               csvCell(m_set.criteria[answer.criterion]) + ",";
    }

    [[nodiscard]] std::string flags(const auto& answer) const
    {
        const auto flag = [](bool isSet) { return isSet ? ",yes" : ",no"; };
        return "," + (answer.seconds > 0 ? decimal(answer.seconds, 3) : "") + flag(answer.isIdentical) +
               flag(!m_set.counts(answer.rater)) + flag(m_set.isSimulated);
    }

    [[nodiscard]] std::string captionHeader(const std::string& suffix) const
    {
        return ",caption" + suffix + (m_checks.empty() ? "" : ",wrong_words" + suffix + ",errors" + suffix);
    }

    [[nodiscard]] std::string caption(int rater, int image, int system) const
    {
        const auto found = m_set.captions.find({image, system});
        const std::string text = found == m_set.captions.end() ? "" : found->second;
        std::string words;
        std::string tags;
        if (const auto check = m_checks.find({rater, image, system}); check != m_checks.end()) {
            for (const int word : check->second->words) {
                words.append(words.empty() ? "" : "; ").append(shownWords(text).at(word));
            }
            for (const int tag : check->second->tags) {
                tags.append(tags.empty() ? "" : "; ").append(m_set.errorTags.at(tag));
            }
        }
        return "," + csvCell(text) + (m_checks.empty() ? "" : "," + csvCell(words) + "," + csvCell(tags));
    }

private:
    const VoteSet& m_set;
    std::map<std::array<int, 3>, const ErrorCheck*> m_checks;
};

} // namespace

const char* choiceName(VoteChoice choice)
{
    return std::array{"a", "tie", "b"}.at(static_cast<size_t>(choice));
}

VoteChoice parseChoice(const std::string& text)
{
    static const std::map<std::string, VoteChoice> choices{
        {"a", VoteChoice::Left},        {"left", VoteChoice::Left},      {"model_a", VoteChoice::Left},
        {"system_a", VoteChoice::Left}, {"b", VoteChoice::Right},        {"right", VoteChoice::Right},
        {"model_b", VoteChoice::Right}, {"system_b", VoteChoice::Right}, {"tie", VoteChoice::Tie},
        {"same", VoteChoice::Tie},      {"equal", VoteChoice::Tie},      {"draw", VoteChoice::Tie}};
    const auto found = choices.find(columnKey(text));
    if (found == choices.end()) {
        throw Error("the choice \"" + text.substr(0, 40) + "\" is not a, b or tie");
    }
    return found->second;
}

int NameIndex::indexOf(const std::string& name)
{
    const auto [place, isNew] = m_indices.emplace(name, size());
    if (isNew) {
        m_names.push_back(name);
    }
    return place->second;
}

std::vector<std::string> shownWords(const std::string& caption)
{
    std::vector<std::string> words;
    std::ranges::transform(QString::fromStdString(caption).split(' '), std::back_inserter(words),
                           &QString::toStdString);
    return words;
}

std::string votesToCsv(const VoteSet& set)
{
    const RowWriter row(set);
    const std::string flags = ",seconds,identical,excluded,simulated";
    std::string text = set.scores.empty()
                           ? "rater,image,criterion,system_a,system_b,choice" + flags + row.captionHeader("_a") +
                                 row.captionHeader("_b") + ",comment\n"
                           : "rater,image,criterion,system,score" + flags + row.captionHeader("") + ",comment,cider\n";
    for (const Vote& vote : set.votes) {
        text += row.start(vote) + csvCell(set.systems[vote.left]) + "," + csvCell(set.systems[vote.right]) + "," +
                choiceName(vote.choice) + row.flags(vote) + row.caption(vote.rater, vote.image, vote.left) +
                row.caption(vote.rater, vote.image, vote.right) + "," + csvCell(vote.comment) + "\n";
    }
    for (const RatedScore& score : set.scores) {
        const auto cider = set.cider.find({score.image, score.system});
        text += row.start(score) + csvCell(set.systems[score.system]) + "," + scoreText(score.value) +
                row.flags(score) + row.caption(score.rater, score.image, score.system) + "," + csvCell(score.comment) +
                "," + (cider == set.cider.end() ? "" : scoreText(cider->second)) + "\n";
    }
    return forSpreadsheet(text);
}

} // namespace cnm::inline study
