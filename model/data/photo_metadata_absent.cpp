// For a server that lacks Exiv2.
#include "data/photo_metadata.h"

namespace cnm::inline data {

AuthoredCaption readEmbeddedCaption(const Path& /*photo*/)
{
    return {};
}

std::string suffixNamedByXmp(const Path& /*file*/)
{
    return {};
}

FoundCaption readXmpCaption(const Path& file, const Path& /*photo*/)
{
    throw FileError(file, "this build cannot read XMP, so save the captions as .txt files or as one CSV file, or "
                          "install Exiv2 and build again");
}

void writeXmpCaption(const Path& file, const Path& /*photo*/, const AuthoredCaption& /*caption*/)
{
    throw FileError(file, "this build cannot write XMP");
}

} // namespace cnm::inline data
