#pragma once

#include "base/json/json_fwd.h"
#include "data/caption_table.h"

#include <optional>

namespace cnm::inline data {

/// What readCaptionTable() chooses among.

/// CSV and its like, with a column of photos and one or more of captions.
CaptionTable readDelimitedCaptions(const Path& file);

/// Flickr's lines of "photo.jpg#0", a tab and a caption. Nothing if the file does not begin so.
std::optional<CaptionTable> readFlickrTokens(const Path& file);

/// COCO's captions or results, Karpathy's file, a list of records, or captions by id.
CaptionTable readJsonCaptions(const Path& file);
CaptionTable readJsonLinesCaptions(const Path& file);

/// A record of any of these. Throws Error.
CaptionRow rowOfRecord(const Json& record, const std::string& knownId = {});

/// The captions beside and inside its photos, or those of the list that it has.
CaptionTable readCaptionFolder(const Path& folder, CaptionUse use);

/// Of a column or a record's field, as columnKey() gives it.
bool isPhotoKey(const std::string& key);

/// Data for image generators calls a caption a prompt. Beside any other text, it may be what a model was asked.
bool promptIsCaption(const std::vector<std::string>& names);

/// The first few, in quotation marks, for a message about columns or fields.
std::string quotedNames(const std::vector<std::string>& names);

/// Without blanks, and without a number's leading zeros.
std::string plainId(const std::string& id);

/// With a list's backslashes as slashes.
std::string plainPhotoName(std::string name);

} // namespace cnm::inline data
