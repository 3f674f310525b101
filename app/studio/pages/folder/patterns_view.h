#pragma once

#include "folder/photo_folder.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// The model's habits over a folder. Choosing one asks for its photos.
class PatternsView : public QWidget {
    Q_OBJECT

public:
    PatternsView();

    /// Throws FileError if the table of people's word pairs cannot be read.
    void fill(const PhotoFolder& folder);

Q_SIGNALS:
    void chosen(const QString& name, const std::vector<size_t>& records);

private:
    QTreeWidget* addTable(const QString& title, const QStringList& headers, int stretch);

    QTreeWidget* m_layouts;
    QTreeWidget* m_words;
    QTreeWidget* m_pairs;
    std::vector<std::pair<QString, std::vector<size_t>>> m_choices;
};

} // namespace cnm::inline studio_pages
