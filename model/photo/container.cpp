#include "photo/container.h"

#include <QByteArray>

namespace cnm::inline photo {
namespace {

QByteArrayView part(QByteArrayView bytes, qint64 begin, qint64 length)
{
    begin = std::min<qint64>(begin, bytes.size());
    return bytes.sliced(begin, std::min<qint64>(length, bytes.size() - begin));
}

/// Big-endian, and 0 past the end.
qint64 number(QByteArrayView bytes, qint64 at, int length)
{
    const QByteArrayView digits = part(bytes, at, length);
    qint64 value = 0;
    for (int index = 0; index < length && digits.size() == length; ++index) {
        value = (value << 8) | static_cast<uchar>(digits[index]);
    }
    return value;
}

} // namespace

bool isCutShortJpeg(QByteArrayView file)
{
    constexpr qint64 startOfScan = 0xFFDA;
    if (!file.startsWith("\xFF\xD8")) {
        return false;
    }
    // Walks past the header's segments, since a thumbnail in them has an end marker of its own.
    qint64 at = 2;
    while (number(file, at, 1) == 0xFF && number(file, at, 2) != startOfScan) {
        at += number(file, at, 2) == 0xFFFF ? 1 : 2 + number(file, at + 2, 2);
    }
    return !part(file, at, file.size()).contains("\xFF\xD9");
}

} // namespace cnm::inline photo
