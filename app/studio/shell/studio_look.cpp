#include "studio/shell/studio_look.h"

#include "widgets/painters/theme.h"

#include <QApplication>
#include <QProxyStyle>
#include <QStyleOption>

namespace cnm::inline studio_shell {
namespace {

/// Fusion outlines boxes and fields in a darker shade, which cannot be seen on a dark window.
class StudioStyle : public QProxyStyle {
public:
    StudioStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isField = element == PE_FrameLineEdit ||
                             (element == PE_Frame && widget != nullptr && widget->inherits("QAbstractScrollArea"));
        if (element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton || isField) {
            outline(*painter, *option, element == PE_IndicatorRadioButton ? option->rect.height() / 2.0 : 2,
                    isField ? 0.6 : 1);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_SpinBox || control == CC_ComboBox) {
            outline(*painter, *option, 2, control == CC_SpinBox ? 0.6 : 0.3);
        }
    }

private:
    static void outline(QPainter& painter, const QStyleOption& option, double radius, double strength)
    {
        if (const Theme theme(option.palette); theme.isDark) {
            painter.save();
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(option.state.testFlag(State_HasFocus)
                               ? theme.accent
                               : withAlpha(theme.faintText, option.state.testFlag(State_Enabled) ? strength : 0.3));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
            painter.restore();
        }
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
