#include "studio/pages/live/timeline.h"

#include "export/figure_files.h"
#include "widgets/controls/controls.h"
#include "widgets/painters/theme.h"

namespace cnm::inline studio_pages {
namespace {

enum MomentRole : uint16_t { Time = Qt::UserRole, Caption, Jpeg };

/// When a video plays again, the model meets a change of scene at a slightly different frame.
constexpr double sameMomentSeconds = 0.75;

} // namespace

Timeline::Timeline()
{
    setAccessibleName(tr("Captions so far"));
    setToolTip(tr("Choose a caption to see why the model wrote it"));
    setIconSize({56, 42});
    setWordWrap(true);
    setSpacing(2);
    setTextElideMode(Qt::ElideNone);
    makeBare(*this);
    setFont(sizedFont(font(), 11));
    const auto choose = [this](const QListWidgetItem* moment) {
        Q_EMIT chosen({QImage::fromData(moment->data(Jpeg).toByteArray()), moment->data(Time).toDouble()});
    };
    connect(this, &QListWidget::itemClicked, this, choose);
    connect(this, &QListWidget::itemActivated, this, choose);
}

void Timeline::note(const VideoFrame& frame, const QString& clock, const QString& caption)
{
    int next = 0;
    while (next < count() && item(next)->data(Time).toDouble() <= frame.time) {
        ++next;
    }
    for (int row = std::max(0, next - 1); row <= next && row < count(); ++row) {
        const bool isNear = std::abs(item(row)->data(Time).toDouble() - frame.time) < sameMomentSeconds;
        if (isNear || (row < next && item(row)->data(Caption) == caption)) {
            if (!hasFocus()) { // Someone is choosing.
                setCurrentRow(row);
            }
            return;
        }
    }
    auto* moment = new QListWidgetItem(clock + "  " + caption);
    moment->setIcon(
        QPixmap::fromImage(frame.image.scaled(iconSize() * 2, Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    moment->setData(Time, frame.time);
    moment->setData(Caption, caption);
    moment->setData(Jpeg, encoded(frame.image, "jpg", 95));
    insertItem(next, moment);
    if (!hasFocus()) {
        setCurrentItem(moment);
    }
    if (count() > mostMoments) {
        delete takeItem(next < count() / 2 ? count() - 1 : 0);
    }
}

} // namespace cnm::inline studio_pages
