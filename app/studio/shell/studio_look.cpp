#include "studio/shell/studio_look.h"

#include "widgets/painters/theme.h"

#include <QApplication>
#include <QProxyStyle>
#include <QStyleOption>

namespace cnm::inline studio_shell {
namespace {

/// Fusion without its bevels: tabs are underlined words, and buttons and fields are flat, with an edge that also shows
/// on a dark window.
class StudioStyle : public QProxyStyle {
public:
    StudioStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        if (element == PE_PanelButtonCommand) {
            const Theme theme(option->palette);
            const double hover = option->state.testFlags(State_MouseOver | State_Enabled) ? 0.07 : 0;
            outline(*painter, *option, 4, 0, option->palette.button());
            outline(*painter, *option, 4, 0.4,
                    withAlpha(theme.accent, option->state.testAnyFlags(State_On | State_Sunken) ? 0.2 : hover));
        } else if (element != PE_FrameTabBarBase) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
        const bool isField = element == PE_FrameLineEdit ||
                             (element == PE_Frame && widget != nullptr && widget->inherits("QAbstractScrollArea"));
        if (element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton || isField) {
            outline(*painter, *option, element == PE_IndicatorRadioButton ? option->rect.height() / 2.0 : 2,
                    isField ? 0.4 : 1);
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override
    {
        const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
        if (element != CE_TabBarTab || tab == nullptr) {
            QProxyStyle::drawControl(element, option, painter, widget);
            return;
        }
        const bool isLit =
            tab->state.testAnyFlags(State_Selected | State_MouseOver) && tab->state.testFlag(State_Enabled);
        QRect word;
        painter->setPen(tab->palette.color(isLit ? QPalette::Link : QPalette::WindowText));
        painter->drawText(tab->rect, Qt::AlignVCenter | Qt::TextHideMnemonic, tab->text, &word);
        if (tab->state.testFlag(State_Selected)) {
            const int thickness = tab->state.testFlag(State_HasFocus) ? 5 : 3;
            painter->fillRect(word.x(), tab->rect.bottom() + 1 - thickness, word.width(), thickness,
                              tab->palette.link());
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_SpinBox) {
            outline(*painter, *option, 2, 0.4);
        }
    }

private:
    static void outline(QPainter& painter, const QStyleOption& option, double radius, double strength,
                        const QBrush& fill = {})
    {
        const Theme theme(option.palette);
        const QColor edge = withAlpha(theme.faintText, option.state.testFlag(State_Enabled) ? strength : strength / 2);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        drawBox(painter, QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5),
                option.state.testFlag(State_HasFocus) ? theme.accent : edge, fill, radius);
        painter.restore();
    }
};

} // namespace

void applyStudioLook(bool dark)
{
    QApplication::setStyle(new StudioStyle);
    QApplication::setPalette(studioPalette(dark));
    for (QWidget* widget : QApplication::allWidgets()) {
        if (!widget->styleSheet().isEmpty()) { // Such a widget keeps the palette that it had when its sheet was set.
            widget->setStyleSheet(widget->styleSheet());
        }
    }
}

} // namespace cnm::inline studio_shell
