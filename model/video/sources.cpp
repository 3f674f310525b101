#include "video/sources.h"

#include "text/photo_names.h"

#include <set>

namespace cnm::inline video {

bool hasVideoSuffix(const Path& file)
{
    static const std::set<std::string> suffixes{".mp4",  ".m4v", ".mov",  ".mkv", ".webm", ".avi", ".mpg",
                                                ".mpeg", ".mts", ".m2ts", ".wmv", ".ogv",  ".3gp", ".flv"};
    return suffixes.contains(suffixOf(file));
}

bool isCameraDevice(const Path& path)
{
    return path.string().starts_with("/dev/video") || path.string().starts_with("/dev/v4l/");
}

} // namespace cnm::inline video
