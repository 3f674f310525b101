#include "studio/shell/manual_window.h"

#include "base/files.h"
#include "base/resources.h"

#include <QDesktopServices>
#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace cnm::inline studio_shell {
namespace {

constexpr int widestPicture = 620;

QDir manualFolder()
{
    return {qText(installPrefix() / "share" / "doc" / "cnm-studio" / "docs")};
}

/// As in the README's table of them.
QStringList pagesInReadingOrder()
{
    const QString readme = qText(readTextFile(installPrefix() / "share" / "doc" / "cnm-studio" / "README.md", 1 << 20));
    QStringList pages = manualFolder().entryList({"*.md"});
    std::ranges::sort(pages, {}, [&](const QString& page) { return readme.lastIndexOf("(docs/" + page + ")"); });
    return pages;
}

class ManualText : public QTextBrowser {
protected:
    QVariant loadResource(int type, const QUrl& name) override
    {
        QVariant bytes = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return bytes;
        }
        // Qt dithers a picture that has a palette when it scales it.
        const QImage picture = QImage::fromData(bytes.toByteArray()).convertToFormat(QImage::Format_ARGB32);
        return picture.scaledToWidth(std::min(picture.width(), widestPicture), Qt::SmoothTransformation);
    }
};

/// Qt leaves no room between the paragraphs of Markdown.
void spaceOutParagraphs(const QTextDocument& document)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        const bool endsCode = isCode && !block.next().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        if (cursor.currentTable() == nullptr && (!isCode || endsCode)) {
            format.setTopMargin(format.headingLevel() > 1 ? 20 : 0);
            format.setBottomMargin(10);
            cursor.setBlockFormat(format);
        }
    }
}

void spaceOutTables(const QTextDocument& document, const QColor& lines)
{
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorder(1);
            format.setBorderCollapse(true);
            format.setBorderBrush(lines);
            format.setCellPadding(5);
            format.setBottomMargin(12);
            table->setFormat(format);
        }
    }
}

} // namespace

QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

ManualWindow::ManualWindow(QWidget* parent)
    : QDialog(parent), m_pages(named(new QListWidget, tr("Pages of the manual"))),
      m_text(named(new ManualText, tr("Manual")))
{
    setWindowTitle(tr("CNM Studio's Manual"));
    for (const QString& name : pagesInReadingOrder()) {
        const std::string text = readTextFile(manualFolder().filePath(name).toStdString(), 1 << 20);
        auto* item = new QListWidgetItem(qText(text).section('\n', 0, 0).mid(2), m_pages);
        item->setData(Qt::UserRole, name);
    }
    m_pages->setFixedWidth(220);
    m_pages->setWordWrap(true);
    m_pages->setSpacing(2);
    m_text->setOpenLinks(false);
    m_text->setFont(sizedFont(font(), 14));
    m_text->document()->setDocumentMargin(18);
    setLayout(rowOf({m_pages, m_text}));
    resize(QSize(960, 680).boundedTo(parent->size() - QSize(30, 50)));
    connect(m_pages, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        showPage(QUrl::fromLocalFile(manualFolder().filePath(item->data(Qt::UserRole).toString())));
    });
    connect(m_text, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { showPage(m_text->source().resolved(link)); });
}

void ManualWindow::showPage(const QUrl& page)
{
    const QUrl whole = QUrl::fromLocalFile(manualFolder().path() + "/").resolved(page);
    if (!whole.isLocalFile() || !whole.path().endsWith(".md")) {
        QDesktopServices::openUrl(whole);
        return;
    }
    // The model cards lie among the resources, which an installation keeps elsewhere than the manual.
    const bool isResource = whole.path().contains("/doc/cnm-studio/resources/");
    const QString file = whole.toLocalFile().replace("/doc/cnm-studio/resources/", "/cnm-studio/");
    m_text->setSource(QUrl::fromLocalFile(file));
    spaceOutParagraphs(*m_text->document());
    spaceOutTables(*m_text->document(), Theme(palette()).line);
    const QSignalBlocker onlyShown(m_pages);
    for (int row = 0; row < m_pages->count() && !isResource; ++row) {
        if (m_pages->item(row)->data(Qt::UserRole) == whole.fileName()) {
            m_pages->setCurrentRow(row);
        }
    }
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == whole.fragment()) {
            m_text->moveCursor(QTextCursor::End); // So that the heading comes to the top.
            m_text->setTextCursor(QTextCursor(block));
        }
    }
}

} // namespace cnm::inline studio_shell
