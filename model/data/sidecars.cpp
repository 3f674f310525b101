#include "data/sidecars.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/temporary_file.h"
#include "data/photo_metadata.h"
#include "text/photo_names.h"
#include "text/unicode.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <regex>

namespace cnm::inline data {
namespace {

namespace fs = std::filesystem;

/// The one that we write is first.
std::vector<std::string> suffixesOf(SidecarKind kind)
{
    return kind == SidecarKind::Xmp ? std::vector<std::string>{".xmp"} : std::vector<std::string>{".txt", ".caption"};
}

/// In lower case, since the camera's card and many drives do not tell A.txt from a.txt.
std::string stemKey(const Path& photo)
{
    return (photo.parent_path() / lowerCase(photo.stem().string())).lexically_normal();
}

/// The short name of a.jpg.png would be the whole name of a.jpg.
bool hasShortName(const Path& photo)
{
    std::error_code ignored;
    return photo.has_extension() && !hasSidecarSuffix(photo) &&
           !fs::is_regular_file(Path(photo).replace_extension(), ignored);
}

/// In one spelling for .JPG and .jpeg.
std::string formatOfSuffix(const std::string& suffix)
{
    static const std::map<std::string, std::string> others{{".jpeg", ".jpg"}, {".tiff", ".tif"}, {".heif", ".heic"}};
    const auto other = others.find(lowerCase(suffix));
    return other == others.end() ? lowerCase(suffix) : other->second;
}

std::string readText(const Path& file)
{
    std::string text;
    for (const std::string& line : splitLines(readTextFile(file, limits::captionFileBytes))) {
        text += line + "\n";
    }
    return trimmed(text);
}

} // namespace

bool hasSidecarSuffix(const Path& file)
{
    const std::string suffix = suffixOf(file);
    return suffix == ".txt" || suffix == ".caption" || suffix == ".xmp";
}

Sidecars::Sidecars(const std::vector<Path>& photos)
{
    for (const Path& photo : photos) {
        if (auto& alike = m_byStem[stemKey(photo)]; std::ranges::count(alike, photo.lexically_normal()) == 0) {
            alike.push_back(photo.lexically_normal());
        }
    }
}

Sidecars::Folder& Sidecars::folderOf(const Path& photo) const
{
    const Path folder = photo.parent_path();
    if (const auto known = m_folders.find(folder); known != m_folders.end()) {
        return known->second;
    }
    static const std::regex numbered(R"(\.\d+)"); // Earlier versions wrote a.txt.3426.tmp.
    std::map<std::string, std::set<Path>> captionFiles;
    std::vector<Path> notes;
    std::multimap<Path, Path> leftovers;
    for (std::error_code ignored; const auto& entry : fs::directory_iterator(folder / ".", ignored)) {
        if (const Path name = entry.path().filename(); hasSidecarSuffix(name) && !entry.is_directory(ignored)) {
            captionFiles[lowerCase(name.string())].insert(folder / name);
        } else if (isAuthorNotes(name)) {
            notes.push_back(folder / name);
        } else if (name.extension() == ".tmp" && std::regex_match(name.stem().extension().string(), numbered)) {
            leftovers.emplace(name.stem().stem(), folder / name);
        }
    }
    std::ranges::sort(notes);
    Folder listed{std::move(captionFiles), {folder, notes}, std::move(leftovers)};
    return m_folders.emplace(folder, std::move(listed)).first->second;
}

void Sidecars::lookAgain(const Path& photo)
{
    for (const Path& name : {photo.filename(), photo.stem()}) {
        for (const char* suffix : {".txt", ".TXT", ".caption", ".xmp", ".XMP"}) {
            const Path file = photo.parent_path() / (name.string() + suffix);
            if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
                std::set<Path>& known = folderOf(photo).filesByLowerName[lowerCase(file.filename().string())];
                if (std::ranges::none_of(known, [&](const Path& one) { return fs::equivalent(one, file, ignored); })) {
                    known.insert(file);
                }
            }
        }
    }
}

