#include "widgets/access/announcement.h"

#include <QAccessibleWidget>

namespace cnm::inline widgets_access {
namespace {

constexpr const char* announcerName = "announcer";

QAccessibleInterface* interfaceOfAnnouncer(const QString& /*className*/, QObject* object)
{
    const bool isAnnouncer = object->isWidgetType() && object->objectName() == announcerName;
    return isAnnouncer ? new QAccessibleWidget(static_cast<QWidget*>(object), QAccessible::Notification) : nullptr;
}

} // namespace

// Qt has no event for this before 6.8, but screen readers speak a notification when it appears.
void announce(QWidget* source, const QString& text)
{
    if (text.isEmpty() || !source->isVisible()) {
        return;
    }
    auto* announcer = source->window()->findChild<QWidget*>(announcerName, Qt::FindDirectChildrenOnly);
    if (announcer == nullptr) {
        QAccessible::installFactory(interfaceOfAnnouncer);
        announcer = new QWidget;
        announcer->setObjectName(announcerName);
        announcer->setParent(source->window()); // Qt chooses its interface now, so it has its name already.
        announcer->setAttribute(Qt::WA_TransparentForMouseEvents);
        announcer->setFixedSize(1, 1);
    }
    announcer->hide();
    announcer->setAccessibleName(text);
    announcer->show();
}

} // namespace cnm::inline widgets_access
