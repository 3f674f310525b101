#pragma once

#include "studio/common/page.h"

namespace cnm::inline studio_pages {

/// The table of pages, in the order of their tabs.
std::vector<PageFactory> studioPages();

} // namespace cnm::inline studio_pages