std::vector<Path> Sidecars::othersOfSameStem(const Path& photo) const
{
    const auto alike = m_byStem.find(stemKey(photo));
    std::vector<Path> others = alike == m_byStem.end() ? std::vector<Path>() : alike->second;
    std::erase(others, photo.lexically_normal());
    return others;
}

std::vector<Sidecars::File> Sidecars::filesOf(const Path& photo, SidecarKind kind) const
{
    const auto& listing = folderOf(photo).filesByLowerName;
    std::vector<File> files;
    const auto addNamed = [&](const std::string& suffix, const auto& nameOf) {
        const auto found = listing.find(lowerCase(nameOf(photo).string()) + suffix);
        if (found == listing.end() || (nameOf(photo) != photo.filename() && !hasShortName(photo))) {
            return;
        }
        const bool mayNameItsPhoto = kind == SidecarKind::Xmp && nameOf(photo) != photo.filename();
        for (std::error_code ignored; const Path& file : found->second) {
            const std::string named = mayNameItsPhoto ? formatOfSuffix(suffixNamedByXmp(file)) : "";
            const auto isRuledOut = [&](const Path& one) {
                return !named.empty() && named != formatOfSuffix(one.extension());
            };
            if (isRuledOut(photo)) {
                continue;
            }
            std::vector<Path> others = othersOfSameStem(photo);
            std::erase_if(others, isRuledOut);
            const auto isOf = [&](const Path& one) { return nameOf(one) == file.stem(); };
            const auto mayBeOf = [&](const Path& one) {
                return lowerCase(nameOf(one).string()) == lowerCase(file.stem().string());
            };
            // Where the letters' case tells two photos' files apart, it decides.
            if (fs::exists(file, ignored) && (isOf(photo) || std::ranges::none_of(others, isOf))) {
                files.push_back(
                    {file, isOf(photo) ? std::ranges::any_of(others, isOf) : std::ranges::any_of(others, mayBeOf)});
            }
        }
    };
    for (const std::string& suffix : suffixesOf(kind)) {
        addNamed(suffix, [](const Path& one) { return one.filename(); });
        if (photo.has_extension()) {
            addNamed(suffix, [](const Path& one) { return one.stem(); });
        }
    }
    return files;
}

void Sidecars::tidyUp(const Path& photo) const
{
    if (::access((photo.parent_path() / ".").c_str(), W_OK) == 0) {
        folderOf(photo).notes.unhide();
    }
    removeAbandonedFiles(photo.parent_path());
    for (const SidecarKind kind : {SidecarKind::Text, SidecarKind::Xmp}) {
        const auto [first, end] = folderOf(photo).leftovers.equal_range(mainFileOf(photo, kind).filename());
        std::for_each(first, end, [](const auto& leftover) { removeUnlessInUse(leftover.second); });
    }
}

Path Sidecars::mainFileOf(const Path& photo, SidecarKind kind) const
{
    const std::string suffix = suffixesOf(kind).front();
    for (const auto& [file, isShared] : filesOf(photo, kind)) {
        if (!isShared && suffixOf(file) == suffix) {
            return file;
        }
    }
    // digiKam and darktable look for a.jpg.xmp, and trainers for a.txt.
    const Path shortName = Path(photo).replace_extension(suffix);
    const bool isTooLong = photo.filename().native().size() + suffix.size() > NAME_MAX;
    const bool isShort = (kind == SidecarKind::Text || (isTooLong && suffixNamedByXmp(shortName).empty())) &&
                         hasShortName(photo) && othersOfSameStem(photo).empty();
    return isShort ? shortName : Path(photo.string() + suffix);
}

FoundCaption Sidecars::read(const Path& photo, const Path& file) const
{
    if (suffixOf(file) == ".xmp") {
        return readXmpCaption(file, photo);
    }
    const std::string text = readText(file);
    const AuthorNotes& notes = folderOf(photo).notes;
    return {{text, notes.modelOf(photo, text)}, file, notes.isOutdated(photo, text)};
}

std::vector<FoundCaption> Sidecars::readAll(const Path& photo, SidecarKind kind) const
{
    std::vector<FoundCaption> found;
    for (const File& file : filesOf(photo, kind)) {
        found.push_back(read(photo, file.path));
    }
    if (kind == SidecarKind::Xmp) {
        found.push_back({readEmbeddedCaption(photo), photo});
    }
    std::erase_if(found, [](const FoundCaption& caption) { return caption.text.empty(); });
    return found;
}

