#include "folder/sidecars.h"

#include "base/files.h"
#include "folder/xmp.h"
#include "text/tokeniser.h"

#include <algorithm>

namespace cnm {
namespace {

constexpr std::uintmax_t maxSidecarBytes = 1 << 20;

/// In lower case, since the camera's card and many drives do not tell A.txt from a.txt.
std::string stemOf(const Path& photo)
{
    return (photo.parent_path() / lowerCase(photo.stem().string())).lexically_normal();
}

bool isXmp(const Path& file)
{
    return lowerCase(file.extension().string()) == ".xmp";
}

} // namespace

Sidecars::Sidecars(const std::vector<Path>& photos)
{
    for (const Path& photo : photos) {
        if (auto& alike = m_byStem[stemOf(photo)]; std::ranges::count(alike, photo.lexically_normal()) == 0) {
            alike.push_back(photo.lexically_normal());
        }
    }
}

Path Sidecars::of(const Path& photo, SidecarKind kind) const
{
    const char* suffix = kind == SidecarKind::Xmp ? ".xmp" : ".txt";
    const Path inFull = photo.string() + suffix;
    const auto alike = m_byStem.find(stemOf(photo));
    std::error_code ignored;
    const bool isShared = alike != m_byStem.end() && alike->second.size() > 1;
    // The short name of a.jpg.png would be the whole name of a.jpg, and that of a photo saved as a.txt itself.
    const bool isTaken =
        std::filesystem::is_regular_file(Path(photo).replace_extension(), ignored) || photo.extension() == suffix;
    return isShared || isTaken || std::filesystem::exists(inFull, ignored) ? inFull
                                                                           : Path(photo).replace_extension(suffix);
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

std::string readSidecar(const Path& file)
{
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        return {};
    }
    if (isXmp(file)) {
        return readXmpDescription(file);
    }
    std::string text;
    for (const std::string& line : splitLines(readTextFile(file, maxSidecarBytes))) {
        text += line + "\n";
    }
    return trimmed(text);
}

void writeSidecar(const Path& file, const std::string& caption)
{
    if (isXmp(file)) {
        writeXmpDescription(file, caption);
    } else {
        writeFileAtomically(file, caption + "\n");
    }
}

} // namespace cnm
