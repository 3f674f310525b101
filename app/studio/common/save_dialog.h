#pragma once

#include "base/error.h"

#include <QFileDialog>
#include <QMessageBox>

#include <optional>

namespace cnm::inline studio_common {

struct SaveChoice {
    Path file;
    int filter = 0;
};

/// Each filter reads like "Words (*.svg)". A name without a suffix gets that of the chosen filter.
inline std::optional<SaveChoice> askWhereToSave(QWidget* parent, const QString& title, const QString& name,
                                                const QStringList& filters)
{
    QFileDialog dialog(parent, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto follow = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1)); };
    follow(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    dialog.selectFile(name);
    // We ask ourselves, since a desktop's own dialog asks before the suffix is added, and so about another file.
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    while (dialog.exec() == QDialog::Accepted) {
        const QFileInfo file(dialog.selectedFiles().front());
        QMessageBox question(QMessageBox::Question, title, tr("%1 exists already. Replace it?").arg(file.fileName()),
                             QMessageBox::Yes | QMessageBox::No, parent);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::No);
        if (!file.exists() || question.exec() == QMessageBox::Yes) {
            return SaveChoice{file.filePath().toStdString(),
                              static_cast<int>(filters.indexOf(dialog.selectedNameFilter()))};
        }
    }
    return std::nullopt;
}

} // namespace cnm::inline studio_common
