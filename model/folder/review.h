#pragma once

#include "folder/journal.h"

/// What a person's decisions make of a record. A caption of theirs that one displaces is set aside, and never lost.
namespace cnm::inline folder {

/// Approving takes a rejected caption back. Without any caption to approve, the record stays as it is.
PhotoRecord reviewed(PhotoRecord record, Review review);

/// It counts as approved if it is the model's caption, as rejected if it is empty, and otherwise as edited.
PhotoRecord withCaption(PhotoRecord record, const std::string& caption);

/// Adds the record's own caption to its other captions, if that is a person's.
void setCaptionAside(PhotoRecord& record);

/// As sentences: those that were set aside, the model's own, and its alternatives, but for the one that the photo has.
std::vector<std::string> otherCaptionsOf(const PhotoRecord& record);

/// Such as "likely right", "approved" or "a person's".
std::string statusOf(const PhotoRecord& record);

} // namespace cnm::inline folder
