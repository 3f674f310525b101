#pragma once

#include "base/error.h"

#include <map>
#include <unordered_map>
#include <vector>

namespace cnm::inline study {

enum class VoteChoice : uint8_t { Left, Tie, Right };

/// "a", "tie" or "b".
const char* choiceName(VoteChoice choice);
/// Also takes left, right, same and the like, in any case. Throws Error.
VoteChoice parseChoice(const std::string& text);

/// Numbers names in the order in which they first come.
class NameIndex {
public:
    int indexOf(const std::string& name);
    [[nodiscard]] bool contains(const std::string& name) const { return m_indices.contains(name); }
    [[nodiscard]] const std::string& operator[](int index) const { return m_names.at(static_cast<size_t>(index)); }
    [[nodiscard]] int size() const { return static_cast<int>(m_names.size()); }

private:
    std::vector<std::string> m_names;
    std::unordered_map<std::string, int> m_indices;
};

struct Vote {
    int rater = 0;
    int image = 0;
    int criterion = 0;
    int left = 0; ///< The systems.
    int right = 0;
    VoteChoice choice = VoteChoice::Tie;
    bool isIdentical = false; ///< The captions were the same, so it is a tie that no one was asked for.
    float seconds = 0;        ///< For the whole item; 0 if unknown.
    std::string comment;

    /// 1, 0 or -1.
    [[nodiscard]] int marginFor(int system) const { return (1 - static_cast<int>(choice)) * (system == left ? 1 : -1); }
};

struct RatedScore {
    int rater = 0;
    int image = 0;
    int criterion = 0;
    int system = 0;
    double value = 0;
    bool isIdentical = false; ///< The rater gave it to another system's caption, which reads the same.
    float seconds = 0;
    std::string comment;
};

/// One rater's look at one caption in a study that marks errors. Both lists are empty if they found none.
struct ErrorCheck {
    int rater = 0;
    int image = 0;
    int system = 0;
    std::vector<int> words;
    std::vector<int> tags;
};

/// A word of one of our models' captions, as raters saw it.
struct SpokenWord {
    int inTrace = 0;
    std::string module; ///< Empty for a model without modules.
};

struct RaterConduct {
    int checks = 0;
    int failedChecks = 0;
    int skipped = 0;
    bool isExcluded = false;
};

/// All that a report is made from.
struct VoteSet {
    std::string title;
    bool isSimulated = false;
    std::string procedure;          ///< How the votes were gathered, if that is known.
    std::vector<std::string> notes; ///< For the user, about rows and names that stood twice.
    NameIndex raters;
    NameIndex images;
    NameIndex criteria;
    NameIndex systems;
    std::vector<Vote> votes;
    std::map<int, RaterConduct> conduct;         ///< By rater; may lack some.
    std::map<std::pair<int, int>, double> cider; ///< By image and system; may be empty, like the next two.
    std::map<std::pair<int, int>, std::string> captions;
    std::map<std::pair<int, int>, std::vector<SpokenWord>> spokenWords;
    std::vector<RatedScore> scores; ///< In place of votes.
    std::vector<ErrorCheck> errorChecks;
    std::vector<std::string> errorTags;

    [[nodiscard]] bool isEmpty() const { return votes.empty() && scores.empty(); }
    [[nodiscard]] bool counts(int rater) const { return !conduct.contains(rater) || !conduct.at(rater).isExcluded; }
};

/// As ErrorCheck counts them.
std::vector<std::string> shownWords(const std::string& caption);

/// A CSV file with the columns rater, image, criterion, system_a, system_b and choice, or with system and score in
/// place of the last three. A repeated row counts once,
/// and two spellings of a rater or an image are one. Throws FileError.
VoteSet readVoteTable(const Path& file);

/// What readVoteTable() reads. The votes of excluded raters are there too, and marked.
std::string votesToCsv(const VoteSet& set);

} // namespace cnm::inline study
