#include "data/author_notes.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/json/lines.h"
#include "text/unicode.h"

namespace cnm::inline data {
namespace {

constexpr int notesFormat = 1;

std::string nameOf(const Path& photo)
{
    return composed(asValidUtf8(photo.filename()));
}

} // namespace

AuthorNotes::AuthorNotes(const Path& folder) : m_file(folder / authorNotesFileName)
{
    readAppendedLines(m_file, notesFormat, [this](const Json& json) {
        Note note{json.at("photo"), json.at("fingerprint"), json.at("check"), json.value("deleted", false)};
        if (json.at("author") == "model") {
            note.byModel =
                ModelNote{json.at("made_by"), json.at("doubt"), json.at("confidence"), json.value("fitted", false)};
        }
        add(note);
    });
}

std::optional<ModelNote> AuthorNotes::modelOf(const Path& photo, const std::string& text) const
{
    const Note* note = find(photo, text);
    return note != nullptr ? note->byModel : std::nullopt;
}

bool AuthorNotes::isDeleted(const Path& photo, const std::string& text) const
{
    if (text.empty()) {
        const auto found = m_latestByPhoto.find(nameOf(photo));
        // A camera gives the name to another photo in time.
        return found != m_latestByPhoto.end() && found->second.isDeleted &&
               found->second.fingerprint == fingerprintOfPhoto(photo);
    }
    const Note* note = find(photo, text);
    return note != nullptr && note->isDeleted;
}

bool AuthorNotes::knows(const Path& photo) const
{
    return m_latestByPhoto.contains(nameOf(photo));
}

void AuthorNotes::noteWritten(const Path& photo, const AuthoredCaption& caption)
{
    // A caption without a note is a person's, so a folder of people's captions needs no such file.
    if (caption.byModel != modelOf(photo, caption.text) || isDeleted(photo, caption.text) || isDeleted(photo, "")) {
        append({nameOf(photo), fingerprintOfPhoto(photo), checkOfCaption(caption.text), false, caption.byModel});
    }
}

void AuthorNotes::noteDeleted(const Path& photo, const std::string& text)
{
    if (!isDeleted(photo, text)) {
        append({nameOf(photo), fingerprintOfPhoto(photo), checkOfCaption(text), true, modelOf(photo, text)});
    }
}

void AuthorNotes::append(const Note& note)
{
    Json json{{"format", notesFormat},
              {"photo", note.photo},
              {"fingerprint", note.fingerprint},
              {"check", note.check},
              {"author", note.byModel ? "model" : "person"}};
    if (const auto& model = note.byModel) {
        json.update({{"made_by", model->madeBy},
                     {"doubt", model->doubt},
                     {"confidence", model->confidence},
                     {"fitted", model->isFitted}});
    }
    if (note.isDeleted) {
        json["deleted"] = true;
    }
    appendToFile(m_file, asAppendedLine(json));
    add(note);
}

void AuthorNotes::add(const Note& note)
{
    m_byCheck[note.check].push_back(note);
    m_latestByPhoto[note.photo] = note;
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
