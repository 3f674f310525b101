#pragma once

#include <QImage>

#include <memory>

struct GifFileType;

namespace cnm::inline exports {

/// A looping GIF. Each frame has a palette of its own, and leaves the pixels that did not change transparent.
class GifWriter {
public:
    explicit GifWriter(QSize size);
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;
    ~GifWriter() = default;

    /// `frame` is Format_RGB32, and of the GIF's size.
    void add(const QImage& frame, int milliseconds);
    std::string finish();

private:
    std::string m_bytes;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_gif;
    QImage m_previous;
};

} // namespace cnm::inline exports
