#include "data/author_notes.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/json/lines.h"
#include "base/limits.h"
#include "base/local_memory.h"
#include "text/unicode.h"

#include <algorithm>
#include <random>

namespace cnm::inline data {
namespace {

constexpr int notesFormat = 2;
constexpr std::string_view notesPrefix = "cnm-authors-";
// Readers of data sets would take a .jsonl or .txt file for captions.
constexpr std::string_view notesSuffix = ".ndjson";

std::string nameOf(const Path& photo)
{
    return composed(asValidUtf8(photo.filename()));
}

Path notesFile(const Path& folder, uint64_t tag)
{
    return folder / std::string(notesPrefix).append(hexadecimal(mixBits(tag)).substr(0, 8)).append(notesSuffix);
}

/// Only a file that began in this folder grows, since the next copy may replace one that came from elsewhere.
Path notesFileToWrite(const Path& folder)
{
    constexpr std::string_view topic = "notes";
    std::error_code ignored;
    const Path place = std::filesystem::canonical(folder / ".", ignored);
    if (const auto name = recall(topic, place.native()); name && holdsSomething(folder / *name)) {
        return folder / *name;
    }
    const Path file = notesFile(folder, std::random_device()());
    remember(topic, place.native(), file.filename().native());
    return file;
}

} // namespace

bool isAuthorNotes(const Path& file)
{
    const std::string name = file.filename();
    return name == authorNotesFileName || (name.starts_with(notesPrefix) && name.ends_with(notesSuffix));
}

AuthorNotes::AuthorNotes(Path folder, const std::vector<Path>& files) : m_folder(std::move(folder))
{
    std::vector<Note> notes;
    for (const Path& file : files) {
        m_hasHiddenFile = m_hasHiddenFile || file.filename() == authorNotesFileName;
        uint32_t line = 0; // It stands for the number in format 1.
        readAppendedLines(file, notesFormat, [&](const Json& json) {
            Note note{json.at("photo"), json.at("fingerprint"), json.at("check"), json.value("deleted", false)};
            if (json.at("author") == "model") {
                note.byModel =
                    ModelNote{json.at("made_by"), json.at("doubt"), json.at("confidence"), json.value("fitted", false)};
            }
            note.number = json.value("number", ++line);
            notes.push_back(std::move(note));
        });
    }
    std::ranges::stable_sort(notes, {}, &Note::number);
    std::ranges::for_each(notes, [this](const Note& note) { add(note); });
}

void AuthorNotes::unhide()
{
    // The hidden file stays, since another shard may be about to read it.
    if (m_hasHiddenFile) {
        const std::string notes = readFile(m_folder / authorNotesFileName, limits::jsonBytes);
        if (const Path copy = notesFile(m_folder, checksum(notes)); !holdsSomething(copy)) {
            writeFileAtomically(copy, notes);
        }
        m_hasHiddenFile = false;
    }
}

std::optional<ModelNote> AuthorNotes::modelOf(const Path& photo, const std::string& text) const
{
    const Note* note = find(photo, text);
    return note != nullptr ? note->byModel : std::nullopt;
}

bool AuthorNotes::isOutdated(const Path& photo, const std::string& text) const
{
    const Note* note = find(photo, text);
    return note != nullptr && note->byModel && isAnotherPhoto(photo, note->fingerprint);
}

bool AuthorNotes::isDeleted(const Path& photo, const std::string& text) const
{
    if (text.empty()) {
        return knows(photo) && m_latestByPhoto.at(nameOf(photo)).isDeleted;
    }
    const Note* note = find(photo, text);
    return note != nullptr && note->isDeleted;
}

bool AuthorNotes::knows(const Path& photo) const
{
    const auto found = m_latestByPhoto.find(nameOf(photo));
    // A camera gives the name to another photo in time.
    return found != m_latestByPhoto.end() && !isAnotherPhoto(photo, found->second.fingerprint);
}

void AuthorNotes::noteWritten(const Path& photo, const AuthoredCaption& caption)
{
    // A caption without a note is a person's, so a folder of people's captions needs no such file.
    if (caption.byModel != modelOf(photo, caption.text) || isOutdated(photo, caption.text) ||
        isDeleted(photo, caption.text) || isDeleted(photo, "")) {
        append({nameOf(photo), fingerprintOfPhoto(photo), checkOfCaption(caption.text), false, caption.byModel});
    }
}

void AuthorNotes::noteDeleted(const Path& photo, const std::string& text)
{
    if (!isDeleted(photo, text)) {
        append({nameOf(photo), fingerprintOfPhoto(photo), checkOfCaption(text), true, modelOf(photo, text)});
    }
}

void AuthorNotes::append(Note note)
{
    note.number = m_lastNumber + 1;
    Json json{{"format", notesFormat}, {"number", note.number},
              {"photo", note.photo},   {"fingerprint", note.fingerprint},
              {"check", note.check},   {"author", note.byModel ? "model" : "person"}};
    if (const auto& model = note.byModel) {
        json.update({{"made_by", model->madeBy},
                     {"doubt", model->doubt},
                     {"confidence", model->confidence},
                     {"fitted", model->isFitted}});
    }
    if (note.isDeleted) {
        json["deleted"] = true;
    }
    m_file = m_file.empty() ? notesFileToWrite(m_folder) : m_file;
    appendToFile(m_file, asAppendedLine(json));
    add(note);
}

void AuthorNotes::add(const Note& note)
{
    m_byCheck[note.check].push_back(note);
    m_latestByPhoto[note.photo] = note;
    m_lastNumber = note.number;
}

const AuthorNotes::Note* AuthorNotes::find(const Path& photo, const std::string& text) const
{
    const auto found = m_byCheck.find(checkOfCaption(text));
    if (found == m_byCheck.end()) {
        return nullptr;
    }
    const std::vector<Note>& notes = found->second;
    auto note = std::ranges::find(notes.rbegin(), notes.rend(), nameOf(photo), &Note::photo);
    if (note == notes.rend()) {
        note = std::ranges::find(notes.rbegin(), notes.rend(), fingerprintOfPhoto(photo), &Note::fingerprint);
    }
    return note == notes.rend() ? nullptr : &*note;
}

} // namespace cnm::inline data
