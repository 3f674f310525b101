#include "folder/review.h"

#include "text/sentence.h"
#include "trace/confidence_words.h"

namespace cnm::inline folder {
namespace {

bool isModelsWording(const PhotoRecord& record, const std::string& caption)
{
    return asSentence(caption) == asSentence(record.model.text);
}

} // namespace

void setCaptionAside(PhotoRecord& record)
{
    if (const std::string text = record.corrected.value_or(""); !text.empty() && !isModelsWording(record, text)) {
        std::erase(record.setAside, text);
        record.setAside.push_back(text);
    }
}

PhotoRecord reviewed(PhotoRecord record, Review review)
{
    if (review == Review::Rejected || review == Review::Decorative) {
        setCaptionAside(record);
        record.corrected = "";
        record.verdict = review;
        return record;
    }
    PhotoRecord result = record;
    if (record.isDeleted()) {
        result.corrected = record.setAside.empty() ? std::nullopt : std::optional(record.setAside.back());
        std::erase(result.setAside, result.corrected);
    }
    if (review == Review::Unreviewed) {
        result.corrected =
            result.corrected && isModelsWording(record, *result.corrected) ? std::nullopt : result.corrected;
    } else if (result.lacksCaption() || record.review() == Review::Edited) {
        return record;
    } else {
        result.corrected = result.sentence();
    }
    result.verdict = review;
    return result;
}

PhotoRecord withCaption(PhotoRecord record, const std::string& caption)
{
    if (caption.empty()) {
        return reviewed(record, record.isDeleted() ? record.review() : Review::Rejected);
    }
    std::erase(record.setAside, caption);
    record.corrected = caption;
    record.verdict = isModelsWording(record, caption) ? Review::Approved : Review::Edited;
    return record;
}

std::vector<std::string> otherCaptionsOf(const PhotoRecord& record)
{
    std::vector<std::string> others = record.setAside;
    const auto add = [&](const std::string& caption) {
        if (!caption.empty() && std::ranges::count(others, asSentence(caption)) == 0) {
            others.push_back(asSentence(caption));
        }
    };
    add(record.model.text);
    std::ranges::for_each(record.model.alternatives, add);
    std::erase(others, record.sentence());
    return others;
}

std::string statusOf(const PhotoRecord& record)
{
    if (record.corrected) {
        return record.review() == Review::Unreviewed ? "from its file" : record.reviewName();
    }
    if (!record.failure.empty()) {
        return "failed";
    }
    const ModelNote& note = record.model.note;
    if (!note.doubt.empty()) {
        return "a guess";
    }
    return record.model.text.empty() || !note.isFitted ? "" : confidenceInWords(note.confidence);
}

} // namespace cnm::inline folder
