#pragma once

#include "widgets/painters/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeWidget>

/// Qt's usual controls, and the small parts of forms that every page makes of them.
namespace cnm::inline widgets_controls {

inline QStringList qTexts(const std::vector<std::string>& texts)
{
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), qText);
    return list;
}

/// Wrapped, and never read as markup.
inline QLabel* plainLabel(const QString& text = {}, int pixels = 13, QFont::Weight weight = QFont::Normal)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setFont(sizedFont(label->font(), pixels, weight));
    return label;
}

inline QLabel* faintLabel(const QString& text = {}, QFont::Weight weight = QFont::Normal)
{
    QLabel* label = plainLabel(text, 12, weight);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

inline QPushButton* button(const QString& text, const QString& tip, QObject* context,
                           const std::function<void()>& clicked)
{
    auto* made = new QPushButton(text);
    made->setToolTip(tip);
    made->setAutoDefault(false);
    QObject::connect(made, &QPushButton::clicked, context, clicked);
    return made;
}

inline QPushButton* button(const QString& text, QObject* context, const std::function<void()>& clicked)
{
    return button(text, {}, context, clicked);
}

/// Gives a control its accessible name.
template <typename Widget>
Widget* named(Widget* widget, const QString& name)
{
    widget->setAccessibleName(name);
    return widget;
}

/// A spacing of -1 is the style's.
template <typename Layout>
Layout* withMargins(QWidget* parent, QMargins margins, int spacing = -1)
{
    auto* layout = new Layout(parent);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    return layout;
}

template <typename Layout>
Layout* withoutMargins(QWidget* parent, int spacing = -1)
{
    return withMargins<Layout>(parent, {}, spacing);
}

/// Deletes the widgets of a layout that has nothing else.
inline void emptyOut(QLayout* layout)
{
    while (layout->count() > 0) {
        delete layout->itemAt(0)->widget();
    }
}

/// It fills the room that there is, and scrolls where that is less than it needs.
inline QScrollArea* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    content->setAutoFillBackground(false);
    area->viewport()->setAutoFillBackground(false);
    return area;
}

/// A widget or a layout, with its share of the room that is left over. A null is empty room, and a number a gap.
struct BoxItem {
    // NOLINTBEGIN(google-explicit-constructor): a list of them reads as the layout looks.
    BoxItem(QObject* part, int share = 0) : content(part), size(share) {}
    BoxItem(int gap) : size(gap) {}
    // NOLINTEND(google-explicit-constructor)

    QObject* content = nullptr;
    int size;
};

template <typename Layout>
Layout* addTo(Layout* layout, std::initializer_list<BoxItem> items)
{
    for (const auto& [content, size] : items) {
        if (content == nullptr) {
            size > 0 ? layout->addSpacing(size) : layout->addStretch(1);
        } else if (content->isWidgetType()) {
            layout->addWidget(static_cast<QWidget*>(content), size);
        } else {
            layout->addLayout(static_cast<QLayout*>(content), size);
        }
    }
    return layout;
}

inline QHBoxLayout* rowOf(std::initializer_list<BoxItem> items)
{
    return addTo(new QHBoxLayout, items);
}

inline QVBoxLayout* stackOf(std::initializer_list<BoxItem> items)
{
    return addTo(new QVBoxLayout, items);
}

/// Rows without children. The first column takes the room that the others leave.
inline QTreeWidget* flatTree(const QString& name, const QStringList& headers)
{
    QTreeWidget* tree = named(new QTreeWidget, name);
    tree->setHeaderLabels(headers);
    tree->setRootIsDecorated(false);
    tree->setUniformRowHeights(true);
    tree->header()->setStretchLastSection(false);
    tree->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    return tree;
}

/// A list that lies on its page without a frame, and scrolls only up and down.
inline void makeBare(QAbstractItemView& view)
{
    view.setFrameShape(QFrame::NoFrame);
    view.viewport()->setAutoFillBackground(false);
    view.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
}

/// Cancel and a button that accepts the dialog.
inline QDialogButtonBox* buttonsOf(QDialog* dialog, const QString& accept = tr("OK"))
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(accept);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

/// Returns the place of the chosen answer, or -1 for `refusal`, which Enter and Esc give too. The text is plain.
inline int askWhich(QWidget* parent, const QString& title, const QString& text, const QStringList& answers,
                    const QString& refusal = tr("Cancel"))
{
    QMessageBox box(QMessageBox::Question, title, text, QMessageBox::NoButton, parent);
    box.setTextFormat(Qt::PlainText);
    QList<QAbstractButton*> buttons;
    for (const QString& answer : answers) {
        buttons << box.addButton(answer, QMessageBox::AcceptRole);
    }
    box.setDefaultButton(box.addButton(refusal, QMessageBox::RejectRole));
    box.exec();
    return static_cast<int>(buttons.indexOf(box.clickedButton()));
}

} // namespace cnm::inline widgets_controls
