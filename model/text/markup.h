#pragma once

#include <string>

namespace cnm::inline text {

/// Text that LaTeX sets as it is, without any package. A letter that pdflatex has no font for shows there as [U+732B].
std::string latexText(const std::string& text);

/// XML allows no control characters but tabs and line breaks, not even escaped. The others become U+FFFD, like bytes
/// that are not UTF-8.
std::string fitForXml(const std::string& text);

} // namespace cnm::inline text
