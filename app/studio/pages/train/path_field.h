#pragma once

#include "base/error.h"

#include <QLineEdit>

namespace cnm::inline studio_pages {

/// A path that is typed or browsed for.
class PathField : public QWidget {
    Q_OBJECT

public:
    enum class Kind : uint8_t { Folder, DataSet };

    PathField(Kind kind, const QString& name, const QString& placeholder);

    [[nodiscard]] QLineEdit& edit() const { return *m_edit; }
    /// Absolute, since a run may be resumed from another folder. Empty if there is none.
    [[nodiscard]] std::string path() const;

Q_SIGNALS:
    /// Not at each key, since the way to a folder leads through "/".
    void chosen();

private:
    QLineEdit* m_edit;
};

/// Asks for a folder or a file of captioned photos.
QMenu* dataSetMenu(QWidget* parent, const std::function<void(const QString&)>& use);

} // namespace cnm::inline studio_pages