FoundCaption Sidecars::captionOf(const Path& photo, SidecarKind kind) const
{
    std::vector<FoundCaption> found = readAll(photo, kind);
    std::erase_if(found, [&](const FoundCaption& one) { return folderOf(photo).notes.isDeleted(photo, one.text); });
    std::ranges::stable_partition(found, &FoundCaption::isPersons);
    if (found.size() > 1 && found[1].isPersons() && found[0].text != found[1].text &&
        lowerCase(found[0].file.string()) == lowerCase(found[1].file.string())) {
        throw FileError(found[0].file, "it and " + found[1].file.filename().string() +
                                           " hold different captions of one photo, so remove one of them");
    }
    return found.empty() ? FoundCaption() : found.front();
}

FoundCaption Sidecars::captionOf(const Path& photo) const
{
    FoundCaption inText = captionOf(photo, SidecarKind::Text);
    if (inText.isPersons()) {
        return inText;
    }
    FoundCaption inXmp = captionOf(photo, SidecarKind::Xmp);
    return inXmp.isPersons() || inText.text.empty() ? inXmp : inText;
}

bool Sidecars::wasDeleted(const Path& photo) const
{
    const AuthorNotes& notes = folderOf(photo).notes;
    if (!notes.knows(photo)) {
        return false;
    }
    const bool isEmptied = !filesOf(photo, SidecarKind::Text).empty() && readAll(photo, SidecarKind::Text).empty();
    return notes.isDeleted(photo, "") || isEmptied;
}

std::vector<FoundCaption> Sidecars::replacedByWriting(const Path& photo, SidecarKind kind) const
{
    const Path main = mainFileOf(photo, kind);
    std::vector<FoundCaption> found;
    for (const auto& [file, isShared] : filesOf(photo, kind)) {
        if (FoundCaption caption = isShared ? FoundCaption() : read(photo, file);
            file == main || !caption.text.empty()) {
            found.push_back(std::move(caption));
        }
    }
    return found;
}

void Sidecars::write(const Path& photo, SidecarKind kind, const AuthoredCaption& caption)
{
    requireReadableFile(photo); // Or a folder that has moved, or is on an unplugged drive, would be made again.
    std::set<Path> files;
    std::ranges::transform(replacedByWriting(photo, kind), std::inserter(files, files.end()), &FoundCaption::file);
    if (!caption.text.empty()) {
        files.insert(mainFileOf(photo, kind));
    }
    std::ranges::for_each(files, requireWritable);

    // The note comes first, so that a kill cannot leave a model's caption that passes for a person's.
    AuthorNotes& notes = folderOf(photo).notes;
    notes.unhide();
    if (caption.text.empty()) {
        for (const SidecarKind anyKind : {SidecarKind::Text, SidecarKind::Xmp}) {
            for (const FoundCaption& found : readAll(photo, anyKind)) {
                if (!files.contains(found.file)) { // Such as the one inside the photo, which is never changed.
                    notes.noteDeleted(photo, found.text);
                }
            }
        }
        notes.noteDeleted(photo, "");
    } else if (kind == SidecarKind::Text || notes.knows(photo)) {
        notes.noteWritten(photo, caption);
    }
    for (const Path& file : files) {
        if (kind == SidecarKind::Xmp) {
            writeXmpCaption(file, photo, caption);
        } else {
            writeFileAtomically(file, caption.text.empty() ? "" : caption.text + "\n", permissionsBeside(photo));
        }
    }
    lookAgain(photo);
}

std::vector<std::string> Sidecars::clashes() const
{
    std::vector<std::string> sentences;
    for (const auto& [stem, photos] : m_byStem) {
        if (photos.size() > 1) {
            sentences.push_back(photos[0].string() + " and " + photos[1].filename().string() +
                                " would share a caption file, so each gets one under its whole name, such as " +
                                photos[0].filename().string() + ".txt");
        }
    }
    return sentences;
}

} // namespace cnm::inline data
