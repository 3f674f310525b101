#pragma once

#include "base/error.h"

#include <QFileDialog>

#include <optional>

namespace cnm {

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
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    return SaveChoice{dialog.selectedFiles().front().toStdString(),
                      static_cast<int>(filters.indexOf(dialog.selectedNameFilter()))};
}

} // namespace cnm
