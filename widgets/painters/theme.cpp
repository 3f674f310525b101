#include "widgets/painters/theme.h"

#include <map>

namespace cnm::inline widgets_painters {
namespace {

// Blue and purple are one hue to red-green colour blindness, so they differ in lightness.
// The last three are for modules beyond the paper's.
constexpr std::array<QRgb, 6> onLight{0xD1242F, 0x087BB8, 0x6A14B8, 0x1A7F37, 0x9A6700, 0xBF3989};
constexpr std::array<QRgb, 6> onDark{0xFF6B5A, 0x55C8FA, 0xB066FF, 0x56D364, 0xE3B341, 0xFF9BCE};

size_t colourIndexOf(Module module)
{
    return module < Module::Function ? static_cast<size_t>(module) : 3 + (static_cast<size_t>(module) % 3);
}

} // namespace

Theme::Theme(const QPalette& palette)
    : isDark(palette.color(QPalette::Window).lightness() < 128), surface(palette.color(QPalette::Base)),
      text(palette.color(QPalette::Active, QPalette::Text)), faintText(palette.color(QPalette::PlaceholderText)),
      line(palette.color(QPalette::Mid)), accent(palette.color(QPalette::Active, QPalette::Highlight)),
      marker(withAlpha(QColor(0xFFC933), isDark ? 0.22 : 0.45))
{
}

QColor Theme::of(Module module) const
{
    if (module == Module::Function || module == Module::Grid) {
        return text;
    }
    return (isDark ? onDark : onLight).at(colourIndexOf(module));
}

QPalette studioPalette(bool dark)
{
    const auto pick = [dark](QRgb light, QRgb darker) { return QColor(dark ? darker : light); };
    QPalette palette(pick(0xFFFFFF, 0x2B303A), pick(0xF0F2F5, 0x14161B));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, pick(0x1F2328, 0xE8EAEE));
        palette.setColor(QPalette::Disabled, role, pick(0x8C939D, 0x747C89));
    }
    palette.setColor(QPalette::Base, pick(0xFFFFFF, 0x1E2128));
    palette.setColor(QPalette::ToolTipBase, pick(0xFFFFFF, 0x2B303A));
    palette.setColor(QPalette::PlaceholderText, pick(0x5F6772, 0x9AA3B0));
    palette.setColor(QPalette::Mid, pick(0xD9DDE3, 0x373D48));
    palette.setColor(QPalette::Highlight, pick(0x12806F, 0x1F9E8A));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x12806F, 0x3FC1AC));
    return palette;
}

QColor colourOnPhoto(Module module)
{
    return module == Module::Function ? QColor(Qt::white) : QColor(onDark.at(colourIndexOf(module)));
}

QColor withAlpha(QColor colour, double alpha)
{
    colour.setAlphaF(static_cast<float>(std::clamp(alpha, 0.0, 1.0)));
    return colour;
}

QFont sizedFont(QFont font, int pixels, QFont::Weight weight)
{
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QString moduleTitle(Module module)
{
    return qText(moduleName(module)).toUpper();
}

QString partOfSpeechName(const std::string& tag)
{
    static const std::map<std::string, const char*> names{
        {"NN", "a noun"},      {"JJ", "an adjective"}, {"VB", "a verb"},       {"IN", "a preposition"},
        {"RP", "a particle"},  {"CD", "a number"},     {"DT", "a determiner"}, {"CC", "a conjunction"},
        {"RB", "an adverb"},   {"PR", "a pronoun"},    {"WD", "a pronoun"},    {"TO", "“to”"},
        {"PO", "a possessive"}};
    const auto found = names.find(tag.substr(0, 2));
    return found == names.end() ? qText(tag) : QString(found->second);
}

QRectF fittedIn(QSizeF size, const QRectF& room)
{
    QRectF fitted({}, size.scaled(room.size(), Qt::KeepAspectRatio));
    fitted.moveCenter(room.center());
    return fitted.toRect();
}

QString percent(double share)
{
    return share > 0 && share < 0.005 ? "<1%" : QString::number(qRound(100 * share)) + "%";
}

QImage sampledFor(const QImage& photo, QSizeF shown)
{
    return photo.scaled((shown * 2).toSize().boundedTo(photo.size()).expandedTo({1, 1}), Qt::IgnoreAspectRatio,
                        Qt::SmoothTransformation);
}

void drawPhoto(QPainter& painter, const QRectF& place, const QImage& photo)
{
    painter.save();
    painter.setBrush(Qt::black);
    painter.drawImage(place, photo);
    painter.restore();
}

void setInk(QPainter& painter, const QColor& colour, int pixels, QFont::Weight weight)
{
    painter.setPen(colour);
    painter.setFont(sizedFont({}, pixels, weight));
}

void drawBox(QPainter& painter, const QRectF& rect, const QPen& edge, const QBrush& fill, double radius)
{
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, radius, radius);
}

void drawElided(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text)
{
    painter.drawText(room, static_cast<int>(alignment | Qt::AlignVCenter),
                     QFontMetricsF(painter.font()).elidedText(text.simplified(), Qt::ElideRight, room.width()));
}

QString plainTooltip(const QString& text)
{
    return "<qt>" + text.toHtmlEscaped().replace("\n", "<br>") + "</qt>";
}

} // namespace cnm::inline widgets_painters
