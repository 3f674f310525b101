#include "studio/pages/train/sample_captions.h"

#include "photo/photo.h"
#include "widgets/controls/controls.h"

#include <QPainter>

namespace cnm::inline studio_pages {
namespace {

constexpr int sampleGap = 14;
constexpr int columns = 4;
constexpr int marginForStep = 54;
constexpr int decodedSide = 640;

/// The latest point, one from half way there, and the start. The middle one is left out unless it says something else.
std::vector<const CurvePoint*> milestones(const std::vector<CurvePoint>& curve, size_t sample)
{
    std::vector<const CurvePoint*> points{&curve.back(), &curve[curve.size() / 2], &curve.front()};
    std::erase_if(points, [&](const CurvePoint* point) { return sample >= point->captions.size(); });
    if (points.size() == 3 && (points[1]->captions[sample] == points[0]->captions[sample] ||
                               points[1]->captions[sample] == points[2]->captions[sample])) {
        points[1] = points[0];
    }
    points.erase(std::ranges::unique(points).begin(), points.end());
    return points;
}

} // namespace

SampleCaptions::SampleCaptions()
{
    setMinimumHeight(180);
    setAccessibleName(tr("Sample captions"));
}

void SampleCaptions::show(const RunProgress& progress, const QString& whyEmpty)
{
    m_progress = progress;
    m_whyEmpty = whyEmpty;
    for (const SamplePhoto& sample : progress.samples) {
        if (!m_photos.try_emplace(sample.photo).second) {
            continue;
        }
        const auto decode = [file = sample.photo] {
            return readPhoto(file).image.scaled(decodedSide, decodedSide, Qt::KeepAspectRatio,
                                                Qt::SmoothTransformation);
        };
        // A failure is let pass, since the captions are worth seeing without their photo.
        m_decoding.run(decode, [this, file = sample.photo](const QImage& image) {
            m_photos[file] = image;
            update();
        });
    }
    setAccessibleDescription(progress.curve.empty() ? QString() : qTexts(progress.curve.back().captions).join('\n'));
    update();
}

void SampleCaptions::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    if (m_progress.samples.empty()) {
        setInk(painter, Theme(palette()).faintText, 14);
        painter.drawText(rect().adjusted(80, 0, -80, 0), Qt::AlignCenter | Qt::TextWordWrap, m_whyEmpty);
    }
    const int width = (this->width() + sampleGap) / columns;
    for (int sample = 0; sample < std::min<qsizetype>(std::ssize(m_progress.samples), columns); ++sample) {
        paintSample(painter, {sample * width, 2, width - sampleGap, height() - 2}, static_cast<size_t>(sample));
    }
}

void SampleCaptions::paintSample(QPainter& painter, QRect column, size_t sample) const
{
    const Theme theme(palette());
    const QRect frame(column.topLeft(),
                      QSize(column.width(), std::min(column.height() * 2 / 5, column.width() * 3 / 4)));
    painter.fillRect(frame, withAlpha(theme.line, 0.4));
    if (const QImage& photo = m_photos.at(m_progress.samples[sample].photo); !photo.isNull()) {
        QRect place({}, photo.size().scaled(frame.size(), Qt::KeepAspectRatio));
        place.moveCenter(frame.center());
        painter.drawImage(place, photo);
    }
    column.setTop(frame.bottom() + 8);
    const auto addLine = [&](const QString& label, const std::string& caption, const QFont& textFont,
                             const QColor& colour) {
        const QString text = qText(caption).simplified();
        const QRect room = column.adjusted(marginForStep, 0, 0, 0);
        const int needed = QFontMetrics(textFont).boundingRect(room, Qt::TextWordWrap, text).height();
        if (needed <= column.height()) {
            setInk(painter, theme.faintText, 10);
            painter.drawText(column.left(), column.top() + QFontMetrics(textFont).ascent(), label);
            painter.setFont(textFont);
            painter.setPen(colour);
            painter.drawText(room, Qt::TextWordWrap, text);
            column.setTop(column.top() + needed + 5);
        }
    };
    if (!m_progress.curve.empty()) {
        for (bool isLatest = true; const CurvePoint* point : milestones(m_progress.curve, sample)) {
            addLine(point->step == 0 ? tr("start") : tr("step %1").arg(point->step), point->captions[sample],
                    isLatest ? sizedFont(font(), 13, QFont::DemiBold) : sizedFont(font(), 11),
                    isLatest ? theme.text : theme.faintText);
            isLatest = false;
        }
    }
    QFont italic = sizedFont(font(), 11);
    italic.setItalic(true);
    addLine(tr("a person"), m_progress.samples[sample].reference, italic, theme.faintText);
}

} // namespace cnm::inline studio_pages
