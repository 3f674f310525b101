#pragma once

#include "base/json/json_fwd.h"
#include "base/limits.h"

#include <optional>
#include <vector>

namespace cnm::inline study {

struct ScalePoint {
    double value = 0; ///< Higher is better.
    std::string label;

    bool operator==(const ScalePoint&) const = default;
};

struct Criterion {
    std::string name;
    std::string question;
    std::vector<ScalePoint> scale; ///< Empty for a choice between two captions.

    bool operator==(const Criterion&) const = default;
};

/// Raters choose the better of two captions, score one at a time, or score all captions of a photo side by side.
enum class StudyTask : uint8_t { Pairs, Single, Together };
inline constexpr std::array studyTaskNames{"pairs", "single", "together"};

/// The choices of whoever runs a study, other than its photos and systems.
struct StudyDesign {
    std::string title = "Caption study";
    std::vector<Criterion> criteria{{"overall", "Which caption describes the photo better?"}};
    std::string instructions =
        "You will see a photo with two captions. For each question, choose the better caption, or Same if neither is. "
        "Ignore which side a caption is on. There are no right answers, so go by your first impression.";
    std::string consent =
        "Taking part is voluntary, and you may stop at any time. Your choices, your comments and the time that you "
        "take are recorded under a number, and may be published.";
    std::string completionCode;
    int raters = 5;
    int itemsPerRater = 100; ///< Automatic ties included; practice and checks come on top.
    int ratersPerItem = 2;
    bool hasAllPairs =
        false; ///< A rater judges every pair on each of their photos, in place of as many photos as can be.
    int practiceItems = 2;
    int attentionChecks = 2;
    int seed = 1;
    StudyTask task = StudyTask::Pairs;
    bool marksErrors = false;           ///< Raters can mark wrong words, and tick the tags.
    std::vector<std::string> errorTags; ///< Such as "wrong count".
};

inline constexpr int mostRaters = limits::studyRaters;
inline constexpr int mostItems = limits::studyItems;

/// The CNM paper's: 20 raters, every pair on 100 photos each, for language and for relevance.
StudyDesign paperDesign(int systems);

/// Throws Error.
void requireSound(const StudyDesign& design);

Json designToJson(const StudyDesign& design);
StudyDesign designFromJson(const Json& json);

/// "Name: question", or a question that is its own name. A scale follows as " | 1 = poor | 2 = good".
Criterion parseCriterion(const std::string& text);
std::string criterionToText(const Criterion& criterion);

/// Whether their points have the same values, however they are worded.
bool haveOneScale(const Criterion& one, const Criterion& other);

/// "4", or "-0.5".
std::string scoreText(double value);

/// One style of case and punctuation, so that neither gives a system away.
std::string inUniformStyle(const std::string& caption);

} // namespace cnm::inline study
