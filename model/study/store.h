#pragma once

#include "base/subprocess.h"
#include "study/assignment.h"
#include "study/photo_places.h"
#include "study/votes.h"

#include <memory>

namespace cnm::inline study {

struct StudyPhoto {
    std::string name;
    Path file; ///< In a stored study, its private name. StudyStore::locate() finds it.
    int64_t bytes = 0;
    std::string checksum; ///< To know it again when it has moved. After "start ", it is of the first 64 kB only.
};

struct StudyCaption {
    std::string original;
    std::optional<double> cider;
    std::string trace; ///< JSON, from one of our models only. It is not loaded with the rest.
};

/// What is set when a study is made.
struct StudyPlan {
    std::string id;
    StudyDesign design;
    std::vector<std::string> systems;
    std::vector<StudyPhoto> photos;
    std::vector<std::vector<StudyCaption>> captions; ///< [photo][system]
    CaptionsByPhoto shown;
    std::vector<std::vector<StudyItem>> items; ///< [rater][position]

    [[nodiscard]] const std::string& captionOf(const StudyItem& item, int system) const
    {
        return system == decoySystem ? item.decoy : shown.at(item.photo).at(system);
    }
};

/// The numbers are stored in studies.
enum class AnswerState : uint8_t { Given = 0, Skipped = 1, Undone = 2 };
inline constexpr std::array answerStateNames{"given", "skipped", "undone"};

/// What a rater found wrong in one caption.
struct CaptionErrors {
    std::vector<int> words; ///< Their places in shownWords().
    std::vector<int> tags;

    bool operator==(const CaptionErrors&) const = default;
};

struct Answer {
    int position = 0;
    AnswerState state = AnswerState::Given;
    std::vector<VoteChoice> choices; ///< One for each criterion, if it is given.
    int64_t milliseconds = 0;
    std::string comment;
    int64_t time = 0;        ///< Milliseconds since 1970. Of several answers to one item, the latest counts.
    std::vector<int> points; ///< In place of choices: for each caption in turn, each criterion's place on its scale.
    std::vector<CaptionErrors> errors; ///< One for each caption, if it is given in a study that marks errors.

    [[nodiscard]] bool saysTheSameAs(const Answer& other) const
    {
        return state == other.state && choices == other.choices && points == other.points && errors == other.errors;
    }
};

/// Who has a rater's items.
struct Visitor {
    std::string key; ///< A digest of their browser's token; empty where the items went out as an offline page.
    int rater = 0;
    int64_t lastSeen = 0;    ///< Milliseconds since 1970.
    bool isReplaced = false; ///< Their items were handed out again before they had finished.
    std::string worker;      ///< These three are from a crowd platform's link.
    std::string assignment;
    std::string batch;
};

/// Whether it has what the study asks of that item.
bool fits(const StudyPlan& plan, const StudyItem& item, const Answer& answer);

/// "rater-07" for index 6.
std::string raterName(int rater);

/// One study's SQLite file. Answers are only ever added, and each is on disk when its call returns, so any number of
/// programs may have the file open. Only SQLite may open it, since closing it elsewhere would drop this process's
/// locks. Use an instance from one thread. Every failure is a FileError.
class StudyStore {
public:
    /// What an instance has read of the plan. It saves an instance on another thread from reading that again.
    struct Reading {
        StudyPlan plan;
        std::string wording;
        std::vector<Path> maskedPaths;
    };

    explicit StudyStore(const Path& file);
    StudyStore(const Path& file, Reading known);
    ~StudyStore();
    StudyStore(const StudyStore&) = delete;
    StudyStore& operator=(const StudyStore&) = delete;

    /// Never replaces a file.
    static void create(const Path& file, const StudyPlan& plan);
    static bool isStudy(const Path& file);

    [[nodiscard]] const Path& file() const { return m_file; }
    [[nodiscard]] const StudyPlan& plan() const { return m_plan; }
    [[nodiscard]] Reading reading() const { return {m_plan, m_wording, m_maskedPaths}; }
    /// Takes a name or a number from 1.
    [[nodiscard]] int raterNamed(const std::string& name) const;

    /// Every answer that the rater has given, by position and time.
    [[nodiscard]] std::vector<Answer> logOf(int rater) const;
    /// The latest answer to each item, by position, without those that were undone.
    [[nodiscard]] std::map<int, Answer> answersOf(int rater) const;
    /// Sets its time, after that of any earlier answer to the item.
    void record(int rater, Answer answer);
    /// All or none. Returns how many were not there already.
    int merge(int rater, const std::vector<Answer>& answers);

    [[nodiscard]] bool isExcluded(int rater) const;
    void setExcluded(int rater, bool isExcluded);

    /// These are in store_changes.cpp. Takes the new words of a design that has the same shape, and the systems' names.
    void reword(const StudyDesign& design, const std::vector<std::string>& systems);
    /// Each gets the items of an earlier rater, who is `model` or else one whose items have few raters. Returns the
    /// first of them.
    int addRaters(int count, std::optional<int> model = {});
    /// Takes a plan that has one more system than the study, with its captions, and more raters for it.
    void addSystem(const StudyPlan& larger);
    /// Those that were imported, by name. Setting them adds to what there is.
    [[nodiscard]] std::map<std::string, CaptionScores> metrics() const;
    void setMetrics(const std::map<std::string, CaptionScores>& metrics);
    /// By rater.
    [[nodiscard]] std::map<int, Visitor> visitors() const;
    /// In place of any who had that rater's items.
    void setVisitor(const Visitor& visitor);
    /// Nothing else can write to the file meanwhile, and the plan is up to date. It may be nested.
    void transact(const std::function<void()>& work);
    /// Whether another connection has written since the last call. The plan is then read again if need be.
    bool catchUp();

    /// Empty for an imported caption.
    [[nodiscard]] std::string traceOf(int photo, int system) const;

    /// Where it was, or at the same place relative to the study. Throws if it is in neither.
    [[nodiscard]] Path locate(int photo) const;
    /// Looks under `folder` for the missing photos, whatever their names now are. Returns how many are still missing.
    int relink(const Path& folder);

private:
    class Connection;

    void migrate();
    void readPlan();
    /// A rater whose items have the fewest raters.
    [[nodiscard]] int leastRated() const;
    [[nodiscard]] std::string storedWording() const;
    /// The plan's design, and its systems and raters from these on.
    static void insertFrom(const Connection& database, const StudyPlan& plan, size_t firstSystem, size_t firstRater);
    [[nodiscard]] std::optional<Path> find(int photo) const;
    void requireFits(int rater, const Answer& answer) const;

    Path m_file;
    std::unique_ptr<TemporaryFolder> m_copy; ///< Of a study of an earlier format that may not be written to.
    std::unique_ptr<Connection> m_database;
    StudyPlan m_plan;
    int64_t m_dataVersion = 0;
    std::string m_wording; ///< As it is stored, to notice a change.
    std::vector<Path> m_maskedPaths;
    mutable MaskedPathFinder m_pathFinder;
};

StudyPhoto describePhoto(const Path& file, const std::string& name);

} // namespace cnm::inline study
