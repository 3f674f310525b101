#include "folder/caption_changes.h"

#include "base/files.h"
#include "base/plural.h"
#include "data/caption_table.h"
#include "folder/review.h"
#include "folder/word_fix.h"
#include "text/photo_names.h"
#include "text/sentence.h"
#include "text/unicode.h"

#include <QRegularExpression>

namespace cnm::inline folder {
namespace {

/// Nothing if the row is as it was saved.
std::optional<CaptionChange> changeBy(const CaptionRow& row, size_t index, const PhotoRecord& own)
{
    const std::string theirs = row.captions.empty() ? "" : trimmed(row.captions.front());
    const Review marked = reviewNamed(row.review).value_or(Review::Unreviewed);
    const std::string check = lowerCase(row.check);
    const bool isSameText = asSentence(theirs) == asSentence(own.caption());
    const bool theyRewrote = check.empty() ? !row.isModels && !theirs.empty() : check != checkOfCaption(theirs);
    const bool weRewrote = check != checkOfCaption(own.caption()) && check != checkOfCaption(own.sentence());
    CaptionChange change{index, own};
    if (theyRewrote && !isSameText) {
        setCaptionAside(change.changed);
        change.changed = theirs.empty() && marked == Review::Decorative ? reviewed(own, marked)
                                                                        : withCaption(change.changed, theirs);
        change.isConflict = own.corrected && (weRewrote || (marked == Review::Unreviewed && own.review() != marked));
    } else if (marked != Review::Unreviewed && (isSameText || !own.corrected)) {
        // A mark that is ours would have left a caption of ours, but for a rejection that was taken back since.
        if (!isSameText && theirs.empty()) {
            return std::nullopt;
        }
        change.changed = reviewed(isSameText ? own : withCaption(own, theirs), std::max(marked, Review::Approved));
        change.isConflict = own.review() != Review::Unreviewed;
    }
    const bool differs = change.changed.corrected != own.corrected || change.changed.review() != own.review();
    return differs ? std::optional(change) : std::nullopt;
}

} // namespace

ListedChanges changesIn(const Path& list, const PhotoFolder& folder)
{
    const CaptionTable table = readCaptionTable(list, CaptionUse::Results);
    std::vector<std::string> names;
    std::ranges::transform(folder.records, std::back_inserter(names), &PhotoRecord::name);
    const PhotoNames photos(names);
    ListedChanges result{.notes = table.notes};
    std::vector<std::string> unknown;
    std::map<size_t, const CaptionRow*> rowOfRecord;
    for (const CaptionRow& row : table.rows) {
        try {
            if (const auto match = photos.find(row.name()); !match) {
                unknown.push_back(row.name());
            } else if (const auto [first, isNew] = rowOfRecord.emplace(match->photo, &row);
                       !isNew && first->second->captions != row.captions) {
                throw Error(row.name() + " has another caption further up, so remove one of the two rows");
            }
        } catch (const Error& error) {
            throw row.failure(error.what());
        }
    }
    if (rowOfRecord.empty()) {
        throw FileError(list, "it names none of this folder's photos");
    }
    for (const auto& [record, row] : rowOfRecord) {
        if (const auto change = changeBy(*row, record, folder.records[record])) {
            result.changes.push_back(*change);
        }
    }
    if (!unknown.empty()) {
        result.notes.push_back(list.string() + ": this folder lacks " + counted(unknown.size(), "photo") +
                               " of the list, such as " + unknown.front() + ".");
    }
    return result;
}

std::vector<CaptionChange> changesBy(const Replacement& replacement, const PhotoFolder& folder,
                                     const std::vector<size_t>& records)
{
    const QString literal = QRegularExpression::escape(QString::fromStdString(replacement.find));
    const QRegularExpression pattern(replacement.isWholeWord ? R"((?<!\w))" + literal + R"((?!\w))" : literal,
                                     QRegularExpression::UseUnicodePropertiesOption |
                                         (replacement.matchesCase ? QRegularExpression::NoPatternOption
                                                                  : QRegularExpression::CaseInsensitiveOption));
    std::vector<CaptionChange> changes;
    for (const size_t index : replacement.find.empty() ? std::vector<size_t>() : records) {
        const PhotoRecord& record = folder.records.at(index);
        const QString before = QString::fromStdString(record.sentence());
        std::vector<TextSpan> found;
        for (const QRegularExpressionMatch& match : pattern.globalMatch(before)) {
            found.insert(found.begin(), {match.capturedStart(), match.capturedEnd()});
        }
        QString text = before;
        for (const TextSpan& span : found) {
            text = replacedIn(text, span, QString::fromStdString(replacement.replacement));
        }
        if (text != before) {
            changes.push_back({index, withCaption(record, text.trimmed().toStdString())});
        }
    }
    return changes;
}

} // namespace cnm::inline folder
