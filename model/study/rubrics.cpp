#include "study/rubrics.h"

#include <algorithm>

namespace cnm::inline study {
namespace {

std::vector<ScalePoint> usualScale()
{
    return {{1, "very poor"}, {2, "poor"}, {3, "fair"}, {4, "good"}, {5, "very good"}};
}

} // namespace

std::vector<Criterion> thumbCriteria()
{
    return {{"precision",
             "Is what the caption says true of the photo?",
             {{1, "it is about something else"},
              {2, "several major mistakes"},
              {3, "one major mistake"},
              {4, "a small mistake"},
              {5, "all of it is true"}}},
            {"recall",
             "Does it cover what matters in the photo?",
             {{1, "none of it"},
              {2, "it misses the main subject"},
              {3, "it misses something major"},
              {4, "it misses a telling detail"},
              {5, "all of it"}}},
            {"fluency",
             "Is it good English, apart from capitals and punctuation?",
             {{0, "no fault"},
              {-0.1, "a slip that is easy to read past"},
              {-0.5, "a fault that muddles it"},
              {-1, "hard to understand"}}},
            {"conciseness", "Does it repeat itself?", {{0, "no"}, {-0.5, "once"}, {-1, "more than once"}}},
            {"inclusive language",
             "Does it judge or demean people?",
             {{0, "no"}, {-0.5, "a subjective remark"}, {-2, "it is offensive"}}}};
}

bool isThumb(const StudyDesign& design)
{
    return std::ranges::equal(design.criteria, thumbCriteria(), haveOneScale);
}

double thumbTotal(const std::vector<double>& values)
{
    return ((values.at(0) + values.at(1)) / 2) + values.at(2) + values.at(3) + values.at(4);
}

std::vector<std::string> usualErrorTags()
{
    return {"invented object", "wrong attribute", "wrong relation", "wrong count"};
}

std::string usualInstructions(StudyTask task, bool marksErrors)
{
    const std::array texts{
        StudyDesign().instructions,
        std::string("You will see a photo with a caption. For each question, choose the answer that fits best. There "
                    "are no right answers, so go by your own judgement."),
        std::string("You will see a photo with several captions. Answer each question for each caption. Their order "
                    "means nothing, and two captions may deserve the same answer.")};
    return texts.at(static_cast<size_t>(task)) +
           (marksErrors ? " If a caption gets something wrong, click the wrong words and tick the kind of mistake."
                        : "");
}

std::vector<Criterion> usualCriteria(StudyTask task)
{
    return task == StudyTask::Pairs
               ? StudyDesign().criteria
               : std::vector<Criterion>{{"overall", "How well does the caption describe the photo?", usualScale()}};
}

StudyDesign completed(StudyDesign design)
{
    if (design.criteria == usualCriteria(StudyTask::Pairs)) {
        design.criteria = usualCriteria(design.task);
    }
    for (Criterion& criterion : design.criteria) {
        if (criterion.scale.empty() && design.task != StudyTask::Pairs) {
            criterion.scale = usualScale();
        }
    }
    if (design.instructions == StudyDesign().instructions) {
        design.instructions = usualInstructions(design.task, design.marksErrors);
    }
    return design;
}

} // namespace cnm::inline study
