#include "widgets/access/painted_parts.h"

#include <QAccessibleWidget>
#include <QPointer>

namespace cnm::inline widgets_access {
namespace {

/// It outlives its part when the widget shows fewer, and is invalid meanwhile.
class PartInterface : public QAccessibleInterface, public QAccessibleActionInterface {
public:
    PartInterface(QWidget* widget, int part) : m_widget(widget), m_part(part) {}

    [[nodiscard]] int part() const { return m_part; }

    [[nodiscard]] bool isValid() const override { return parts() != nullptr && m_part < parts()->partCount(); }
    [[nodiscard]] QObject* object() const override { return nullptr; }
    [[nodiscard]] QWindow* window() const override { return m_widget ? m_widget->window()->windowHandle() : nullptr; }
    [[nodiscard]] QAccessibleInterface* parent() const override
    {
        return QAccessible::queryAccessibleInterface(m_widget);
    }
    [[nodiscard]] QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    [[nodiscard]] QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
    [[nodiscard]] int childCount() const override { return 0; }
    [[nodiscard]] int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
    [[nodiscard]] QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}

    [[nodiscard]] QString text(QAccessible::Text kind) const override
    {
        return kind == QAccessible::Name && isValid() ? parts()->partName(m_part) : QString();
    }

    [[nodiscard]] QRect rect() const override
    {
        return isValid() ? parts()->partRect(m_part).toAlignedRect().translated(m_widget->mapToGlobal(QPoint()))
                         : QRect();
    }

    [[nodiscard]] QAccessible::State state() const override
    {
        QAccessible::State state;
        state.invalid = !isValid();
        state.selectable = true;
        state.focusable = isValid() && m_widget->focusPolicy() != Qt::NoFocus;
        state.selected = isValid() && parts()->isCurrentPart(m_part);
        state.focused = state.selected != 0 && m_widget->hasFocus();
        state.invisible = !isValid() || !m_widget->isVisible();
        return state;
    }

    void* interface_cast(QAccessible::InterfaceType type) override
    {
        return type == QAccessible::ActionInterface ? static_cast<QAccessibleActionInterface*>(this) : nullptr;
    }

    [[nodiscard]] QStringList actionNames() const override { return {pressAction()}; }
    [[nodiscard]] QStringList keyBindingsForAction(const QString& /*name*/) const override { return {}; }

    void doAction(const QString& name) override
    {
        if (name == pressAction() && isValid()) {
            parts()->choose(m_part);
        }
    }

private:
    [[nodiscard]] PaintedParts* parts() const { return dynamic_cast<PaintedParts*>(m_widget.data()); }

    QPointer<QWidget> m_widget;
    int m_part;
};

/// Its children are the parts, and then the widgets that lie on it.
class PartsInterface : public QAccessibleWidget {
public:
    explicit PartsInterface(QWidget* widget) : QAccessibleWidget(widget, QAccessible::List) {}
    ~PartsInterface() override { std::ranges::for_each(m_ids, QAccessible::deleteAccessibleInterface); }

    [[nodiscard]] QAccessible::Role role() const override
    {
        return partCount() > 0 ? QAccessible::List : QAccessible::StaticText;
    }
    [[nodiscard]] int childCount() const override { return partCount() + QAccessibleWidget::childCount(); }

    [[nodiscard]] QString text(QAccessible::Text kind) const override
    {
        const QString painted = kind == QAccessible::Name && parts() != nullptr ? parts()->paintedText() : QString();
        return painted.isEmpty() ? QAccessibleWidget::text(kind) : painted;
    }

    [[nodiscard]] QAccessibleInterface* child(int index) const override
    {
        if (index < 0 || index >= partCount()) {
            return QAccessibleWidget::child(index - partCount());
        }
        while (std::ssize(m_ids) <= index) {
            m_ids.push_back(
                QAccessible::registerAccessibleInterface(new PartInterface(widget(), static_cast<int>(m_ids.size()))));
        }
        return QAccessible::accessibleInterface(m_ids[index]);
    }

    [[nodiscard]] int indexOfChild(const QAccessibleInterface* child) const override
    {
        if (const auto* part = dynamic_cast<const PartInterface*>(child)) {
            return part->parent() == this ? part->part() : -1;
        }
        const int place = QAccessibleWidget::indexOfChild(child);
        return place < 0 ? place : partCount() + place;
    }

private:
    /// Null while the widget is being destroyed.
    [[nodiscard]] const PaintedParts* parts() const { return dynamic_cast<const PaintedParts*>(object()); }
    [[nodiscard]] int partCount() const { return parts() != nullptr ? parts()->partCount() : 0; }

    mutable std::vector<QAccessible::Id> m_ids;
};

QAccessibleInterface* interfaceOfParts(const QString& /*className*/, QObject* object)
{
    return dynamic_cast<PaintedParts*>(object) != nullptr ? new PartsInterface(static_cast<QWidget*>(object)) : nullptr;
}

} // namespace

PaintedParts::PaintedParts()
{
    QAccessible::installFactory(interfaceOfParts);
}

void focusPart(QWidget* widget, int part)
{
    if (widget->hasFocus()) {
        QAccessibleEvent event(widget, QAccessible::Focus);
        event.setChild(part);
        QAccessible::updateAccessibility(&event);
    }
}

} // namespace cnm::inline widgets_access
