#pragma once

#include "metrics/captions/model_comparison.h"
#include "studio/common/job.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/photo/photo_view.h"

class QTableWidget;

namespace cnm::inline studio_pages {

/// Two models' captions of each photo side by side, and the chosen photo with people's captions of it.
class ComparedPhotos : public QWidget {
    Q_OBJECT

public:
    ComparedPhotos();

    /// Null for none.
    void fill(std::shared_ptr<const ModelComparison> comparison);
    [[nodiscard]] const ComparedPhoto* current() const;

Q_SIGNALS:
    void activated();

private:
    void showCurrent();

    std::shared_ptr<const ModelComparison> m_comparison;
    QTableWidget* m_table;
    PhotoView* m_photo;
    QLabel* m_references;
    Job m_decoding;
};

} // namespace cnm::inline studio_pages
