#pragma once

#include "studio/common/page.h"

namespace cnm::inline studio_pages {

/// Holds the pages for experiments, Train and Grid, as its tabs.
class LabPage : public Page {
    Q_OBJECT

public:
    explicit LabPage(Workspace& workspace);
    ~LabPage() override;

    [[nodiscard]] const Page* innermost() const override { return static_cast<const Page*>(m_tabs->currentWidget()); }

private:
    QTabWidget* m_tabs;
};

} // namespace cnm::inline studio_pages
