#include "studio/pages/lab_page.h"

#include "studio/pages/grid/grid_page.h"
#include "studio/pages/train/train_page.h"

namespace cnm::inline studio_pages {

LabPage::LabPage(Workspace& workspace) : Page(workspace, tr("Lab"), {}), m_tabs(new QTabWidget)
{
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Parts of the lab"));
    withoutMargins<QVBoxLayout>(this)->addWidget(m_tabs);
    layout()->setContentsMargins(10, 6, 10, 0);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { setHint(innermost()->hint()); });
    for (Page* page : {makePage<TrainPage>(workspace), makePage<GridPage>(workspace)}) {
        m_tabs->addTab(page, page->windowTitle());
        connect(page, &Page::showRequested, this, [this, page] {
            m_tabs->setCurrentWidget(page);
            Q_EMIT showRequested();
        });
    }
}

LabPage::~LabPage()
{
    m_tabs->blockSignals(true);
}

} // namespace cnm::inline studio_pages
