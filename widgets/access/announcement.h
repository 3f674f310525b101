#pragma once

#include <QWidget>

namespace cnm::inline widgets_access {

/// Has a screen reader say this, wherever the focus is. Nothing is said for a widget that is not on show.
void announce(QWidget* source, const QString& text);

} // namespace cnm::inline widgets_access
