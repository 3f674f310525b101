#include "data/photo_metadata.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/table.h"
#include "text/markup.h"
#include "text/sentence.h"

#include <exiv2/exiv2.hpp>

#include <mutex>
#include <regex>
#include <utility>

namespace cnm::inline data {
namespace {

constexpr const char* descriptionKey = "Xmp.dc.description";
constexpr const char* altTextKey = "Xmp.iptc.AltTextAccessibility";
constexpr const char* defaultLanguage = "x-default";
constexpr const char* ourPrefix = "Xmp.cnm.";

/// Exiv2's XMP parser serves one thread at a time.
std::unique_lock<std::mutex> enterExiv2()
{
    static std::mutex mutex;
    static bool isReady = false;
    std::unique_lock lock(mutex);
    if (!std::exchange(isReady, true)) {
        Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
        Exiv2::XmpProperties::registerNs("urn:cnm-studio:caption:1/", "cnm");
#if defined(EXV_ENABLE_BMFF) && !EXIV2_TEST_VERSION(0, 28, 3)
        Exiv2::enableBMFF(); // HEIC and AVIF.
#endif
    }
    return lock;
}

/// Exiv2's own errors name no file.
auto withExiv2(const Path& file, const auto& work)
{
    const auto lock = enterExiv2();
    try {
        return work();
    } catch (const Exiv2::Error& error) {
        throw FileError(file, std::string("its metadata cannot be read or written (") + error.what() + ")");
    }
}

/// The maker's name, a shooting mode, the file's place on the card, or a program's settings.
bool isCameraFiller(const std::string& text)
{
    constexpr size_t longestFiller = 200;
    static const std::regex filler(
        R"(([a-z]+ ){0,2}digital (still )?camera|sony dsc|samsung( csc| camera pictures)?|default|image|untitled|)"
        R"(exif[_ ]jpeg(_picture|_420)?|jpeg|dav|mde|cof|sdr|r?hdr|btr|rbt|bsh|bty|edf|fbt|ptr|oznor|nor|)"
        R"(dcim[\\/].*|<.*camera.*>|created with gimp|[^a-z\x80-\xff]*)",
        std::regex::icase);
    return text.starts_with("ImageJ=") || text.starts_with("{\"") || text.starts_with("<?xml") ||
           (text.size() < longestFiller && std::regex_match(text, filler));
}

std::string textOf(const Exiv2::XmpData& xmp, const std::string& key)
{
    const auto found = xmp.findKey(Exiv2::XmpKey(key));
    return found == xmp.end() ? "" : found->toString();
}

/// By language.
Exiv2::LangAltValue::ValueType textsIn(const Exiv2::XmpData& xmp, const char* key)
{
    const auto found = xmp.findKey(Exiv2::XmpKey(key));
    if (found == xmp.end()) {
        return {};
    }
    if (found->typeId() == Exiv2::langAlt) {
        return static_cast<const Exiv2::LangAltValue&>(found->value()).value_;
    }
    return {{defaultLanguage, found->toString()}};
}

AuthoredCaption captionIn(const Exiv2::XmpData& xmp)
{
    AuthoredCaption caption;
    for (const auto& [language, text] : textsIn(xmp, descriptionKey)) {
        if (!isCameraFiller(trimmed(text)) && (caption.text.empty() || language == defaultLanguage)) {
            caption.text = trimmed(text);
        }
    }
    const auto ours = [&](const char* name) { return textOf(xmp, ourPrefix + std::string(name)); };
    if (!caption.text.empty() && ours("Check") == checkOfCaption(caption.text)) {
        bool isNumber = false;
        const float confidence = Exiv2::parseFloat(ours("Confidence"), isNumber);
        caption.byModel = ModelNote{ours("MadeBy"), ours("Doubt"), isNumber ? confidence : 0, ours("Fitted") == "True"};
    }
    return caption;
}

/// EXIF does not say how its text is encoded, and XMP takes only UTF-8.
Exiv2::ExifData withTextInUtf8(Exiv2::ExifData exif, const Path& photo)
{
    for (auto entry = exif.begin(); entry != exif.end();) {
        try {
            if (entry->typeId() == Exiv2::asciiString) {
                entry->setValue(decodeText(entry->toString(), photo));
            }
            ++entry;
        } catch (const FileError&) {
            entry = exif.erase(entry);
        }
    }
    return exif;
}

enum class Scope : uint8_t { Caption, Everything };

/// XMP goes before IPTC, and IPTC before EXIF. Nothing if Exiv2 cannot read the photo, as photo managers then cannot.
Exiv2::XmpData metadataOf(const Path& photo, Scope scope)
{
    try {
        requireReadableFile(photo);
        // Exiv2 would take a relative name such as "-" or "http://..." for another source.
        const auto image = Exiv2::ImageFactory::open(std::filesystem::absolute(photo).string());
        image->readMetadata();
        Exiv2::ExifData exif;
        for (const Exiv2::Exifdatum& entry : image->exifData()) {
            if (scope == Scope::Everything || entry.key() == "Exif.Image.ImageDescription") {
                exif.add(entry);
            }
        }
        Exiv2::XmpData converted;
        if (!exif.empty()) {
            Exiv2::copyExifToXmp(withTextInUtf8(exif, photo), converted);
        }
        if (const Exiv2::IptcData& iptc = image->iptcData(); !iptc.empty()) {
            Exiv2::copyIptcToXmp(iptc, converted, iptc.detectCharset() != nullptr ? nullptr : "ISO-8859-1");
        }
        Exiv2::XmpData xmp = image->xmpData();
        for (const Exiv2::Xmpdatum& entry : converted) {
            const bool fillsCaption = entry.key() == descriptionKey && captionIn(xmp).text.empty();
            if (fillsCaption || xmp.findKey(Exiv2::XmpKey(entry.key())) == xmp.end()) {
                xmp[entry.key()].setValue(&entry.value());
            }
        }
        return xmp;
    } catch (const std::exception&) {
        return {};
    }
}

/// Exiv2 finds nothing, and reports nothing, in XML that is not XMP or that gives RDF another prefix.
std::optional<std::string> withUsualPrefix(const std::string& packet)
{
    static const std::regex declaration(R"(xmlns:(\w{1,40})\s?=\s?["']http://www\.w3\.org/1999/02/22-rdf-syntax-ns#)");
    std::smatch found;
    if (!std::regex_search(packet, found, declaration)) {
        return std::nullopt;
    }
    if (found[1] == "rdf") {
        return packet;
    }
    const std::string prefix = found[1];
    const std::regex uses("(</?|xmlns:|\\s(?=\\w{1,40}:\\w{1,40}=))" + prefix + "(?=[:=])");
    return std::regex_replace(packet, uses, "$1rdf");
}

Exiv2::XmpData readSidecar(const Path& file)
{
    Exiv2::XmpData xmp;
    const std::string text = trimmed(readTextFile(file, limits::xmpBytes));
    if (const auto packet = withUsualPrefix(text);
        !text.empty() && (!packet || Exiv2::XmpParser::decode(xmp, *packet) != 0)) {
        throw FileError(file, "this is not an XMP file");
    }
    return xmp;
}

void eraseKeys(Exiv2::XmpData& xmp, const std::string& start)
{
    for (auto entry = xmp.begin(); entry != xmp.end();) {
        entry = entry->key().starts_with(start) ? xmp.erase(entry) : std::next(entry);
    }
}

void setDefaultText(Exiv2::XmpData& xmp, const char* key, const std::string& wanted)
{
    Exiv2::LangAltValue texts;
    texts.value_ = textsIn(xmp, key);
    const std::string before = texts.value_[defaultLanguage];
    for (auto& [language, text] : texts.value_) {
        // The default repeats one of the languages, and our captions are English.
        if (language == defaultLanguage || (text == before && (language == "en" || language.starts_with("en-")))) {
            text = wanted;
        }
    }
    std::erase_if(texts.value_, [](const auto& entry) { return entry.second.empty(); });
    eraseKeys(xmp, key);
    if (!texts.value_.empty()) {
        xmp.add(Exiv2::XmpKey(key), &texts);
    }
}

void setCaption(Exiv2::XmpData& xmp, const AuthoredCaption& caption)
{
    // Alt text that says something else than the description is somebody's own work.
    const std::string description = asSentence(textsIn(xmp, descriptionKey)[defaultLanguage]);
    if (std::ranges::all_of(textsIn(xmp, altTextKey), [&](const auto& entry) {
            return entry.second.empty() || asSentence(entry.second) == description;
        })) {
        setDefaultText(xmp, altTextKey, asSentence(caption.text));
    }
    setDefaultText(xmp, descriptionKey, caption.text);
    eraseKeys(xmp, ourPrefix);
    if (const auto& model = caption.byModel) {
        for (const auto& [name, text] :
             {std::pair("Check", checkOfCaption(caption.text)), std::pair("MadeBy", model->madeBy),
              std::pair("Doubt", model->doubt), std::pair("Confidence", decimal(model->confidence, 3)),
              std::pair("Fitted", std::string(model->isFitted ? "True" : ""))}) {
            if (!text.empty()) {
                // Not as a string, from which Exiv2 would read a type.
                Exiv2::XmpTextValue value;
                value.value_ = text;
                xmp.add(Exiv2::XmpKey(ourPrefix + std::string(name)), &value);
            }
        }
    }
}

std::string packetOf(Exiv2::XmpData xmp, const Path& file)
{
    if (xmp.empty()) {
        xmp["Xmp.xmp.CreatorTool"] = "CNM Studio"; // Exiv2 would write an empty file.
    }
    std::string packet;
    if (Exiv2::XmpParser::encode(packet, xmp,
                                 Exiv2::XmpParser::omitPacketWrapper | Exiv2::XmpParser::useCompactFormat) != 0) {
        throw FileError(file, "its metadata cannot be written back as XMP, so it was left as it is");
    }
    return packet;
}

} // namespace

AuthoredCaption readEmbeddedCaption(const Path& photo)
{
    return withExiv2(photo, [&] { return captionIn(metadataOf(photo, Scope::Caption)); });
}

int exifOrientation(std::string_view photo)
{
    const auto lock = enterExiv2();
    try {
        const auto image =
            Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(photo.data()), std::ssize(photo));
        image->readMetadata();
        const std::string value = image->exifData()["Exif.Image.Orientation"].toString();
        return value.size() == 1 && value >= "1" && value <= "8" ? std::stoi(value) : 1;
    } catch (const std::exception&) {
        return 1;
    }
}

AuthoredCaption readXmpCaption(const Path& file)
{
    return withExiv2(file, [&] { return captionIn(readSidecar(file)); });
}

void writeXmpCaption(const Path& file, const Path& photo, const AuthoredCaption& caption)
{
    withExiv2(file, [&] {
        Exiv2::XmpData xmp = holdsSomething(file) ? readSidecar(file) : metadataOf(photo, Scope::Everything);
        setCaption(xmp, {fitForXml(caption.text), caption.byModel});
        writeFileAtomically(file, packetOf(xmp, file),
                            permissionsBeside(photo)); // It may say where the photo was taken.
    });
}

} // namespace cnm::inline data
