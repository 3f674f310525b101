#pragma once

#include "widgets/trace_frame.h"

namespace cnm {

/// The modules come first, by their indices.
enum class DiagramPart : uint8_t { Object, Attribute, Relation, Function, Controller, Word };
inline constexpr int diagramPartCount = 6;

QString partTitle(DiagramPart part);

/// The part's equations, numbered as in the paper, with the current word's numbers. It is rich text.
QString equationsOf(const TraceFrame& frame, DiagramPart part);

} // namespace cnm
