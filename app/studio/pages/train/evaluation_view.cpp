#include "studio/pages/train/evaluation_view.h"

#include "photo/photo.h"
#include "studio/pages/train/compared_photos.h"
#include "studio/pages/train/data_check.h"
#include "studio/pages/train/path_field.h"
#include "widgets/controls/card.h"

namespace cnm::inline studio_pages {
namespace {

using Photos = TrainingRun::Photos;

QString otherScoresOf(const ModelComparison& comparison)
{
    QStringList changes;
    for (const size_t metric : {size_t{0}, bleu4Index, rougeIndex}) {
        changes << QString("%1 %2 → %3")
                       .arg(captionMetrics.at(metric).title)
                       .arg(100 * comparison.rivalScores.at(metric), 0, 'f', 1)
                       .arg(100 * comparison.scores.at(metric), 0, 'f', 1);
    }
    return tr("These scores count the words and phrases that a caption shares with people's. %1")
        .arg(changes.join(" · "));
}

} // namespace

EvaluationView::EvaluationView(Workspace& workspace)
    : m_workspace(workspace), m_photos(named(new QComboBox, tr("Photos to compare on"))),
      m_other(new QPushButton(tr("Other Photos"))), m_headline(plainLabel({}, 17, QFont::DemiBold)),
      m_explanation(plainLabel()), m_scores(faintLabel()), m_captions(new ComparedPhotos), m_results(new QWidget)
{
    m_headline->setObjectName("verdict");
    m_explanation->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_photos->addItem(tr("On the held-out photos"));
    m_photos->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_photos->setMinimumContentsLength(18);
    m_other->setToolTip(tr("Compare the two on another set of captioned photos, of which up to 1,000 are used"));
    m_other->setMenu(dataSetMenu(this, [this](const QString& path) { evaluateOn(path.toStdString()); }));
    addTo(withoutMargins<QVBoxLayout>(m_results),
          {m_scores,
           {m_captions, 1},
           rowOf({button(tr("Open Both in Compare"), tr("See why each model chose its words for this photo"), this,
                         [this] { openTraces(); }),
                  button(tr("Make a Study…"), tr("Have people judge the two models on these photos"), this,
                         [this] { proposeStudy(); }),
                  nullptr})});
    auto* card = new Card;
    card->add({rowOf({{m_headline, 1}, m_photos, m_other}), m_explanation, {m_results, 1}, nullptr});
    withoutMargins<QVBoxLayout>(this)->addWidget(card);
    connect(m_captions, &ComparedPhotos::activated, this, &EvaluationView::openTraces);
    connect(m_photos, &QComboBox::activated, this, [this] {
        refresh();
        evaluateIfNeeded();
    });
}

void EvaluationView::showRun(TrainingRun* run, bool isAnyBusy)
{
    if (m_run != run) {
        if (m_run) {
            m_run->disconnect(this);
        }
        m_run = run;
        m_reading.cancel();
        m_photos->setCurrentIndex(0);
        if (run != nullptr) {
            connect(run, &TrainingRun::compared, this, [this](Photos photos) {
                refresh();
                m_photos->setCurrentIndex(static_cast<int>(photos));
            });
        }
    }
    m_isAnyBusy = isAnyBusy;
    refresh();
}

Photos EvaluationView::chosenPhotos() const
{
    return m_photos->currentIndex() == 1 ? Photos::Other : Photos::HeldOut;
}

void EvaluationView::evaluateIfNeeded()
{
    if (m_run && !m_shown && m_run->progress().watchedPhotos > 0) {
        if (const auto& plan = m_run->plan()) {
            compare(*plan, Photos::HeldOut);
        }
    }
}

void EvaluationView::evaluateOn(const Path& other)
{
    const auto prepare = [other, model = m_run->model(), trained = m_run->plan()] {
        RunPlan plan = planOfOtherPhotos(other, model);
        if (std::error_code ignored; trained && std::filesystem::exists(trained->data, ignored)) {
            requireUnseenPhotos(dataOfPlan(plan), dataOfPlan(*trained));
        }
        return plan;
    };
    m_reading.run(
        prepare, [this](const RunPlan& plan) { compare(plan, Photos::Other); },
        [this](const QString& failure) { Q_EMIT troubled(failure); });
}

void EvaluationView::compare(const RunPlan& plan, Photos photos)
{
    try {
        if (m_run && !m_isAnyBusy) {
            m_run->compareOn(plan, photos);
        }
    } catch (const Error& error) {
        Q_EMIT troubled(error.what());
    }
}

void EvaluationView::refresh()
{
    if (const auto other = m_run ? m_run->comparison(Photos::Other) : nullptr; !other) {
        m_photos->removeItem(1);
    } else {
        if (m_photos->count() <= 1) {
            m_photos->addItem({});
        }
        m_photos->setItemText(1, tr("On %1").arg(qText(other->data.filename())));
    }
    m_other->setEnabled(m_run && !m_isAnyBusy);
    const auto comparison = m_run ? m_run->comparison(chosenPhotos()) : nullptr;
    if (std::exchange(m_shown, comparison) != comparison) {
        m_captions->fill(comparison);
    }
    m_results->setVisible(comparison != nullptr);
    m_headline->setText(comparison ? qText(comparison->headline()) : tr("Not compared with its start yet"));
    m_explanation->setText(comparison ? qText(comparison->explanation()) : whyEmpty());
    m_scores->setText(comparison ? otherScoresOf(*comparison) : QString());
}

QString EvaluationView::whyEmpty() const
{
    if (m_run && m_run->state() == TrainingRun::State::Evaluating) {
        return tr("Both models are captioning the photos…");
    }
    if (m_run && m_run->progress().watchedPhotos == 0) {
        return tr("This run held out no photos, and those that it was trained on would flatter it. Choose other "
                  "captioned photos to compare on.");
    }
    return tr("Choose the photos to compare on, once no run is working.");
}

void EvaluationView::openTraces()
{
    const ComparedPhoto* chosen = m_captions->current();
    if (chosen == nullptr || !m_run) {
        return;
    }
    if (chosen->file.empty()) {
        Q_EMIT troubled(tr("The data has only the features of this photo, and not the photo itself."));
        return;
    }
    m_tracing.cancel();
    const auto say = [this](const QString& text) { Q_EMIT m_workspace.statusMessage(text); };
    const auto fail = [this](const QString& failure) { Q_EMIT troubled(failure); };
    const auto show = [this](const std::vector<KeptResult>& results) {
        Q_EMIT m_workspace.compareRequested(results, {});
    };
    const std::vector<KeptResult> models{{.title = qText(m_shown->rival), .modelChoice = ModelChoice{m_run->start()}},
                                         {.title = m_run->name(), .modelChoice = ModelChoice{m_run->model()}}};
    const auto trace = [=, this, file = chosen->file](const Photo& photo) {
        const OpenPhoto open{file, "compared " + std::to_string(photo.image.cacheKey()), photo};
        rerun(*m_workspace.service, models, open, {.stop = m_tracing.token()}, {show, fail, say});
    };
    say(tr("Captioning %1 with both models…").arg(qText(chosen->name)));
    m_tracing.run([file = chosen->file] { return readPhoto(file); }, trace, fail);
}

void EvaluationView::proposeStudy()
{
    const std::string name = m_run->name().toStdString();
    StudyProposal proposal{tr("%1 beside %2").arg(qText(name), qText(m_shown->rival)),
                           {},
                           {{m_shown->rival, {m_run->start()}}, {name, {m_run->model()}}}};
    std::ranges::transform(m_shown->photos, std::back_inserter(proposal.photos), &ComparedPhoto::file);
    std::erase_if(proposal.photos, [](const Path& file) { return !file.is_absolute(); });
    if (proposal.photos.empty()) {
        Q_EMIT troubled(tr("The photos of this comparison are not on this computer."));
    } else {
        Q_EMIT m_workspace.studyRequested(proposal);
    }
}

} // namespace cnm::inline studio_pages
