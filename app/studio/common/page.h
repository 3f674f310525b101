#pragma once

#include "studio/common/workspace.h"
#include "widgets/controls/controls.h"

#include <QActionGroup>
#include <QUndoStack>

namespace cnm::inline studio_common {

/// What a page adds to these works only while it is on show. A key that needs no entry is an action of the page itself.
struct PageMenus {
    QMenu* file;
    QMenu* edit;
    QMenu* view;
};

/// One tab of the window. Its window title is the tab's text.
class Page : public QWidget {
    Q_OBJECT

public:
    /// `hint` is for the status bar.
    Page(Workspace& workspace, const QString& title, QString hint) : m_workspace(workspace), m_hint(std::move(hint))
    {
        setWindowTitle(title);
        m_commands.setExclusive(false);
    }

    [[nodiscard]] const QString& hint() const { return m_hint; }

    /// The window gathers its menu entries and its own actions here. It may disable them all.
    [[nodiscard]] QActionGroup& commands() { return m_commands; }

    /// Itself, unless it holds pages of its own.
    [[nodiscard]] virtual const Page* innermost() const { return this; }

    /// What Undo and Redo act on; may be null.
    [[nodiscard]] virtual QUndoStack* history() const { return nullptr; }

    /// What F5 shows on the whole screen; may be null. It must be in a layout, from which it is borrowed.
    [[nodiscard]] virtual QWidget* slide() const { return nullptr; }

    /// Whether it keeps something for the speaker on show while its slide is presented.
    [[nodiscard]] virtual bool hasNotes() const { return false; }

    /// Those of its actions that also get a button beside the tabs.
    [[nodiscard]] const QList<QAction*>& tools() const { return m_tools; }

    /// Entries that work from every page.
    virtual void addCommonActions(QMenu* /*file*/, QMenu* /*help*/) {}
    virtual void fillMenus(const PageMenus& /*menus*/) {}

    /// Whether a file that is dropped or named is for this page. What none takes goes to the first.
    [[nodiscard]] virtual bool takes(const Path& /*path*/) const { return false; }
    virtual void open(const Path& /*path*/) {}

    /// Called once the window is whole, with the page's share of the command line's files.
    virtual void start(const std::vector<Path>& paths)
    {
        for (const Path& path : paths) {
            Q_EMIT showRequested();
            open(path);
        }
    }

    /// It may ask the user, who may want to stay.
    virtual bool mayClose() { return true; }

    /// The page puts its own preferences into the workspace, which is about to save them.
    virtual void finish() {}

Q_SIGNALS:
    void showRequested();
    void hintChanged();

protected:
    [[nodiscard]] Workspace& workspace() const { return m_workspace; }

    void setHint(const QString& hint)
    {
        m_hint = hint;
        Q_EMIT hintChanged();
    }

    QAction* asTool(QAction* action, const QString& text, const QString& tip)
    {
        action->setIconText(text);
        action->setToolTip(tip + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        m_tools << action;
        return action;
    }

private:
    QActionGroup m_commands{nullptr};
    QList<QAction*> m_tools;
    Workspace& m_workspace;
    QString m_hint;
};

using PageFactory = Page* (*)(Workspace&);

template <typename PageType>
Page* makePage(Workspace& workspace)
{
    return new PageType(workspace);
}

} // namespace cnm::inline studio_common
