#pragma once

#include "widgets/controls/controls.h"

#include <QPainter>

namespace cnm::inline widgets_controls {

/// A rounded panel that stacks widgets under an optional title.
class Card : public QWidget {
public:
    explicit Card(const QString& title = {}, QWidget* content = nullptr)
        : m_stack(withMargins<QVBoxLayout>(this, {12, 8, 12, 10}, 4))
    {
        if (!title.isEmpty()) {
            m_stack->addWidget(faintLabel(title, QFont::DemiBold));
        }
        if (content != nullptr) {
            m_stack->addWidget(content, 1);
        }
    }

    [[nodiscard]] QVBoxLayout& stack() const { return *m_stack; }

    Card* add(std::initializer_list<BoxItem> items)
    {
        addTo(m_stack, items);
        return this;
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Theme theme(palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        drawBox(painter, QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme.line, theme.surface, 9);
    }

private:
    QVBoxLayout* m_stack;
};

} // namespace cnm::inline widgets_controls
