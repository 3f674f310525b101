#pragma once

namespace cnm::inline studio_shell {

/// The application's style and its light or dark colours.
void applyStudioLook(bool dark);

} // namespace cnm::inline studio_shell
