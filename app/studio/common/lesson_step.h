#pragma once

#include "studio/common/kept_result.h"
#include "widgets/painters/equations.h"
#include "widgets/painters/figures/overview_painter.h"

namespace cnm::inline studio_common {

/// All after Compare stand beside the photo. Title and Text have only words, and no results.
enum class LessonView : uint8_t {
    Title,
    Text,
    Swap,
    Photo,
    Regions,
    Overview,
    Compare,
    Inside,
    Controller,
    Candidates,
    Heads,
    Beam,
    Layers,
    Check,
    Names
};
inline constexpr std::array lessonViewNames{"title",    "text",    "swap",   "photo",      "regions",
                                            "overview", "compare", "inside", "controller", "candidates",
                                            "heads",    "beam",    "layers", "check",      "names"};

struct LessonStep {
    std::string title;
    std::string text;  ///< With {names} for live values, and **bold** words. \* is a plain star.
    std::string notes; ///< For the speaker.
    std::vector<KeptResult>
        results; ///< One to four. Those of a text lesson may have no traces until the model has run.
    LessonView view = LessonView::Photo;
    bool keepsPhoto = false; ///< It is never run on the user's photo.

    /// It rests on this word, which is a column of a comparison, or else on this module's typical one, or else plays.
    std::optional<int> word;
    std::optional<Module> stopAt;

    std::optional<int> layer; ///< The last by default.
    int head = allHeads;
    int attentionHead = allHeads;
    bool showsInfluence = false;
    std::optional<DiagramPart> part; ///< Whose equations the controller's view shows.
    size_t baseline = 0;

    /// For a step without traces: the edits of its last model, and its photo, which is empty for the user's.
    Edits edits;
    Path photo;

    [[nodiscard]] bool hasOnlyWords() const { return view == LessonView::Title || view == LessonView::Text; }
    /// It can be shown without running a model.
    [[nodiscard]] bool hasTraces() const { return results.empty() || results.front().trace != nullptr; }
};

/// The view that shows a part of the overview from within, and the equations that it opens.
inline std::pair<LessonView, std::optional<DiagramPart>> viewOfPart(const OverviewBox& box)
{
    switch (box.part) {
    case ModelPart::Regions:
        return {LessonView::Regions, {}};
    case ModelPart::Module:
        if (box.module == Module::Relation || box.module == Module::Grid) {
            return {box.module == Module::Relation ? LessonView::Heads : LessonView::Candidates, {}};
        }
        return {LessonView::Controller, box.module};
    case ModelPart::Controller:
        return {LessonView::Controller, DecoderPart::Controller};
    case ModelPart::Word:
        break;
    }
    return {LessonView::Beam, {}};
}

} // namespace cnm::inline studio_common
