#include "text/tagged_text.h"

#include "base/files.h"

#include <sstream>

namespace cnm::inline text {

std::vector<TaggedSentence> readTaggedText(const Path& file)
{
    std::vector<TaggedSentence> sentences;
    int lineNumber = 0;
    for (const std::string& line : splitLines(readTextFile(file, 1U << 30))) {
        ++lineNumber;
        TaggedSentence sentence;
        std::istringstream pairs(line);
        for (std::string pair; pairs >> pair;) {
            const size_t mark = pair.rfind('_');
            if (mark == std::string::npos || mark == 0 || mark + 1 == pair.size()) {
                throw FileError(file, "line " + std::to_string(lineNumber) + " has \"" + pair.substr(0, 40) +
                                          "\" where word_TAG belongs");
            }
            sentence.words.push_back(pair.substr(0, mark));
            sentence.tags.push_back(pair.substr(mark + 1));
        }
        if (!sentence.words.empty()) {
            sentences.push_back(std::move(sentence));
        }
    }
    if (sentences.empty()) {
        throw FileError(file, "it holds no tagged sentences");
    }
    return sentences;
}

} // namespace cnm::inline text
