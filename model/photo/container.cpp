#include "photo/container.h"

#include <QByteArray>

namespace cnm {
namespace {

QByteArrayView part(QByteArrayView bytes, qint64 begin, qint64 length)
{
    begin = std::min<qint64>(begin, bytes.size());
    return bytes.sliced(begin, std::min<qint64>(length, bytes.size() - begin));
}

/// 0 past the end.
qint64 number(QByteArrayView bytes, qint64 at, int length, bool bigEndian)
{
    const QByteArrayView digits = part(bytes, at, length);
    qint64 value = 0;
    for (int index = 0; index < length && digits.size() == length; ++index) {
        value = (value << 8) | static_cast<uchar>(digits[bigEndian ? index : length - 1 - index]);
    }
    return value;
}

QByteArrayView exifOf(QByteArrayView file)
{
    if (file.startsWith("\x89PNG")) {
        for (qint64 at = 8; at < file.size(); at += 12 + number(file, at, 4, true)) {
            if (part(file, at + 4, 4).startsWith("eXIf")) {
                return part(file, at + 8, number(file, at, 4, true));
            }
        }
    } else if (file.startsWith("RIFF") && part(file, 8, 4).startsWith("WEBP")) {
        for (qint64 at = 12; at < file.size(); at += 8 + ((number(file, at + 4, 4, false) + 1) & ~1LL)) {
            if (part(file, at, 4).startsWith("EXIF")) {
                return part(file, at + 8, number(file, at + 4, 4, false));
            }
        }
    }
    return {};
}

} // namespace

int unappliedOrientation(QByteArrayView file)
{
    constexpr qint64 orientationTag = 0x0112;
    constexpr qint64 entryBytes = 12;
    QByteArrayView exif = exifOf(file);
    if (exif.startsWith("Exif")) { // JPEG's prefix, which some writers keep.
        exif = part(exif, 6, exif.size());
    }
    const bool bigEndian = exif.startsWith("MM");
    const qint64 directory = number(exif, 4, 4, bigEndian);
    for (qint64 entry = 0; entry < number(exif, directory, 2, bigEndian); ++entry) {
        const qint64 at = directory + 2 + (entry * entryBytes);
        const qint64 value = number(exif, at + 8, 2, bigEndian);
        if (number(exif, at, 2, bigEndian) == orientationTag && value >= 1 && value <= 8) {
            return static_cast<int>(value);
        }
    }
    return 1;
}

bool isCutShortJpeg(QByteArrayView file)
{
    constexpr qint64 startOfScan = 0xFFDA;
    if (!file.startsWith("\xFF\xD8")) {
        return false;
    }
    // Walks past the header's segments, since a thumbnail in them has an end marker of its own.
    qint64 at = 2;
    while (number(file, at, 1, true) == 0xFF && number(file, at, 2, true) != startOfScan) {
        at += number(file, at, 2, true) == 0xFFFF ? 1 : 2 + number(file, at + 2, 2, true);
    }
    return !part(file, at, file.size()).contains("\xFF\xD9");
}

} // namespace cnm
