#include "studio/pages/lesson/side_card.h"

#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/photo/relation_views.h"
#include "widgets/trace/words/beam_view.h"
#include "widgets/trace/words/candidates_view.h"
#include "widgets/trace/words/controller_diagram.h"
#include "widgets/trace/words/equation_view.h"
#include "widgets/trace/words/faithfulness_view.h"
#include "widgets/trace/words/layers_view.h"
#include "widgets/trace/words/names_view.h"

namespace cnm::inline studio_pages {

QWidget* sideCardOf(LessonView view, DiagramPart part, Playback* playback, const QImage& photo)
{
    auto* card = new Card;
    const auto add = [card]<typename View>(const QString& title, View* made, int stretch = 1) {
        if (!title.isEmpty()) {
            card->stack().addWidget(faintLabel(title, QFont::DemiBold));
        }
        made->setFocusPolicy(Qt::NoFocus); // The arrows belong to the lesson.
        card->stack().addWidget(made, stretch);
        return made;
    };
    const QString diagramTitle = QObject::tr("Which module spoke");
    const QString candidatesTitle = QObject::tr("Next-word candidates");
    if (view == LessonView::Inside) {
        add(diagramTitle, new ControllerDiagram(playback));
        card->stack().addSpacing(12);
        add(candidatesTitle, new CandidatesView(playback));
    } else if (view == LessonView::Controller) {
        ControllerDiagram* diagram = add(diagramTitle, new ControllerDiagram(playback), 2);
        QObject::connect(diagram, &ControllerDiagram::opened, add({}, new EquationView(playback), 3),
                         &EquationView::setPart);
        diagram->open(part);
    } else if (view == LessonView::Heads) {
        add(QObject::tr("The links that each of RELATION's heads finds"), new HeadsView(playback), 3)->setPhoto(photo);
        add(QObject::tr("How much each row's region looks at each column's, in percent"),
            new RelationMatrixView(playback), 3);
    } else if (view == LessonView::Layers) {
        add(QObject::tr("Each word's module"), new LayersView(playback))->setPhoto(photo);
    } else if (view == LessonView::Candidates) {
        add(candidatesTitle, new CandidatesView(playback));
        card->stack().addStretch();
    } else if (view == LessonView::Beam) {
        add(QObject::tr("The beginnings that the search tried"), new BeamView(playback));
    } else if (view == LessonView::Names) {
        add(QObject::tr("The names that OBJECT may copy"), new NamesView(playback));
        card->stack().addStretch();
    } else {
        add(QObject::tr("Does the word need what the model looked at?"), new FaithfulnessView(playback));
    }
    return card;
}

} // namespace cnm::inline studio_pages
