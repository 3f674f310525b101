#pragma once

#include "widgets/painters/trace_frame.h"

#include <variant>

namespace cnm::inline widgets_painters {

enum class DecoderPart : uint8_t { Controller, Word };
using DiagramPart = std::variant<Module, DecoderPart>;

QString partTitle(DiagramPart part);

/// The part's equations, numbered as in the paper, with the current word's numbers. It is rich text.
QString equationsOf(const TraceFrame& frame, DiagramPart part);

} // namespace cnm::inline widgets_painters
