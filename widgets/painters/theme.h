#pragma once

#include "trace/module.h"

#include <QObject>
#include <QPainter>
#include <QPalette>

namespace cnm::inline widgets_painters {

/// The colours of every view, derived from a palette so that they follow light and dark.
struct Theme {
    explicit Theme(const QPalette& palette);

    /// The paper's: OBJECT red, ATTRIBUTE blue, RELATION purple, FUNCTION the text colour.
    [[nodiscard]] QColor of(Module module) const;

    bool isDark;
    QColor surface;
    QColor text;
    QColor faintText;
    QColor line;
    QColor accent;
    QColor marker; ///< Behind a word that differs, or a note that must not be missed.
};

QPalette studioPalette(bool dark);

/// A module's colour on a dimmed photo, whatever the theme.
QColor colourOnPhoto(Module module);

QColor withAlpha(QColor colour, double alpha);
QFont sizedFont(QFont font, int pixels, QFont::Weight weight = QFont::Normal);

/// Such as "OBJECT".
QString moduleTitle(Module module);
/// Such as "a noun" for a Penn tag.
QString partOfSpeechName(const std::string& tag);

/// The largest rectangle of this shape in the middle of `room`, on whole pixels.
QRectF fittedIn(QSizeF size, const QRectF& room);

struct ZoomedRoom {
    QTransform placement;
    QSizeF size; ///< In the picture's own units: at least its usual size.
};

/// For a picture that fills any room, and whose letters grow as far as its usual size still fits.
inline ZoomedRoom zoomedInto(const QRectF& room, QSizeF usual)
{
    const double zoom = std::max(0.01, std::min(room.width() / usual.width(), room.height() / usual.height()));
    return {QTransform::fromTranslate(room.left(), room.top()).scale(zoom, zoom), room.size() / zoom};
}

inline QString qText(const std::string& text)
{
    return QString::fromStdString(text);
}

/// For text outside a QObject.
inline QString tr(const char* text)
{
    return QObject::tr(text);
}

/// Such as "62%". A small share reads "<1%", so that "0%" means none.
QString percent(double share);
/// Twice the size on the page is sharp in print, and keeps the file small.
QImage sampledFor(const QImage& photo, QSizeF shown);

/// In a PDF file, a plain drawImage() takes on the transparency of the last brush.
void drawPhoto(QPainter& painter, const QRectF& place, const QImage& photo);
/// Sets the colour and the type of the text that follows.
void setInk(QPainter& painter, const QColor& colour, int pixels, QFont::Weight weight = QFont::Normal);

/// It leaves the painter with this pen and brush.
void drawBox(QPainter& painter, const QRectF& rect, const QPen& edge, const QBrush& fill, double radius);

/// On one line of `room`, ending in "…" where that is too narrow.
void drawElided(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text);
/// For a tooltip, which would otherwise read a file name such as "<b>" as markup.
QString plainTooltip(const QString& text);

} // namespace cnm::inline widgets_painters
