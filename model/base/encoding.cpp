#include "base/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace cnm::inline base {

// The libraries that guess an encoding, ICU and uchardet, take some sound UTF-8 captions for another one.
std::string decodeText(std::string bytes, const Path& file)
{
    using Converter = std::unique_ptr<void, int (*)(iconv_t)>;
    const bool isUtf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    const Converter unicode(iconv_open("UTF-8", isUtf16 ? "UTF-16" : "UTF-8"), iconv_close);
    const Converter windows(iconv_open("UTF-8", "WINDOWS-1252"), iconv_close);
    char* in = bytes.data() + (bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string text;
    text.reserve(bytes.size());
    std::string chunk(3 * std::min<size_t>(bytes.size(), 1 << 14), '\0');
    const auto convert = [&](const Converter& converter, size_t count) {
        char* out = chunk.data();
        size_t room = chunk.size();
        iconv(converter.get(), &in, &count, &out, &room);
        text.append(chunk.data(), out);
        return room < chunk.size();
    };
    const char* end = bytes.data() + bytes.size();
    while (in < end) {
        if (!convert(unicode, std::min<size_t>(end - in, 1 << 14)) && in < end && (isUtf16 || !convert(windows, 1))) {
            throw FileError(file, 1 + std::ranges::count(text, '\n'),
                            "this is not text in UTF-8, UTF-16 or Windows-1252");
        }
    }
    return text;
}

} // namespace cnm::inline base
