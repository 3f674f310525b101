#include "text/photo_names.h"

#include "text/unicode.h"

#include <algorithm>

namespace cnm::inline text {
namespace {

Path asPath(std::string name)
{
    std::ranges::replace(name, '\\', '/');
    return Path(name).lexically_normal();
}

/// The innermost first.
std::vector<std::string> foldersOf(const Path& name)
{
    std::vector<std::string> folders;
    for (const Path& part : name.parent_path().relative_path()) {
        if (part != ".." && part != "~") {
            folders.insert(folders.begin(), lowerCase(part.string()));
        }
    }
    return folders;
}

/// Negative if their folders disagree.
int closenessOf(const Path& one, const Path& other)
{
    const auto ofOne = foldersOf(one);
    const auto ofOther = foldersOf(other);
    const auto shared = std::ranges::mismatch(ofOne, ofOther).in1 - ofOne.begin();
    if (shared < std::min(std::ssize(ofOne), std::ssize(ofOther))) {
        return -1;
    }
    const bool isSameFileName = lowerCase(one.filename().string()) == lowerCase(other.filename().string());
    const bool isSameCase = one.filename() == other.filename() || one.filename() == other.stem();
    return (8 * static_cast<int>(shared)) + (ofOne.size() == ofOther.size() ? 4 : 0) + (isSameFileName ? 2 : 0) +
           (isSameCase ? 1 : 0);
}

Path homeFolder()
{
    const char* home = std::getenv("HOME");
    return Path(home != nullptr ? home : "").lexically_normal();
}

} // namespace

std::string suffixOf(const Path& file)
{
    return lowerCase(file.extension().string());
}

std::optional<std::string> numberOfPhoto(const std::string& name)
{
    std::string digits = lowerCase(asPath(name).stem().string());
    if (digits.starts_with("coco_")) {
        digits.erase(0, digits.rfind('_') + 1);
    }
    const bool isNumber = !digits.empty() && digits.find_first_not_of("0123456789") == std::string::npos;
    return isNumber ? std::optional(spellingKey(digits)) : std::nullopt;
}

PhotoNames::PhotoNames(std::vector<std::string> names) : m_names(std::move(names))
{
    for (size_t photo = 0; photo < m_names.size(); ++photo) {
        const Path lower = asPath(lowerCase(m_names[photo]));
        m_byFileName[lower.filename()].push_back(photo);
        m_byStem[lower.stem()].push_back(photo);
        if (const auto number = numberOfPhoto(m_names[photo])) {
            m_byNumber[*number].push_back(photo);
        }
    }
}

std::optional<PhotoNames::Match> PhotoNames::find(const std::string& name) const
{
    const Path wanted = asPath(name);
    const Path lower = lowerCase(wanted.filename().string());
    // 1.png is not 1.jpg.
    const auto isSameNumber = [&](const Path& other) {
        return !lower.has_extension() || !other.has_extension() || lower.extension() == suffixOf(other);
    };
    for (const auto& [index, key] :
         {std::pair(&m_byFileName, lower.string()), std::pair(&m_byStem, lower.string()),
          std::pair(&m_byFileName, lower.stem().string()), std::pair(&m_byNumber, numberOfPhoto(name).value_or(""))}) {
        const auto found = index->find(key);
        std::vector<Match> matches;
        for (const size_t photo : found == index->end() ? std::vector<size_t>() : found->second) {
            const Path other = asPath(m_names[photo]);
            const int closeness = closenessOf(wanted, other);
            if (closeness >= 0 && (index != &m_byNumber || isSameNumber(other))) {
                matches.push_back({photo, closeness});
            }
        }
        std::ranges::stable_sort(matches, std::greater(), &Match::closeness);
        if (matches.size() > 1 && matches[0].closeness == matches[1].closeness) {
            throw Error("\"" + name + "\" could mean " + m_names[matches[0].photo] + " or " +
                        m_names[matches[1].photo] + ", so give the photo's whole name");
        }
        if (!matches.empty()) {
            return matches.front();
        }
    }
    return std::nullopt;
}

std::string nameInList(const Path& photo, const Path& list)
{
    const auto whole = [](const Path& path) { return std::filesystem::absolute(path).lexically_normal(); };
    const auto isAtHome = [&](const Path& path) {
        const Path fromHome = whole(path).lexically_relative(homeFolder());
        return !fromHome.empty() && *fromHome.begin() != "..";
    };
    const Path relative = whole(photo).lexically_relative(whole(list).parent_path());
    return *relative.begin() == ".." && isAtHome(photo) && !isAtHome(list)
               ? "~" / whole(photo).lexically_relative(homeFolder())
               : relative;
}

Path photoInList(const std::string& name, const Path& folder)
{
    const auto within = [&](const std::string& form) {
        return form.starts_with("~/") ? homeFolder() / form.substr(2) : folder / form;
    };
    if (!isAscii(name)) {
        for (std::error_code ignored; const std::string& form : {name, composed(name), decomposed(name)}) {
            if (std::filesystem::exists(within(form), ignored)) {
                return within(form);
            }
        }
    }
    return within(name);
}

} // namespace cnm::inline text
