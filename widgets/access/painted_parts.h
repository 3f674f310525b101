#pragma once

#include <QAccessible>
#include <QWidget>

namespace cnm::inline widgets_access {

/// For a widget that paints its own parts, such as words or regions. A screen reader finds them as its children.
class PaintedParts {
public:
    PaintedParts();
    virtual ~PaintedParts() = default;

    [[nodiscard]] virtual int partCount() const { return 0; }
    [[nodiscard]] virtual QRectF partRect(int /*part*/) const { return {}; }
    [[nodiscard]] virtual QString partName(int /*part*/) const { return {}; }
    [[nodiscard]] virtual bool isCurrentPart(int /*part*/) const { return false; }
    /// What a click on it does.
    virtual void choose(int /*part*/) {}
    /// -1 for none.
    [[nodiscard]] int partAt(QPointF point) const
    {
        int part = 0;
        while (part < partCount() && !partRect(part).contains(point)) {
            ++part;
        }
        return part < partCount() ? part : -1;
    }
    void choosePartAt(QPointF point) { partAt(point) >= 0 ? choose(partAt(point)) : void(); }

    /// What the widget says in words, if that is painted.
    [[nodiscard]] virtual QString paintedText() const { return {}; }
};

/// Tells a screen reader that the keyboard has moved to this part.
void focusPart(QWidget* widget, int part);

} // namespace cnm::inline widgets_access
