#include "text/sentence.h"

#include "base/files.h"
#include "text/unicode.h"

#include <utf8proc.h>

#include <array>
#include <utility>

namespace cnm::inline text {

std::string asSentence(const std::string& caption)
{
    const std::string text = composed(trimmed(caption));
    const std::string firstWord = text.substr(0, text.find(' '));
    bool wantsCapital = firstWord == lowerCase(firstWord);
    bool wantsStop = false;
    const std::string result = withEachLetter(text, [&](char32_t letter, std::string_view bytes) {
        // A closing mark leaves it to the letter before.
        if (std::u32string_view(U"\"”’')»").find(letter) == std::u32string_view::npos) {
            wantsStop = std::u32string_view(U".!?…。！？।").find(letter) == std::u32string_view::npos;
        }
        if (!std::exchange(wantsCapital, false)) {
            return std::string(bytes);
        }
        std::array<utf8proc_uint8_t, 4> capital{};
        const auto size = utf8proc_encode_char(utf8proc_totitle(static_cast<utf8proc_int32_t>(letter)), capital.data());
        return std::string(capital.begin(), capital.begin() + size);
    });
    return wantsStop ? result + "." : result;
}

} // namespace cnm::inline text
