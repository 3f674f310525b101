#include "data/photo_metadata.h"

#include "base/digest.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/table.h"
#include "data/device_text.h"
#include "text/markup.h"
#include "text/sentence.h"
#include "text/unicode.h"

#include <exiv2/exiv2.hpp>

#include <functional>
#include <mutex>
#include <regex>
#include <utility>

namespace cnm::inline data {
namespace {

constexpr const char* descriptionKey = "Xmp.dc.description";
constexpr const char* altTextKey = "Xmp.iptc.AltTextAccessibility";
constexpr const char* extensionKey = "Xmp.photoshop.SidecarForExtension";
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

std::string ourText(const Exiv2::XmpData& xmp, const char* name)
{
    return textOf(xmp, ourPrefix + std::string(name));
}

/// `isFiller` is not asked about a model's caption.
AuthoredCaption captionIn(const Exiv2::XmpData& xmp, const std::function<bool(const std::string&)>& isFiller)
{
    const auto isModels = [&](const std::string& text) { return ourText(xmp, "Check") == checkOfCaption(text); };
    AuthoredCaption caption;
    for (const auto& [language, padded] : textsIn(xmp, descriptionKey)) {
        if (const std::string text = trimmed(padded); !text.empty() &&
                                                      (caption.text.empty() || language == defaultLanguage) &&
                                                      (isModels(text) || !isFiller(text))) {
            caption.text = text;
        }
    }
    if (!caption.text.empty() && isModels(caption.text)) {
        bool isNumber = false;
        const float confidence = Exiv2::parseFloat(ourText(xmp, "Confidence"), isNumber);
        caption.byModel = ModelNote{ourText(xmp, "MadeBy"), ourText(xmp, "Doubt"), isNumber ? confidence : 0,
                                    ourText(xmp, "Fitted") == "True"};
    }
    return caption;
}

/// EXIF and IPTC seldom say how their text is encoded, and XMP takes only UTF-8. What is not text is left out.
template <typename Entries>
Entries withTextInUtf8(Entries entries, const Path& photo)
{
    for (auto entry = entries.begin(); entry != entries.end();) {
        try {
            if (entry->typeId() == Exiv2::asciiString || entry->typeId() == Exiv2::string) {
                const std::string bytes = entry->toString();
                const std::string text = bytes.substr(0, bytes.find('\0'));
                if (text != bytes || !isAscii(text)) {
                    entry->setValue(decodeText(text, photo));
                }
            }
            ++entry;
        } catch (const FileError&) {
            entry = entries.erase(entry);
        }
    }
    return entries;
}

struct PhotoMetadata {
    Exiv2::ExifData exif;
    Exiv2::IptcData iptc;
    Exiv2::XmpData xmp;
};

/// Nothing if Exiv2 cannot read the photo, as photo managers then cannot.
PhotoMetadata metadataOf(const Path& photo)
{
    try {
        requireReadableFile(photo);
        // Exiv2 would take a relative name such as "-" or "http://..." for another source.
        const auto image = Exiv2::ImageFactory::open(std::filesystem::absolute(photo).string());
        image->readMetadata();
        return {withTextInUtf8(std::move(image->exifData()), photo), withTextInUtf8(image->iptcData(), photo),
                image->xmpData()};
    } catch (const std::exception&) {
        return {};
    }
}

PhotoOrigin originOf(const PhotoMetadata& metadata)
{
    const auto inExif = [&](const std::string& name) {
        const auto found = metadata.exif.findKey(Exiv2::ExifKey("Exif.Image." + name));
        return found == metadata.exif.end() ? "" : trimmed(found->toString());
    };
    PhotoOrigin origin{textOf(metadata.xmp, "Xmp.xmp.CreatorTool"), inExif("ImageDescription")};
    for (const std::string name : {"Make", "Model", "Software"}) {
        origin.names += " " + inExif(name) + " " + textOf(metadata.xmp, "Xmp.tiff." + name);
    }
    return origin;
}

/// XMP goes before IPTC, and IPTC before EXIF.
AuthoredCaption embeddedCaptionIn(const PhotoMetadata& metadata)
{
    const PhotoOrigin origin = originOf(metadata);
    const auto isFiller = [&](const std::string& text) { return isDeviceText(text, origin); };
    AuthoredCaption caption = captionIn(metadata.xmp, isFiller);
    const auto inIptc = metadata.iptc.findKey(Exiv2::IptcKey("Iptc.Application2.Caption"));
    for (const std::string& text :
         {inIptc == metadata.iptc.end() ? "" : trimmed(inIptc->toString()), origin.exifDescription}) {
        if (caption.text.empty() && !text.empty() && !isFiller(text)) {
            caption.text = text;
        }
    }
    return caption;
}

/// In the same order.
Exiv2::XmpData asOneXmp(const PhotoMetadata& metadata)
{
    Exiv2::XmpData converted;
    try {
        Exiv2::copyExifToXmp(metadata.exif, converted);
        Exiv2::copyIptcToXmp(metadata.iptc, converted, "UTF-8");
    } catch (const std::exception&) {
        converted.clear(); // Odd metadata must not keep a caption from being saved.
    }
    Exiv2::XmpData xmp = metadata.xmp;
    for (const Exiv2::Xmpdatum& entry : converted) {
        if (xmp.findKey(Exiv2::XmpKey(entry.key())) == xmp.end()) {
            xmp[entry.key()].setValue(&entry.value());
        }
    }
    return xmp;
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

void setCaption(Exiv2::XmpData& xmp, const AuthoredCaption& caption, const Path& photo)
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
             {std::pair("Check", checkOfCaption(caption.text)), std::pair("Photo", fingerprintOfPhoto(photo)),
              std::pair("MadeBy", model->madeBy), std::pair("Doubt", model->doubt),
              std::pair("Confidence", decimal(model->confidence, 3)),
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
    return withExiv2(photo, [&] { return embeddedCaptionIn(metadataOf(photo)); });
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

FoundCaption readXmpCaption(const Path& file, const Path& photo)
{
    return withExiv2(file, [&] {
        const Exiv2::XmpData xmp = readSidecar(file);
        const auto isFiller = [&](const std::string& text) { return isDeviceText(text, originOf(metadataOf(photo))); };
        FoundCaption found{captionIn(xmp, isFiller), file};
        found.isOutdated = found.byModel && isAnotherPhoto(photo, ourText(xmp, "Photo"));
        return found;
    });
}

std::string suffixNamedByXmp(const Path& file)
{
    try {
        const std::string extension = withExiv2(file, [&] { return trimmed(textOf(readSidecar(file), extensionKey)); });
        return extension.empty() || extension.starts_with('.') ? extension : "." + extension;
    } catch (const FileError&) {
        return {}; // Reading its caption reports that.
    }
}

void writeXmpCaption(const Path& file, const Path& photo, const AuthoredCaption& caption)
{
    withExiv2(file, [&] {
        const bool isNew = !holdsSomething(file);
        Exiv2::XmpData xmp = isNew ? asOneXmp(metadataOf(photo)) : readSidecar(file);
        if (isNew) {
            eraseKeys(xmp, extensionKey); // A photo that was exported may still name its original.
        }
        setCaption(xmp, {fitForXml(caption.text), caption.byModel}, photo);
        writeFileAtomically(file, packetOf(xmp, file),
                            permissionsBeside(photo)); // It may say where the photo was taken.
    });
}

} // namespace cnm::inline data
