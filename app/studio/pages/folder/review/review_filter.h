#pragma once

#include "folder/journal.h"

#include <QButtonGroup>
#include <QWidget>

namespace cnm::inline studio_pages {

/// How many photos have each review, as buttons that show only those.
class ReviewFilter : public QWidget {
    Q_OBJECT

public:
    ReviewFilter();

    void count(const std::vector<PhotoRecord>& records);
    /// Nothing for all photos.
    [[nodiscard]] std::optional<Review> chosen() const;
    void chooseAll() { m_buttons.button(0)->setChecked(true); }

Q_SIGNALS:
    void changed();

private:
    QButtonGroup m_buttons;
};

} // namespace cnm::inline studio_pages
