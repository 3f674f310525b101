#include "studio/pages/lesson/lesson_export.h"

#include "base/json/json.h"
#include "export/figure_files.h"
#include "export/shared_photos.h"
#include "studio/pages/lesson/offscreen_slide.h"

namespace cnm::inline studio_pages {
namespace {

using Spot = LessonSlide::Spot;

/// The pictures of one step, and the links between them.
class WebStep {
public:
    WebStep(OffscreenSlide& slide, SharedPhotos& photos) : m_slide(slide), m_photos(photos)
    {
        m_slide.settle();
        const std::vector<Spot> first = m_slide.spots();
        addCaption(0);
        for (const Spot& spot : first) {
            if (spot.kind == Spot::WhatIf && spot.index > 0) {
                m_slide.choose(spot);
                m_slide.rest();
                addCaption(spot.index);
            }
        }
    }

    /// Pictures of one step differ little, so they shrink to a small fraction.
    [[nodiscard]] std::string packed() const
    {
        constexpr int lengthBytes = 4; // Qt's own, before zlib's stream.
        return qCompress(QByteArray::fromStdString(toText(m_pictures))).mid(lengthBytes).toBase64().toStdString();
    }

private:
    static std::string nameOf(int whatIf, const Spot& spot)
    {
        if (spot.kind == Spot::WhatIf || spot.kind == Spot::Back) {
            return "start " + std::to_string(spot.kind == Spot::Back ? whatIf : spot.index);
        }
        return QString("%1 %2 %3 %4")
            .arg(whatIf)
            .arg(static_cast<int>(spot.kind))
            .arg(spot.photo)
            .arg(spot.index)
            .toStdString();
    }

    void addCaption(int whatIf)
    {
        m_slide.settle();
        const int start = m_slide.shownWord();
        const std::vector<Spot> spots = m_slide.spots();
        m_pictures["start " + std::to_string(whatIf)] = nameOf(whatIf, {.index = start});
        addPicture(whatIf, {.index = start}); // A step of only words has no other.
        for (const Spot& spot : spots) {
            if (spot.kind > Spot::Part || m_pictures.contains(nameOf(whatIf, spot))) {
                continue;
            }
            m_slide.restOn(start);
            m_slide.choose(spot);
            addPicture(whatIf, spot);
            if (spot.kind != Spot::Word) {
                m_slide.choose(spot.kind == Spot::Part
                                   ? Spot{Spot::Back}
                                   : Spot{.kind = Spot::Region, .index = noRegion, .photo = spot.photo});
            }
        }
    }

    void addPicture(int whatIf, const Spot& chosen)
    {
        constexpr double sharpness = 1.25;
        const std::string svg =
            m_photos.svgOf({slideSize * sharpness, [this](QPainter& painter) { m_slide.paintOn(painter, sharpness); }});
        Json links = Json::array();
        int words = 1;
        for (const Spot& spot : m_slide.spots()) {
            words = std::max(words, spot.kind == Spot::Word ? spot.index + 1 : 0);
            if (chosen.kind != Spot::Part || spot.kind == Spot::Back) {
                const QRectF place =
                    QTransform::fromScale(100.0 / slideSize.width(), 100.0 / slideSize.height()).mapRect(spot.rect);
                links.push_back({{"to", nameOf(whatIf, spot)},
                                 {"name", spot.name.toStdString()},
                                 {"region", spot.kind == Spot::Region},
                                 {"place", {place.x(), place.y(), place.width(), place.height()}}});
            }
        }
        const int word = chosen.kind == Spot::Word ? chosen.index : m_slide.shownWord();
        m_pictures[nameOf(whatIf, chosen)] = {{"svg", svg},
                                              {"said", m_slide.description().toStdString()},
                                              {"links", links},
                                              {"previous", nameOf(whatIf, {.index = (word + words - 1) % words})},
                                              {"next", nameOf(whatIf, {.index = (word + 1) % words})}};
    }

    OffscreenSlide& m_slide;
    SharedPhotos& m_photos;
    Json m_pictures;
};

} // namespace

std::string lessonToPdf(const Lesson& lesson, const StepsDone& progress)
{
    constexpr double sharpness = 2;
    OffscreenSlide slide;
    std::vector<Figure> pages;
    pages.reserve(lesson.steps.size());
    for (size_t step = 0; step < lesson.steps.size(); ++step) {
        pages.push_back({slideSize * sharpness, [&, step](QPainter& painter) {
                             if (!progress(step)) {
                                 throw Cancelled();
                             }
                             slide.open(lesson, step);
                             slide.hideButtons();
                             slide.paintOn(painter, sharpness);
                         }});
    }
    return figuresToPdf(pages, qText(lesson.title));
}

std::string lessonToWebPage(const Lesson& lesson, const StepsDone& progress)
{
    OffscreenSlide slide;
    SharedPhotos photos;
    Json page{{"steps", Json::array()}, {"milliseconds", wordMilliseconds}};
    for (size_t step = 0; step < lesson.steps.size(); ++step) {
        if (!progress(step)) {
            throw Cancelled();
        }
        slide.open(lesson, step);
        page["steps"].push_back({{"title", lesson.steps[step].title}, {"pictures", WebStep(slide, photos).packed()}});
    }
    page["photos"] = photos.addresses();
    const QPalette palette = slide.palette();
    return filledPage("lesson.html", {{"TITLE", qText(lesson.title).toHtmlEscaped().toStdString()},
                                      {"SURFACE", palette.color(QPalette::Window).name().toStdString()},
                                      {"TEXT", Theme(palette).text.name().toStdString()},
                                      {"LESSON", forScript(toText(page))}});
}

} // namespace cnm::inline studio_pages
