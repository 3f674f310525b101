#include "studio/pages/lesson/side_view.h"

#include "widgets/controls/controls.h"
#include "widgets/trace/overview_view.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/account_view.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"
#include "widgets/trace/words/layers_view.h"
#include "widgets/trace/words/names_view.h"

namespace cnm::inline studio_pages {

QWidget* sideViewOf(LessonView view, DiagramPart part, Playback* playback, const QImage& photo)
{
    auto* side = new QWidget;
    side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* column = withoutMargins<QVBoxLayout>(side, 4);
    const auto add = [column]<typename View>(const QString& title, View* made, int stretch = 1) {
        if (!title.isEmpty()) {
            column->addWidget(faintLabel(title, QFont::DemiBold));
        }
        made->setFocusPolicy(Qt::NoFocus); // The arrows belong to the lesson.
        column->addWidget(made, stretch);
        return made;
    };
    const bool hasAccount = view == LessonView::Inside || view == LessonView::Candidates;
    if (view == LessonView::Overview || hasAccount || view == LessonView::Controller) {
        OverviewView* model = add({}, new OverviewView(playback), 2);
        model->setPhoto(photo);
        if (hasAccount) {
            add({}, new AccountView(playback));
            model->setAttribute(Qt::WA_TransparentForMouseEvents);
        } else if (view == LessonView::Controller) {
            EquationView* equations = add({}, new EquationView(playback), 0);
            const auto open = [=](DiagramPart opened) {
                equations->setPart(opened);
                model->markOpen(opened);
            };
            open(part);
            QObject::connect(model, &OverviewView::chosen, equations,
                             [=](const OverviewBox& box) { open(equationsOfPart(box).value_or(part)); });
        }
    } else if (view == LessonView::Heads) {
        add(tr("The links that each of RELATION's heads finds"), new HeadsView(playback), 3)->setPhoto(photo);
        add(tr("How much each row's region looks at each column's, in percent"), new RelationMatrixView(playback), 3);
    } else if (view == LessonView::Layers) {
        add(tr("Each word's module"), new LayersView(playback))->setPhoto(photo);
    } else if (view == LessonView::Beam) {
        add(tr("The beginnings that the search tried"), new BeamView(playback));
    } else if (view == LessonView::Names) {
        add(tr("The names that OBJECT may copy"), new NamesView(playback));
    } else {
        add(tr("Does the word need what the model looked at?"), new FaithfulnessView(playback));
    }
    return side;
}

} // namespace cnm::inline studio_pages
