#include "folder/xmp.h"

#include "base/files.h"

#include <QDomDocument>

namespace cnm {
namespace {

constexpr const char* rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
constexpr const char* dublinCore = "http://purl.org/dc/elements/1.1/";
constexpr std::uintmax_t maxXmpBytes = 16 << 20;
constexpr int maxDepth = 64;

/// Read without namespace processing, under which Qt would repeat every declaration when it writes.
class Xmp {
public:
    explicit Xmp(const Path& file)
    {
        std::error_code ignored;
        const std::string text = std::filesystem::exists(file, ignored) ? readTextFile(file, maxXmpBytes) : "";
        const QString blank =
            QString("<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='%1'/></x:xmpmeta>").arg(rdf);
        const bool isXml = text.find("<!DOCTYPE") == std::string::npos &&
                           m_document.setContent(trimmed(text).empty() ? blank : QString::fromStdString(text), false);
        m_root = isXml ? find(m_document, rdf, "RDF", 0) : QDomElement();
        if (m_root.isNull()) {
            throw FileError(file, "this is not an XMP file");
        }
    }

    [[nodiscard]] QString description() const
    {
        const QDomElement holder = find(m_root, dublinCore, "description", 0);
        const QDomElement entry = defaultEntry(holder);
        return entry.isNull() ? holder.text() : entry.text();
    }

    void setDescription(const QString& text)
    {
        const QString prefix = m_root.tagName().chopped(3);
        QDomElement holder = find(m_root, dublinCore, "description", 0);
        if (holder.isNull()) {
            QDomElement about = add(m_root, prefix + "Description");
            about.setAttribute(prefix + "about", m_root.firstChildElement().attribute(prefix + "about"));
            about.setAttribute("xmlns:dc", dublinCore);
            holder = add(about, "dc:description");
        }
        QDomElement entry = defaultEntry(holder);
        if (entry.isNull()) {
            entry = add(add(emptied(holder), prefix + "Alt"), prefix + "li");
            entry.setAttribute("xml:lang", "x-default");
        }
        emptied(entry).appendChild(m_document.createTextNode(text));
    }

    [[nodiscard]] std::string text() const { return m_document.toByteArray(1).toStdString(); }

private:
    static QString namespaceOf(const QDomElement& element)
    {
        const QString key = element.tagName().contains(':') ? "xmlns:" + element.tagName().section(':', 0, 0) : "xmlns";
        QDomElement owner = element;
        while (!owner.isNull() && !owner.hasAttribute(key)) {
            owner = owner.parentNode().toElement();
        }
        return owner.attribute(key);
    }

    static QDomElement find(const QDomNode& parent, const char* space, const char* name, int depth)
    {
        for (QDomElement child = parent.firstChildElement(); !child.isNull() && depth < maxDepth;
             child = child.nextSiblingElement()) {
            if (child.tagName().section(':', -1) == name && namespaceOf(child) == space) {
                return child;
            }
            if (const QDomElement inner = find(child, space, name, depth + 1); !inner.isNull()) {
                return inner;
            }
        }
        return {};
    }

    static QDomElement defaultEntry(const QDomElement& holder)
    {
        const QDomElement first = holder.firstChildElement().firstChildElement();
        for (QDomElement entry = first; !entry.isNull(); entry = entry.nextSiblingElement()) {
            if (entry.attribute("xml:lang") == "x-default") {
                return entry;
            }
        }
        return first;
    }

    static QDomElement emptied(QDomElement element)
    {
        while (element.hasChildNodes()) {
            element.removeChild(element.firstChild());
        }
        return element;
    }

    QDomElement add(QDomElement parent, const QString& name)
    {
        return parent.appendChild(m_document.createElement(name)).toElement();
    }

    QDomDocument m_document;
    QDomElement m_root;
};

} // namespace

std::string readXmpDescription(const Path& file)
{
    return Xmp(file).description().trimmed().toStdString();
}

void writeXmpDescription(const Path& file, const std::string& description)
{
    Xmp xmp(file);
    xmp.setDescription(QString::fromStdString(description));
    writeFileAtomically(file, xmp.text());
}

} // namespace cnm
