#pragma once

#include <QAccessible>
#include <QCoreApplication>

namespace cnm::testing {

/// What a screen reader would say while this lives: the name of each notification that appears.
class Announcements : public QObject {
public:
    Announcements() { QCoreApplication::instance()->installEventFilter(this); }

    [[nodiscard]] bool has(const QString& text) const { return !m_said.filter(text).isEmpty(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const auto* source = event->type() == QEvent::Show ? QAccessible::queryAccessibleInterface(watched) : nullptr;
        if (source != nullptr && source->role() == QAccessible::Notification) {
            m_said << source->text(QAccessible::Name);
        }
        return false;
    }

private:
    QStringList m_said;
};

} // namespace cnm::testing
