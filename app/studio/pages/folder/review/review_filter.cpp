#include "studio/pages/folder/review/review_filter.h"

#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

ReviewFilter::ReviewFilter()
{
    auto* row = withoutMargins<QHBoxLayout>(this, 2);
    for (int id = 0; id <= std::ssize(reviewNames); ++id) {
        auto* choice = new QToolButton;
        choice->setCheckable(true);
        choice->setAutoRaise(true);
        m_buttons.addButton(choice, id);
        row->addWidget(choice);
    }
    chooseAll();
    count({});
    connect(&m_buttons, &QButtonGroup::idClicked, this, &ReviewFilter::changed);
}

void ReviewFilter::count(const std::vector<PhotoRecord>& records)
{
    const std::array titles{tr("A&ll"),    tr("&Unreviewed"), tr("&Approved"),
                            tr("Edi&ted"), tr("&Rejected"),   tr("&Decorative")};
    for (int id = 0; const QString& title : titles) {
        const auto photos = id == 0 ? std::ssize(records)
                                    : std::ranges::count(records, static_cast<Review>(id - 1), &PhotoRecord::review);
        m_buttons.button(id++)->setText(QString("%1 %L2").arg(title).arg(photos));
    }
}

std::optional<Review> ReviewFilter::chosen() const
{
    return m_buttons.checkedId() > 0 ? std::optional(static_cast<Review>(m_buttons.checkedId() - 1)) : std::nullopt;
}

} // namespace cnm::inline studio_pages
