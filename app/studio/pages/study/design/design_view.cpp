#include "studio/pages/study/design/design_view.h"

#include "export/study_charts.h"
#include "studio/pages/study/design/system_list.h"
#include "studio/pages/study/design/wording_form.h"
#include "study/standing.h"
#include "widgets/controls/card.h"

namespace cnm::inline studio_pages {

DesignView::DesignView()
    : m_numbers(plainLabel()), m_title(named(new QLineEdit, tr("Stored Title"))),
      m_systems(named(new QListWidget, tr("Stored Systems"))), m_wording(new WordingForm(tr("Stored ")))
{
    QSpinBox* count = named(new QSpinBox, tr("Raters to add"));
    count->setRange(1, mostRaters);
    auto* numbers = new Card(tr("The design"));
    numbers->add({m_numbers,
                  rowOf({count,
                         button(tr("Add Raters"), tr("They get the items that have the fewest raters"), this,
                                [=, this] { Q_EMIT ratersRequested(count->value()); }),
                         nullptr}),
                  8,
                  faintLabel(tr("Title")),
                  m_title,
                  faintLabel(tr("Systems. Double-click one to rename it.")),
                  {m_systems, 1}});
    const auto askForSystem = [this] {
        if (const QString file = askForCaptionFile(this); !file.isEmpty()) {
            Q_EMIT systemRequested(file.toStdString());
        }
    };
    numbers->stack().addLayout(
        rowOf({button(tr("Add a System…"), tr("From a file of captions. New raters are added to judge it."), this,
                      askForSystem),
               nullptr}));
    auto* wording = new Card(tr("What raters read"), m_wording);
    QLabel* hint =
        faintLabel(tr("Answers keep counting after a correction, so change the spelling and not the meaning."));
    auto* row = rowOf({{hint, 1}, button(tr("Save Corrections"), this, [this] { Q_EMIT saveRequested(); })});
    wording->stack().addLayout(row);
    addTo(withoutMargins<QHBoxLayout>(this), {{numbers, 2}, {wording, 3}});
}

void DesignView::showNumbers(const StudyPlan& plan)
{
    m_numbers->setText(qText(describeDesign(plan)));
}

void DesignView::showPlan(const StudyPlan& plan)
{
    showNumbers(plan);
    m_title->setText(qText(plan.design.title));
    m_wording->showDesign(plan.design);
    m_systems->clear();
    for (int system = 0; const std::string& name : plan.systems) {
        auto* item = new QListWidgetItem(qText(name), m_systems);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setData(Qt::DecorationRole, systemColour(system++));
    }
}

void DesignView::saveTo(StudyStore& study) const
{
    StudyDesign design = study.plan().design;
    design.title = m_title->text().toStdString();
    m_wording->readInto(design);
    std::vector<std::string> names;
    names.reserve(m_systems->count());
    for (int row = 0; row < m_systems->count(); ++row) {
        names.push_back(m_systems->item(row)->text().trimmed().toStdString());
    }
    study.reword(design, names);
}

} // namespace cnm::inline studio_pages
