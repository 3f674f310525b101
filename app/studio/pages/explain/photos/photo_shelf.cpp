#include "studio/pages/explain/photos/photo_shelf.h"

#include "base/resources.h"
#include "video/sources.h"

#include <QFileDialog>
#include <QMimeData>
#include <QUuid>

namespace cnm::inline studio_pages {
namespace {

std::vector<Path> localFiles(const QList<QUrl>& urls)
{
    std::vector<Path> files;
    for (const QUrl& url : urls) {
        if (url.isLocalFile()) {
            files.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return files;
}

} // namespace

PhotoShelf::PhotoShelf() : m_strip(new PhotoStrip), m_notice(new NoticeBar("fileNotice"))
{
    QPushButton* openButton =
        button(tr("Open…"), tr("Open photos or a video (Ctrl+O). You can also drop or paste them."), this,
               [this] { browse(); });
    QPushButton* camera = button(tr("Camera"), tr("Caption what the camera sees (Ctrl+Shift+K)"), this,
                                 [this] { Q_EMIT cameraRequested(); });
    openButton->setFixedSize(106, 28);
    camera->setFixedSize(106, 28);
    addTo(withoutMargins<QVBoxLayout>(this), {openButton, camera, m_strip});
    connect(m_strip, &PhotoStrip::failed, this, &PhotoShelf::reportBadFile);
}

void PhotoShelf::listExamples()
{
    try {
        m_strip->list(readExamples(resourceFolder() / "examples"));
    } catch (const Error& error) {
        reportBadFile(error.what());
    }
}

void PhotoShelf::open(const std::vector<Path>& files)
{
    m_notice->hide();
    std::vector<PhotoEntry> entries;
    for (const Path& file : files) {
        try {
            if (std::error_code ignored;
                std::filesystem::is_directory(file, ignored) || hasVideoSuffix(file) || isCameraDevice(file)) {
                Q_EMIT otherPageRequested(file);
            } else {
                entries.push_back(entryOfFile(file));
                Q_EMIT opened(file);
            }
        } catch (const Error& error) {
            reportBadFile(error.what());
        }
    }
    m_strip->add(entries);
}

void PhotoShelf::browse()
{
    const QString filters =
        tr("Photos and videos (*.jpg *.jpeg *.jfif *.png *.webp *.heic *.heif *.hif *.avif *.tif *.tiff *.bmp "
           "*.gif *.mp4 *.m4v *.mov *.mkv *.webm *.avi *.mpg *.mpeg *.mts *.m2ts *.wmv *.ogv *.3gp *.flv);;Traces "
           "(*.json);;All files (*)");
    if (const auto files = localFiles(QFileDialog::getOpenFileUrls(this, tr("Open Photos or a Video"), {}, filters));
        !files.empty()) {
        open(files);
    }
}

void PhotoShelf::openMimeData(const QMimeData* mime)
{
    m_notice->hide();
    if (const auto files = mime != nullptr ? localFiles(mime->urls()) : std::vector<Path>(); !files.empty()) {
        open(files);
    } else if (const auto image = mime != nullptr ? mime->imageData().value<QImage>() : QImage(); !image.isNull()) {
        m_strip->add({{.name = tr("Pasted photo"),
                       .pasted = image,
                       .pastedName = "pasted-" + QUuid::createUuid().toString(QUuid::Id128).toStdString()}});
    } else {
        reportBadFile(
            tr("That holds no picture and no file on this computer. Copy the picture itself, or save it first."));
    }
}

void PhotoShelf::reportBadFile(const QString& message)
{
    if (m_notice->isHidden()) {
        m_badFiles.clear();
    }
    m_badFiles << message;
    m_notice->showMessages(m_badFiles);
}

} // namespace cnm::inline studio_pages
