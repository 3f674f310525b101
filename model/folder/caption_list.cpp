#include "folder/caption_list.h"

#include "base/files.h"
#include "folder/list_json.h"
#include "text/photo_names.h"
#include "text/sentence.h"
#include "text/unicode.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>

namespace cnm::inline folder {
namespace {

/// Waits for the other shards. The lock's file is there only meanwhile.
class ListLock {
public:
    explicit ListLock(const Path& list) : m_file(withAffixes(list, ".", ".lock"))
    {
        std::error_code ignored;
        std::filesystem::create_directories(list.parent_path(), ignored);
        // Where there can be no lock, writing the list reports the cause or goes on without one.
        while ((m_descriptor = ::open(m_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
            struct stat status{};
            if (::flock(m_descriptor, LOCK_EX) != 0 || (::fstat(m_descriptor, &status) == 0 && status.st_nlink > 0)) {
                break;
            }
            ::close(m_descriptor); // The shard before has removed it.
        }
    }

    ~ListLock()
    {
        if (m_descriptor >= 0) {
            ::unlink(m_file.c_str());
            ::close(m_descriptor);
        }
    }

    ListLock(const ListLock&) = delete;
    ListLock& operator=(const ListLock&) = delete;

private:
    Path m_file;
    int m_descriptor = -1;
};

Path keyOf(const Path& photo)
{
    return composed(asValidUtf8(std::filesystem::absolute(photo).lexically_normal()));
}

Path photoOf(const Json& row, const Path& list)
{
    return photoInList(row["image"], list.parent_path());
}

/// A row without a check may have been corrected, for all that we know.
bool isUnchangedModelRow(const Json& row)
{
    const Json check = row.value("check", Json());
    const Json review = row.value("review", Json(""));
    return (review == Json("") || review == reviewNames.front()) && check.is_string() &&
           !check.get<std::string>().empty() && isModelsCaption(row["caption"], row["author"], check);
}

Json rowOf(const PhotoRecord& record, const Path& photo, const Path& list)
{
    const ModelNote note = record.corrected ? ModelNote() : record.model.note;
    return {{"image", asValidUtf8(nameInList(photo, list))},
            {"caption", record.caption()},
            {"author", record.corrected ? "person" : "model"},
            {"confidence", record.corrected ? Json() : Json(std::round(1000.0 * note.confidence) / 1000)},
            {"objects", record.model.objects},
            {"doubt", note.doubt},
            {"made_by", note.madeBy},
            {"check", record.corrected ? "" : checkOfCaption(record.caption())}};
}

/// Whether it has only what rowOf() and COCO's format put there.
bool holdsNoRemark(const Json& row)
{
    static const Json ours = rowOf({}, "photo", "list");
    const auto items = row.items();
    return std::all_of(items.begin(), items.end(), [](const auto& item) {
        return ours.contains(item.key()) || item.key() == "id" || item.key() == "image_id" || item.key() == "review" ||
               item.value() == "";
    });
}

ListFile readToAdd(const Path& file, bool overwrites)
{
    requireWritable(file);
    auto list = ListFile::read(file);
    if (!list && !overwrites) {
        throw FileError(file, "it exists, and is not a list that captions can be added to, so it was left as it is. "
                              "Choose another name, or replace it with --overwrite.");
    }
    return std::move(list).value_or(ListFile());
}

} // namespace

void writeCaptionList(const Path& file, const Path& folder, const std::vector<PhotoRecord>& records)
{
    ListFile list;
    for (PhotoRecord record : records) {
        // COCO's readers take every annotation for a caption.
        if (suffixOf(file) == ".json" ? record.caption().empty() : record.lacksCaption()) {
            continue;
        }
        record.model.text = suffixOf(file) == ".csv" ? asSentence(record.model.text) : record.model.text;
        Json& row = list.rows.emplace_back(rowOf(record, folder / record.name, file));
        row.update({{"check", checkOfCaption(record.caption())}, {"review", record.reviewName()}});
    }
    if (list.rows.empty()) {
        throw FileError(file, "no photo has a caption yet, so nothing was saved");
    }
    list.write(file);
}

SharedCaptionList::SharedCaptionList(Path file, bool overwrites) : m_file(std::move(file)), m_overwrites(overwrites)
{
    for (const Json& row : readToAdd(m_file, overwrites).rows) {
        if (!overwrites && !isUnchangedModelRow(row)) {
            m_personsCaptions.emplace(keyOf(photoOf(row, m_file)), row["caption"]);
        }
    }
}

std::optional<std::string> SharedCaptionList::personsCaption(const Path& photo) const
{
    const auto found = m_personsCaptions.find(keyOf(photo));
    return found == m_personsCaptions.end() ? std::nullopt : std::optional(found->second);
}

void SharedCaptionList::add(const std::vector<PhotoRecord>& records) const
{
    const auto isNew = [this](const PhotoRecord& record) {
        return !record.caption().empty() && !personsCaption(record.name);
    };
    if (std::ranges::none_of(records, isNew)) {
        return;
    }
    const ListLock lock(m_file);
    ListFile list = readToAdd(m_file, m_overwrites); // Again, since a person or a shard may have changed it meanwhile.
    std::erase_if(list.rows, [this](const Json& row) {
        std::error_code unknown;
        const bool isGone = !std::filesystem::exists(photoOf(row, m_file), unknown) && !unknown;
        return isGone && isUnchangedModelRow(row) && holdsNoRemark(row);
    });
    const auto nameOf = [](const Json& row) -> const std::string& {
        return row["image"].get_ref<const std::string&>();
    };
    const bool keepsSorted = !list.rows.empty() && std::ranges::is_sorted(list.rows, {}, nameOf);
    std::map<Path, size_t> places;
    for (size_t place = 0; const Json& row : list.rows) {
        places.emplace(keyOf(photoOf(row, m_file)), place++);
    }
    for (const PhotoRecord& record : records) {
        if (!isNew(record) && !(record.isDeleted() && places.contains(keyOf(record.name)))) {
            continue;
        }
        if (const auto [place, isAdded] = places.emplace(keyOf(record.name), list.rows.size()); isAdded) {
            list.rows.push_back(rowOf(record, record.name, m_file));
        } else if (Json& row = list.rows[place->second]; m_overwrites || isUnchangedModelRow(row)) {
            row.update(rowOf(record, record.name, m_file));
            if (row.value("review", Json()).is_string() && reviewNamed(row["review"])) {
                row["review"] = record.reviewName();
            }
        }
    }
    if (keepsSorted) { // So that the order does not depend on which shard ended first.
        std::ranges::stable_sort(list.rows, {}, nameOf);
    }
    list.write(m_file);
}

} // namespace cnm::inline folder
