#include "data/authorship.h"

#include "base/digest.h"
#include "base/files.h"
#include "text/unicode.h"

namespace cnm::inline data {

bool isAnotherPhoto(const Path& photo, const std::string& fingerprint)
{
    const std::string now = fingerprint.empty() ? "" : fingerprintOfPhoto(photo);
    return !now.empty() && now != fingerprint;
}

std::string checkOfCaption(const std::string& text)
{
    return "k" + hexadecimal(mixBits(checksum(composed(trimmed(text))))).substr(0, 8);
}

bool isModelsCaption(const std::string& text, const std::string& author, const std::string& check)
{
    return lowerCase(trimmed(author)) == "model" && (check.empty() || lowerCase(check) == checkOfCaption(text));
}

} // namespace cnm::inline data
