#pragma once

#include <functional>
#include <string>
#include <string_view>

/// Letters of any script, whatever the locale. Bytes that are not UTF-8, as in some file names, stay as they are.
namespace cnm::inline text {

bool isAscii(std::string_view text);

/// Joins what `replace` makes of each letter, which it also gets as UTF-8. A byte that is not UTF-8 counts as U+FFFD.
std::string withEachLetter(std::string_view text,
                           const std::function<std::string(char32_t, std::string_view)>& replace);

/// With each accent joined to its letter (NFC). A Mac stores them apart.
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);

/// Composed too.
std::string lowerCase(std::string_view text);

/// Apostrophes and hyphens become ASCII's, and all other punctuation and spaces beyond ASCII become a plain space.
std::string withPlainPunctuation(std::string_view text);

/// The same for all spellings of a name in a table: any case, any run of spaces, and a number with zeros in front.
std::string spellingKey(std::string_view name);

/// The letters of scripts such as Chinese, Japanese and Thai, which are written without spaces between the words.
struct UnspacedLetters {
    size_t count = 0;
    size_t runs = 0; ///< Between spaces.
    size_t otherLetters = 0;
};

UnspacedLetters countUnspacedLetters(std::string_view text);

} // namespace cnm::inline text
