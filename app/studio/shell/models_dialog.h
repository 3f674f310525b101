#pragma once

#include "base/error.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_shell {

/// The models on disk, with their sizes and licences. All but the shipped ones can be removed.
class ModelsDialog : public QDialog {
    Q_OBJECT

public:
    ModelsDialog(Path runsFolder, QWidget* parent);

private:
    void fill();
    void add(const QStringList& cells, const Path& place, const std::function<void()>& remove);
    void removeCurrent();

    Path m_runsFolder;
    QTreeWidget* m_table;
    NoticeBar* m_notice;
    QPushButton* m_remove;
    std::vector<std::function<void()>> m_removers; ///< By row.
};

} // namespace cnm::inline studio_shell
