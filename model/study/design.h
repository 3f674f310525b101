#pragma once

#include "base/json/json_fwd.h"
#include "base/limits.h"

#include <optional>
#include <vector>

namespace cnm::inline study {

struct Criterion {
    std::string name;
    std::string question;

    bool operator==(const Criterion&) const = default;
};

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
};

inline constexpr int mostRaters = limits::studyRaters;
inline constexpr int mostItems = limits::studyItems;

/// The CNM paper's: 20 raters, every pair on 100 photos each, for language and for relevance.
StudyDesign paperDesign(int systems);

/// Throws Error.
void requireSound(const StudyDesign& design);

Json designToJson(const StudyDesign& design);
StudyDesign designFromJson(const Json& json);

/// "Name: question", or a question that is its own name.
Criterion parseCriterion(const std::string& text);

/// One style of case and punctuation, so that neither gives a system away.
std::string inUniformStyle(const std::string& caption);

} // namespace cnm::inline study
