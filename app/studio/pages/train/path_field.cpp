#include "studio/pages/train/path_field.h"

#include "widgets/controls/controls.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

PathField::PathField(Kind kind, const QString& name, const QString& placeholder) : m_edit(named(new QLineEdit, name))
{
    m_edit->setPlaceholderText(placeholder);
    setFocusProxy(m_edit);
    const auto fill = [this](const QString& path) { m_edit->setText(path.isEmpty() ? m_edit->text() : path); };
    QPushButton* browse = named(new QPushButton("…"), tr("Browse for %1").arg(name));
    browse->setFixedWidth(40);
    if (kind == Kind::DataSet) {
        browse->setMenu(dataSetMenu(this, fill));
    } else {
        connect(browse, &QPushButton::clicked, this, [this, fill] { fill(QFileDialog::getExistingDirectory(this)); });
    }
    addTo(withoutMargins<QHBoxLayout>(this, 4), {{m_edit, 1}, browse});
    connect(m_edit, &QLineEdit::editingFinished, this, &PathField::chosen);
    connect(m_edit, &QLineEdit::textChanged, this, [this] {
        if (!m_edit->isModified()) {
            Q_EMIT chosen();
        }
    });
}

std::string PathField::path() const
{
    QString text = m_edit->text().trimmed();
    if (text.startsWith("~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    return text.isEmpty() ? "" : QDir::cleanPath(QFileInfo(text).absoluteFilePath()).toStdString();
}

QMenu* dataSetMenu(QWidget* parent, const std::function<void(const QString&)>& use)
{
    const auto unlessCancelled = [use](const QString& path) {
        if (!path.isEmpty()) {
            use(path);
        }
    };
    auto* menu = new QMenu(parent);
    menu->addAction(tr("A Folder…"), parent, [=] { unlessCancelled(QFileDialog::getExistingDirectory(parent)); });
    menu->addAction(tr("A CSV or JSON File…"), parent, [=] {
        unlessCancelled(QFileDialog::getOpenFileName(parent, {}, {},
                                                     tr("Captions (*.csv *.tsv *.txt *.json *.jsonl);;All files (*)")));
    });
    return menu;
}

} // namespace cnm::inline studio_pages
