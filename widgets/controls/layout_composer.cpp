#include "widgets/controls/layout_composer.h"

#include "widgets/controls/controls.h"

#include <QAction>
#include <QGridLayout>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace cnm::inline widgets_controls {
namespace {

class BlockDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto module = static_cast<Module>(index.data(Qt::UserRole).toULongLong());
        const QColor colour = Theme(option.palette).of(module);
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(colour, isSelected ? 2.5 : 1));
        painter->setBrush(withAlpha(colour, 0.16));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(2, 3, -2, -3), 5, 5);
        painter->setFont(sizedFont(option.font, 14, QFont::DemiBold));
        painter->drawText(option.rect, Qt::AlignCenter, qText(moduleSymbol(module)).left(2));
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {28, 32};
    }
};

} // namespace

LayoutComposer::LayoutComposer() : m_blocks(named(new QListWidget, tr("Layout blocks"))), m_adders(new QGridLayout)
{
    m_blocks->setItemDelegate(new BlockDelegate(this));
    m_blocks->setFlow(QListView::LeftToRight);
    m_blocks->setDragDropMode(QAbstractItemView::InternalMove);
    m_blocks->setFixedHeight(36);
    m_blocks->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_blocks->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_blocks->setToolTip(tr("One block for each word. Drag to reorder; Up and Down select, and Delete removes."));
    QAction* erase = m_blocks->addAction(tr("Remove Block"), this, &LayoutComposer::remove);
    erase->setShortcuts({Qt::Key_Delete, Qt::Key_Backspace});
    erase->setShortcutContext(Qt::WidgetShortcut);
    for (const auto& [key, step] : {std::pair(Qt::Key_Up, -1), std::pair(Qt::Key_Down, 1)}) {
        const auto select = [this, by = step] {
            m_blocks->setCurrentRow(std::max(0, std::min(m_blocks->currentRow() + by, m_blocks->count() - 1)));
        };
        m_blocks->addAction(tr("Select Block"), key, this, select)->setShortcutContext(Qt::WidgetShortcut);
    }
    connect(
        m_blocks->model(), &QAbstractItemModel::rowsMoved, this, [this] { Q_EMIT composed(modules()); },
        Qt::QueuedConnection);

    auto* buttons = new QHBoxLayout;
    buttons->addLayout(m_adders, 1);
    QPushButton* back = named(button("⌫", this, [this] { remove(); }, tr("Remove a block")), tr("Remove a block"));
    back->setFixedWidth(32);
    buttons->addWidget(back);
    auto* layout = withoutMargins<QVBoxLayout>(this, 4);
    layout->addLayout(buttons);
    layout->addWidget(m_blocks);
}

void LayoutComposer::offer(std::vector<Module> modules)
{
    constexpr std::array asInSentence{Module::Function, Module::Attribute, Module::Object, Module::Relation};
    std::ranges::stable_sort(modules, {}, [&](Module module) { return std::ranges::find(asInSentence, module); });
    emptyOut(m_adders);
    for (int place = 0; const Module module : modules) {
        QPushButton* add = button("+ " + moduleTitle(module), this, [=, this] { insert(module); });
        add->setFont(sizedFont(font(), 11, QFont::DemiBold));
        m_adders->addWidget(add, place / 4, place % 4);
        m_adders->setColumnStretch(place++ % 4, 1);
    }
}

void LayoutComposer::setModules(const std::vector<Module>& modules)
{
    if (modules == this->modules()) {
        return;
    }
    m_blocks->clear();
    for (const Module module : modules) {
        (new QListWidgetItem(moduleTitle(module), m_blocks))->setData(Qt::UserRole, static_cast<qulonglong>(module));
    }
}

std::vector<Module> LayoutComposer::modules() const
{
    std::vector<Module> list(m_blocks->count());
    for (int row = 0; row < m_blocks->count(); ++row) {
        list[row] = static_cast<Module>(m_blocks->item(row)->data(Qt::UserRole).toULongLong());
    }
    return list;
}

void LayoutComposer::insert(Module module)
{
    std::vector<Module> list = modules();
    const int row = m_blocks->currentRow() < 0 ? m_blocks->count() : m_blocks->currentRow() + 1;
    list.insert(list.begin() + row, module);
    setModules(list);
    m_blocks->setCurrentRow(row);
    Q_EMIT composed(list);
}

void LayoutComposer::remove()
{
    delete m_blocks->item(m_blocks->currentRow() < 0 ? m_blocks->count() - 1 : m_blocks->currentRow());
    Q_EMIT composed(modules());
}

} // namespace cnm::inline widgets_controls
