#include "studio/pages/train/data_check.h"

#include "base/plural.h"
#include "metrics/captions/model_comparison.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {
namespace {

/// From nothing, a model needs at least this many to write sentences.
constexpr size_t fewestCaptionsForNewModel = 10'000;

DataSummary checkedData(const RunPlan& plan, bool asksForShare)
{
    if (std::error_code ignored; !std::filesystem::exists(plan.data, ignored)) {
        throw FileError(plan.data, "there is no such file or folder");
    }
    const DataSummary summary = plan.makesFeatures ? summariseData(dataOfPlan(plan), !asksForShare)
                                                   : summariseData(splitAsCache(dataOfPlan(plan), plan.features));
    if (plan.makesFeatures && summary.imagesWithoutPhoto == summary.trainingImages) {
        throw FileError(plan.data, "none of its photos were found, so choose their folder");
    }
    return summary;
}

QString describeData(const DataSummary& summary, bool isFineTuning)
{
    QStringList sentences{
        tr("It will learn from %1 with %2, and hold out %3 to judge by.")
            .arg(qText(counted(summary.trainingImages, "photo")), qText(counted(summary.trainingCaptions, "caption")))
            .arg(summary.heldOutImages)};
    if (summary.heldOutImages < fewestPhotosToTell) {
        sentences
            << tr("That is too few to tell whether training helps, which takes %1 or more.").arg(fewestPhotosToTell);
    }
    if (summary.imagesWithoutPhoto > 0) {
        sentences << tr("The files of %1 were not found.").arg(qText(counted(summary.imagesWithoutPhoto, "photo")));
    }
    if (!isFineTuning && summary.trainingCaptions < fewestCaptionsForNewModel) {
        sentences << tr("A new model needs tens of thousands of captions, so it is better to fine-tune.");
    }
    if (!summary.notes.empty()) {
        sentences << tr("Some captions are left out. Point here to see why.");
    }
    return sentences.join(' ');
}

} // namespace

DataCheck::DataCheck()
{
    setObjectName("dataCheck");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setFont(sizedFont(font(), 11));
    hide();
}

void DataCheck::check(const RunPlan& plan, bool asksForShare)
{
    m_reading.cancel();
    setToolTip({});
    setVisible(!plan.data.empty());
    if (plan.data.empty()) {
        return;
    }
    setText(tr("Reading the data…"));
    const auto pass = [=, this](const DataSummary& found) {
        const QStringList notes = qTexts(found.notes);
        setText(describeData(found, !plan.base.empty()));
        setToolTip(notes.isEmpty() ? QString() : plainTooltip(notes.join('\n')));
        Q_EMIT passed(found.heldOutPercent);
    };
    const auto fail = [=, this](const QString& message) {
        // The whole path would not wrap.
        setText("⚠ " + QString(message).remove(qText(Path(plan.data).parent_path() / "")).left(400));
        setToolTip(plainTooltip(message));
        Q_EMIT failed(message);
    };
    m_reading.run([=] { return checkedData(plan, asksForShare); }, pass, fail);
}

DataSource dataOfPlan(const RunPlan& plan)
{
    DataSource data(plan.data, plan.withModelCaptions ? ModelCaptions::Included : ModelCaptions::LeftOut);
    data.photos = plan.photos;
    data.heldOutPercent = plan.heldOutPercent;
    return data;
}

} // namespace cnm::inline studio_pages
